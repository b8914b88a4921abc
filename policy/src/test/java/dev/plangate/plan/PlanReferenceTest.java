package dev.plangate.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Document;
import dev.plangate.document.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds docs/plans.md to the reader of plans. */
class PlanReferenceTest {
    private final String page = Files.readString(Path.of(System.getProperty("plangate.root"), "docs/plans.md"));

    PlanReferenceTest() throws IOException {}

    @Test
    void itHasEachKeyOfAStep() {
        assertThat(rowNames("| Key of a step |")).containsExactlyInAnyOrderElementsOf(Step.KEYS);
    }

    @Test
    void itHasEachConstraint() {
        assertThat(rowNames("| Constraint |"))
                .containsExactlyInAnyOrderElementsOf(Stream.concat(Constraint.TESTS.stream(), Stream.of("optional"))
                        .toList());
    }

    @Test
    void itsExampleIsAPlan() {
        String example = matches("(?s)```json\n(.*?)```", page).findFirst().orElseThrow();
        Field file = Field.root(Document.parse(Path.of("plan.json"), example).root());

        assertThat(PlanDraft.read(file, PlanLimits.DEFAULT).plan().steps()).hasSize(2);
    }

    private List<String> rowNames(String header) {
        int start = page.indexOf(header);
        return matches("(?m)^\\|([^|]*)\\|", page.substring(start, page.indexOf("\n\n", start)))
                .flatMap(cell -> matches("`(\\w+)[^`]*`", cell))
                .toList();
    }

    private static Stream<String> matches(String regex, String text) {
        return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1));
    }
}
