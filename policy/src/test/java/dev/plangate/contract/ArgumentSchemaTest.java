package dev.plangate.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@Timeout(20)
class ArgumentSchemaTest {
    private static JsonNode json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }

    private static List<Reason> validate(String schema, String arguments) {
        return ArgumentSchema.compile(json(schema)).validate(json(arguments));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'type': 'string'}                                    | 'x'              | 1                      | a
            {'required': ['b']}                                   | {'b': 1}         | {}                     | a/b
            {'additionalProperties': false}                       | {}               | {'c': 1}               | a/c
            {'items': {'enum': ['x']}}                            | ['x']            | ['x', 'SECRET']        | a/1
            {'items': [{'type': 'string'}]}                       | ['x', 1]         | [1]                    | a/0
            {'prefixItems': [{'type': 'string'}]}                 | ['x', 1]         | [1]                    | a/0
            {'format': 'email', 'maxLength': 4}                   | 'nope'           | 'SECRET'               | a
            {'pattern': '^[\\\\u0061-z]+$'}                       | 'abc'            | 'SECRET'               | a
            {'pattern': '^(a+)+$'}                                | 'aa'             | 'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!' | a
            {'pattern': '^(?!x)', 'maxLength': 2}                 | 'x'              | 'SECRET'               | a
            {'pattern': '((a{999}){999}){999}', 'maxLength': 2}   | 'x'              | 'SECRET'               | a
            {'patternProperties': {'(?!x)': false}, 'additionalProperties': false, 'maxProperties': 1} | {'x': 1} | {'x': 1, 'y': 1} | a
            {'multipleOf': 3}                                     | 3e400            | 3e999999999            | a
            {'type': 'integer', 'enum': [1]}                      | 1.0              | 1e-999999999           | a
            {'maximum': 1e999999999, 'minimum': 1e-999999999}     | 5                | 0                      | a
            {'multipleOf': 1e999999999}                           | 0                | 5                      | a
            {'properties': {'path': {}}}                          | {'path': 1}      | {'Path': 1}            | a/Path
            {'properties': {'kind': {}}}                          | {'x': 1, 'y': 1} | {'x': 1, 'X': 1}       | a/X
            {'anyOf': [{'items': {'$ref': '#'}}]}                 | [{'a': []}]      | [{'A': []}]            | a/0/A
            {'$ref': '#n', '$defs': {'d': {'$anchor': 'n', 'properties': {'b': {}}}}} | {'b': 1} | {'B': 1}   | a/B
            {'additionalProperties': {'type': 'string'}}          | {'x': '', 'X': ''} | {'x': 1}             | a/x
            """)
    void refusesByNameAndPassesTheTwin(String property, String good, String bad, String argument) {
        String schema = "{'properties': {'a': " + property + "}}";
        assertThat(validate(schema, "{'a': " + good + "}")).isEmpty();
        assertThat(validate(schema, "{'a': " + bad + "}")).isNotEmpty().allSatisfy(reason -> {
            assertThat(reason.is(ReasonCode.ARGUMENTS_INVALID)).isTrue();
            assertThat(reason.argument()).isEqualTo(argument);
            assertThat(reason.message()).doesNotContain("SECRET");
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"^\\s$", "^[\\s]$", "^[^\\S]$", "^[^\\S\\n]$", "^[\\s-.]$", "^[[:digit:]\\s]$", "^[\\]\\s]$"})
    void whiteSpaceInAPatternIsThatOfEcmaScript(String pattern) {
        String spaces = " \t\u000b\u00a0\u1680\u2003\u2029\u202f\u3000\ufeff";

        assertThat(spaces.split("", 0)).allMatch(SchemaPatterns.compile(pattern)::matches);
        assertThat(List.of("a", "\u200b", "\uff21", "\ud83d\ude00"))
                .noneMatch(SchemaPatterns.compile(pattern)::matches);
    }

    @Test
    void aClassThatDialectsEndInDifferentPlacesIsSkipped() {
        assertThat(validate("{'properties': {'a': {'pattern': '^[^][a]$'}}}", "{'a': 'xa'}"))
                .isEmpty();
        assertThat(validate("{'properties': {'a': {'pattern': '^[^\\\\]][a]$'}}}", "{'a': ']a'}"))
                .hasSize(1);
    }

    @Test
    void theDraftComesFromTheSchema() {
        String rules =
                "'dependentRequired': {'a': ['b']}, 'properties': {'a': {'format': 'uri', 'contentEncoding': 'base64'}}}";
        assertThat(validate("{" + rules, "{'a': '! !'}")).hasSize(1);
        assertThat(validate("{'$schema': 'urn:unknown', " + rules, "{'a': '! !'}"))
                .hasSize(1);
        assertThat(validate("{'$schema': 'http://json-schema.org/draft-07/schema#', " + rules, "{'a': '! !'}"))
                .isEmpty();
    }

    @Test
    void aSkippedPatternIsNoted() {
        assertThat(ArgumentSchema.compile(json("{'properties': {'default': {'pattern': '(?=x)'}}}"))
                        .notes())
                .singleElement()
                .asString()
                .contains("(?=x)");
    }

    @Test
    void aReferenceLoadsNothing(@TempDir Path folder) throws IOException {
        Path permissive = Files.writeString(folder.resolve("any.json"), "{}");
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String url = "http://127.0.0.1:" + listener.getLocalPort() + "/s";
            for (String target : List.of(url, permissive.toUri().toString(), "classpath:draft-07/schema")) {
                String schema = "{'$schema': '" + url + "', 'properties': {'a': {'$ref': '" + target + "'}}}";
                assertThat(validate(schema, "{'a': {}}"))
                        .singleElement()
                        .asString()
                        .contains("cannot be checked");
                assertThat(validate(schema, "{'b': {}}")).isEmpty();
            }
            listener.setSoTimeout(20);
            assertThatThrownBy(listener::accept).isInstanceOf(SocketTimeoutException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'$ref': '#'}",
                "{'anyOf': [{'$ref': '#'}, {'$ref': '#'}]}",
                "{'$ref': '#/$defs/none'}",
                "{'$ref': '#/$defs/a', '$defs': {'a': {'$ref': '#/$defs/b'}, 'b': {'$ref': '#/$defs/a'}}}",
                "{'properties': {'a': {'default': 1e999999999}}}"
            })
    void aBrokenSchemaRefusesTheCall(String schema) {
        assertThat(validate(schema, "{}")).hasSize(1);
    }

    @Test
    void aSchemaThatDoublesAtEachLevelIsStopped() {
        String levels = IntStream.range(0, 60)
                .mapToObj(i -> "'d%d': {'allOf': [{'$ref': '#/$defs/d%d'}, {'$ref': '#/$defs/d%d'}]}"
                        .formatted(i, i + 1, i + 1))
                .collect(Collectors.joining(","));
        assertThat(validate("{'$ref': '#/$defs/d0', '$defs': {'d60': {}, " + levels + "}}", "{}"))
                .singleElement()
                .asString()
                .contains("limit");
    }

    @Test
    void anHonestRecursiveSchemaTakesDeepValues() {
        String schema = "{'properties': {'a': {'anyOf': [{'type': 'integer'}, {'type': 'object', '$ref': '#'}]}}}";
        assertThat(validate(schema, "{'a':".repeat(128) + "1" + "}".repeat(128)))
                .isEmpty();
    }

    @Test
    void reasonsAreBounded() {
        String schema = "{'properties': {'a': {'items': {'type': 'string'}}}}";
        assertThat(validate(schema, "{'a': [" + "1,".repeat(500) + "1]}")).hasSize(10);
        assertThat(validate(schema, "{'a': [" + "1,".repeat(100_000) + "1]}"))
                .singleElement()
                .extracting(Reason::argument)
                .isEqualTo("a/0");
        assertThat(validate(schema, "{'a': [" + "'',".repeat(100_000) + "'']}")).isEmpty();
        assertThat(validate(schema, "[]")).hasSize(1);
    }

    @Test
    void defaultsAreFilledIntoACopy() {
        ArgumentSchema schema = ArgumentSchema.compile(json("""
                {'$defs': {'o': {'properties': {'mode': {'default': 'w'}}}}, 'properties': {
                  'given': {'default': 1}, 'none': {'default': null}, 'list': {'items': {'$ref': '#/$defs/o'}},
                  'options': {'$ref': '#/$defs/o', 'default': {}}, 'absent': {'$ref': '#/$defs/o'}},
                 'oneOf': [{'properties': {'to': {'default': 'x'}}}, {'properties': {'to': {'default': 'y'}}}]}
                """));
        JsonNode sent = json("{'given': 2, 'list': [{}, {'mode': 'r'}]}");
        JsonNode before = sent.deepCopy();
        assertThat(schema.withDefaults(sent))
                .isEqualTo(
                        json(
                                "{'given': 2, 'list': [{'mode': 'w'}, {'mode': 'r'}], 'options': {'mode': 'w'}, 'to': ['x', 'y']}"));
        assertThat(sent).isEqualTo(before);
    }

    @Test
    void recursiveDefaultsEnd() {
        ArgumentSchema schema = ArgumentSchema.compile(json("{'properties': {'a': {'$ref': '#', 'default': {}}}}"));
        assertThat(schema.withDefaults(json("{}"))).isEqualTo(json("{'a': {'a': {}}}"));
    }

    @Test
    void everyCatalogueToolCompiles() throws IOException {
        Path catalogues = Path.of(System.getProperty("plangate.root"), "../shared/data/catalogues");
        assumeTrue(Files.isDirectory(catalogues));
        int tools = 0;
        try (DirectoryStream<Path> files = Files.newDirectoryStream(catalogues, "*.json")) {
            for (Path file : files) {
                for (JsonNode tool : Json.parse(Files.readAllBytes(file)).path("tools")) {
                    ArgumentSchema schema =
                            ArgumentSchema.compile(ToolDefinition.of(tool).inputSchema());
                    assertThat(schema.notes()).as(tool.path("name").asString()).isEmpty();
                    assertThat(schema.validate(Json.object()))
                            .allMatch(reason -> !reason.message().contains("cannot be checked"));
                    tools++;
                }
            }
        }
        assertThat(tools).isEqualTo(381);
    }
}
