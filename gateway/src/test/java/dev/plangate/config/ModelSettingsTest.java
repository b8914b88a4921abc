package dev.plangate.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.plangate.decision.Agent;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Document;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModelSettingsTest {
    private static final Path ROOT = Path.of(System.getProperty("plangate.root"));
    private static final String ONE = "catalogue: {m: {provider: openai, model: x, key: secret-key}}";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            catalogue: {}                                                           | at least one model
            catalogue: {m: {model: x}}                                              | provider
            catalogue: {m: {provider: antropic, model: x}}                          | anthropic
            catalogue: {m: {provider: gemini, model: x}}                            | API key
            catalogue: {m: {provider: openai_compatible, model: x}}                 | url
            catalogue: {m: {provider: openai, model: 'x*', key: secret-key}}        | sampling alone
            catalogue: {m: {model: '*x', roles: [sampling]}}                        | only at the end
            catalogue: {m: {model: x, roles: [sampling], key: secret-key}}          | a host reaches its own
            catalogue: {m: {model: x, roles: []}}                                   | at least one role
            catalogue: {m: {model: x, roles: [sampling], to: dev}}                  | group:
            catalogue: {m: {model: x, roles: [sampling]}}, screen_attached: true    | role screener
            ONE, budgets: [{tokens: 5, per: 1s}]                                    | from 1m
            ONE, budgets: [{per: 1h}]                                               | tokens
            ONE, tasks: {starters: [{people: '*'}]}                                 | needs both
            ONE, tasks: {token: 5}                                                  | tokens
            ONE, attempts: 0                                                        | attempts
            """)
    void aMistakeIsNamedWithoutTheKey(String settings, String cause) {
        assertThatThrownBy(() -> read("models: {" + settings.replace("ONE", ONE) + "}"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("secret-key");
    }

    @Test
    void theTightestBudgetOfEachWindowAppliesAndNobodyHasNone() throws IOException {
        ModelSettings settings = read("""
                models: {%s, budgets: [{to: 'group:dev', tokens: 900}, {to: 'agent:a', tokens: 500},
                  {to: 'group:dev', tokens: 50, per: 1h}]}""".formatted(ONE));

        assertThat(settings.budgetsOf(new Agent("a", List.of("dev"), null)))
                .extracting(ModelSettings.Budget::tokens)
                .containsExactly(50L, 500L);
        assertThat(settings.budgetsOf(new Agent("b", List.of(), null)))
                .extracting(ModelSettings.Budget::tokens)
                .containsExactly(5_000_000L);
        assertThat(settings.toString()).doesNotContain("secret-key");
    }

    @ParameterizedTest
    @ValueSource(strings = {"models.md", "task-command.md"})
    void theManualsFirstExamplePassesTheReaderAndTheSchema(String page) throws IOException {
        String example = Pattern.compile("(?s)```yaml\n(.*?)```")
                .matcher(Files.readString(ROOT.resolve("docs").resolve(page)))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);

        assertThat(read(example).allowed(ModelRole.PLANNER, new Agent("a", List.of("dev"), null)))
                .hasSize(1);
        assertThat(SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                        .getSchema(Document.load(ROOT.resolve("config/plangate.schema.json"))
                                .root())
                        .validate(Document.load(folder.resolve("plangate.yaml")).root()))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            store: {postgres: "postgresql://app:p@ss/word-1@db/app"}, signing_key: k.pem | p@ss/word-1
            store: {postgres: "postgresql://app:p%40ssword-1@db/app"}, signing_key: k.pem | p@ssword-1
            servers: {s: {url: "https://s.example", proxy: "app:password-1@proxy:3128"}} | password-1
            """)
    void aPasswordIsKnownAsItsReaderTakesIt(String section, String password) throws IOException {
        assertThat(read("{models: {" + ONE + "}, " + section + "}").secrets().values())
                .contains(password);
    }

    private ModelSettings read(String text) throws IOException {
        return new ConfigurationReader(Map.of("MODEL", "large", "SMALL_MODEL", "small", "ANTHROPIC_API_KEY", "key"))
                .read(Files.writeString(folder.resolve("plangate.yaml"), text))
                .models();
    }
}
