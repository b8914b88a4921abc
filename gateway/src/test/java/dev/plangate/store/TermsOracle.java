package dev.plangate.store;

import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import java.nio.charset.StandardCharsets;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** What a search finds a record by, read in one pass, against the record's tree. A damaged record fails nothing. */
public final class TermsOracle {
    private TermsOracle() {}

    public static void check(Input input) {
        var unused = AuditTerms.of(input.bytes());
        JsonNode record = input.json(0);
        // Reading ends at a time that is damaged.
        if (record.path("agent").isString()
                && !record.has("time")
                && input.field(0).matches("[ -\\[\\]-~]*")) {
            Expect.same(
                    AuditTerms.of(input.field(0).getBytes(StandardCharsets.UTF_8))
                            .of(AuditField.AGENT),
                    List.of(record.path("agent").stringValue()),
                    "the pass and the tree");
        }
    }
}
