package dev.plangate.rego.ir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import dev.plangate.rego.value.Value;
import dev.plangate.rego.value.Values;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class LanguageAgreementTest {
    private static final JsonNode INPUT = Json.parse("""
            {"name": "builder", "off": false, "numbers": [1, 2, 3],
             "roles": {"lead": "admin", "builder": "dev", "auditor": "admin"}}""");
    private static final JsonNode DATA = Json.parse("""
            {"limits": {"calls": 5, "by_id": {"2": "two"}, "list": ["a", "b"]}}""");

    @Test
    void theLanguageMeansWhatItDoesInOpaHoweverMethodsAreSplit(@TempDir Path folder) throws IOException {
        Opa opa;
        try (InputStream module = getClass().getResourceAsStream("language.rego")) {
            opa = Opa.with(folder, new String(module.readAllBytes(), StandardCharsets.UTF_8));
        }
        JsonNode expected = opa.eval("data.language.cases", INPUT, DATA);
        JsonNode plan = opa.plan("language/cases");
        assertThat(expected.size()).isGreaterThan(20);

        for (int methodSize : List.of(Outliner.METHOD_SIZE, 30, 10)) {
            Value actual = CompiledPolicy.load(plan, CompiledPolicy.Options.DEFAULT, new Outliner(methodSize))
                    .evaluate("language/cases", Values.fromJson(INPUT), Values.fromJson(DATA))
                    .orElseThrow();
            assertThat(Values.fromJson(Values.toJson(actual))).isEqualTo(Values.fromJson(expected));
        }
    }
}
