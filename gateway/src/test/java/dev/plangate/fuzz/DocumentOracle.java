package dev.plangate.fuzz;

import dev.plangate.config.Yaml;
import dev.plangate.document.BadInputException;
import dev.plangate.document.CanonicalJson;
import dev.plangate.document.Document;
import dev.plangate.document.Durations;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** YAML and JSON with their lines, against Jackson's tree and against what the gateway itself writes. */
final class DocumentOracle {
    private static final Path YAML = Path.of("input.yaml");
    private static final Path JSON = Path.of("input.json");

    private DocumentOracle() {}

    static void check(Input input) {
        String text = input.text();
        parse(JSON, text).ifPresent(root -> Expect.same(root, Json.parse(text), "the document and Jackson's tree"));
        parse(YAML, text).ifPresent(root -> {
            String canonical = new String(CanonicalJson.bytes(root), StandardCharsets.UTF_8);
            Expect.same(CanonicalJson.digest(Json.parse(canonical)), CanonicalJson.digest(root), "digests");
        });
        Durations.parse(text)
                .ifPresent(duration -> Expect.same(
                        Durations.parse(Durations.format(duration)), Optional.of(duration), "a duration's round trip"));
        Expect.same(SafeText.visible(SafeText.visible(text)), SafeText.visible(text), "spelling out twice and once");
        Expect.same(
                Document.parse(YAML, "key: " + Yaml.quote(text))
                        .root()
                        .path("key")
                        .stringValue(),
                text,
                "a text and its quoted form");
    }

    private static Optional<JsonNode> parse(Path name, String text) {
        return Expect.unless(
                BadInputException.class, () -> Document.parse(name, text).root());
    }
}
