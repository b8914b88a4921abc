package dev.plangate.audit;

import dev.plangate.document.BadInputException;
import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import dev.plangate.key.SigningKey;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** A made-up export never verifies, and no record becomes a formula or a second row in a spreadsheet. */
public final class ExportOracle {
    private static final SigningKey KEY = SigningKey.generate();
    private static final Pattern FORMULA = Pattern.compile("\\s*[-=+@]");

    private ExportOracle() {}

    public static void check(Input input) throws IOException {
        for (String filter : List.of("since", "decision")) {
            Expect.unless(
                    BadInputException.class, () -> AuditFilters.read(Map.of(filter, input.text()), Instant.EPOCH));
        }
        var unused = RecordIds.timeOf(input.text());
        if (!input.text().contains("{\"")) {
            return;
        }
        AuditVerifier verifier = new AuditVerifier(List.of(KEY.verifyingKey()));
        ExportLines.forEach(new ByteArrayInputStream(input.bytes()), verifier::accept);
        Expect.that(!verifier.finish().isVerified(), "only what the key signed verifies");

        List<CSVRecord> rows = CSVParser.parse(CsvRows.heading() + CsvRows.of(input.bytes()), CSVFormat.RFC4180)
                .getRecords();
        Expect.that(rows.size() == 2 && rows.get(0).size() == rows.get(1).size(), "a record is one row", rows);
        rows.get(1).forEach(cell -> Expect.that(!FORMULA.matcher(cell).lookingAt(), "no cell is a formula", cell));
    }
}
