package dev.plangate.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Json;
import dev.plangate.document.WireNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * Holds the references to the code. {@code PlanReferenceTest} and {@code OwnRulesTest} hold those of plans and of
 * Rego's input.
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

    @Test
    void eachKeyOfTheSchemaIsInTheConfigurationsReferenceOrOnAPageThatItNames() {
        String reference = Manual.read(Path.of("docs/configuration.md"));
        String pages = Manual.matches("\\]\\(([a-z-]+\\.md)", reference).stream()
                .distinct()
                .map(page -> Manual.read(Path.of("docs", page)))
                .collect(Collectors.joining("", reference, ""));

        assertThat(schemaKeys()).isNotEmpty().isSubsetOf(Manual.matches("[`.](\\w+)(?=[`.:])", pages));
    }

    @Test
    void eachRowOfTheConfigurationsReferenceIsAKeyOfTheSchema() {
        String reference = Manual.read(Path.of("docs/configuration.md"));
        String tables = reference.substring(reference.indexOf("## The gateway"));

        assertThat(Manual.matches("(?m)^\\|([^|]*)\\|", tables).stream()
                        .flatMap(cell -> Manual.matches("[`.](\\w+)(?=[`.])", cell).stream()))
                .isNotEmpty()
                .isSubsetOf(schemaKeys());
    }

    /** {@code PublishedFilesTest} holds the schema to the reader. */
    private static List<String> schemaKeys() {
        List<String> keys = new ArrayList<>();
        addKeys(Json.parse(Manual.read(Path.of("config/plangate.schema.json"))), keys);
        return keys;
    }

    private static void addKeys(JsonNode node, List<String> keys) {
        keys.addAll(node.path("properties").propertyNames());
        node.forEach(inner -> addKeys(inner, keys));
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
