package dev.plangate.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.decision.ReasonCode;
import dev.plangate.document.WireNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/**
 * Holds three references to the code. {@code PublishedFilesTest}, {@code PlanReferenceTest} and {@code OwnRulesTest}
 * hold those of the configuration, plans and Rego's input.
 */
class ReferencesTest {
    private static final String MARK = "<!-- Generated from here on. ReferencesTest says how to renew it. -->\n\n";

    @Test
    void theCommandsAreThoseOfTheProgram() throws IOException {
        assertGenerated("cli.md", CliPage.render());
    }

    @Test
    void theRoutesAreThoseOfTheOpenApiDocument() throws IOException {
        assertGenerated("api.md", new ApiPage().render());
    }

    @Test
    void eachReasonCodeHasOneRow() {
        assertThat(Manual.rowNames(Manual.section("docs/reason-codes.md", "The codes")))
                .containsExactlyInAnyOrderElementsOf(
                        Arrays.stream(ReasonCode.values()).map(WireNames::of).toList());
    }

    private static void assertGenerated(String name, String generated) throws IOException {
        String page = Manual.read(Path.of("docs", name));
        assertThat(page).contains(MARK);
        String current = page.substring(0, page.indexOf(MARK)) + MARK + generated;
        Path folder = Files.createDirectories(Manual.ROOT.resolve("gateway/target/manual"));
        Files.writeString(folder.resolve(name), current);

        assertThat(page)
                .withFailMessage("docs/%1$s is out of date. Renew it: cp gateway/target/manual/%1$s docs/", name)
                .isEqualTo(current);
    }
}
