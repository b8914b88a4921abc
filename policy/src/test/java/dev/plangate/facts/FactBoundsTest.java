package dev.plangate.facts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.contract.Consequence;
import dev.plangate.contract.Definitions;
import dev.plangate.contract.Tool;
import dev.plangate.decision.Reason;
import dev.plangate.document.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Each bound, just kept and just broken, and what a record keeps of facts. */
class FactBoundsTest {
    private static final Tool TOOL = tool("{}");

    private static Tool tool(String schema) {
        return Definitions.declared("s", json("{'name': 't', 'inputSchema': " + schema + "}"), json("""
                {'consequence': 'act', 'arguments': {'path': 'read_path', 'edits/*/file': 'read_path', 'url': 'url', 'to': 'recipient',
                  'args': 'command', 'run': 'command', 'id': 'resource', 'sum': 'amount'}}"""));
    }

    private static JsonNode json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }

    private static Call call(String arguments) {
        return Call.of(TOOL, json(arguments), PathContext.REMOTE);
    }

    @ParameterizedTest
    @CsvSource({"id, '', 8192", "to, '', 16384", "run, '', 1048576", "url, https://a.test/, 65536", "sum, 1, 40"})
    void aValueMayBeAsLongAsItsBoundAndNoLonger(String name, String start, int longest) {
        String value = start + "1".repeat(longest - start.length());

        assertThat(call("{'" + name + "': '" + value + "'}").facts().unreadable())
                .isEmpty();
        assertThat(call("{'" + name + "': '" + value + "1'}").facts().unreadable())
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            sum   | 0                        | 0.5e-40
            sum   | 1e-40                    | -0.1
            sum   | 1e39                     | 1e40
            sum   | '0.5'                    | '05'
            sum   | '0'                      | '.5'
            id    | 'a b'                    | 'a\\nb'
            to    | 'a b'                    | 'a\\nb'
            to    | 'a.b@x.org'              | 'a!b@x.org'
            sum   | '10'                     | '00'
            to    | 'a (b)'                  | '\\"a\\"'
            run   | 'a'                      | '\\u0000'
            path  | 'file:///a%20b'          | 'file:///a%0ab'
            url   | 'https://a.test:65535/'  | 'https://a.test:65536/'
            url   | 'https://1.2.3.255/'     | 'https://1.2.3.256/'
            url   | 'https://1.2.3.4/'       | 'https://1.2.3.0x4z.5/'
            url   | 'https://u!~@a.test/'    | 'https://u u@a.test/'
            edits | 'plain'                  | '[{}]'
            edits | 'plain'                  | ' {}'
            """)
    void aValueIsReadAndItsTwinIsNot(String name, String readable, String unreadable) {
        assertThat(call("{'" + name + "': " + readable + "}").facts().unreadable())
                .isEmpty();
        assertThat(call("{'" + name + "': " + unreadable + "}").facts().unreadable())
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'run': 'git', 'args': ['push', '--force']} | DELETE
            {'args': 'git', 'run': 'push --force'}      | DELETE
            {'run': 'git', 'args': ['push']}            | ACT
            """)
    void aProgramAndItsArgumentsAreReadTogetherInEitherOrder(String arguments, Consequence tier) {
        assertThat(call(arguments).consequence()).isEqualTo(tier);
    }

    @Test
    void theDefaultBehindANullIsJudgedToo() {
        Call call = Call.of(
                tool("{'properties': {'run': {'default': 'rm a'}}}"), json("{'run': null}"), PathContext.REMOTE);

        assertThat(call.facts().commands()).hasSize(1);
        assertThat(call.literalFacts().commands()).isEmpty();
        assertThat(call.consequence()).isEqualTo(Consequence.DELETE);
    }

    @Test
    void aRecordKeepsEachKindOfFactAndEveryReading() {
        JsonNode kept = call("""
                {'path': '/a/%2e%2e/b', 'url': 'https://a.test\\\\@b.test/', 'to': 'A@x.org', 'sum': 1e2, 'id': ['a\\u202eb', 'key=1']}""").facts().toAuditJson();

        assertThat(kept.at("/paths/0/also")).contains(json("'/b'"));
        assertThat(kept.at("/urls/0/also")).isEqualTo(json("['b.test:443']"));
        assertThat(kept.at("/amounts/0/value").asString()).isEqualTo("100");
        assertThat(kept.at("/recipients/0/addresses")).isEqualTo(json("['a@x.org']"));
        assertThat(kept.at("/resources/0/value").asString()).startsWith("a").doesNotContain("\u202e");
        assertThat(kept.at("/resources/1/value").asString()).isEqualTo("key=***");
    }

    @ParameterizedTest
    @CsvSource({"20, 0", "21, 1"})
    void aRecordSaysHowManyFactsItLeavesOut(int count, int omitted) {
        List<String> addresses =
                IntStream.range(0, count).mapToObj(i -> i + "@x.org").toList();

        JsonNode kept = call("{'id': " + Json.array(addresses) + ", 'to': '" + String.join(",", addresses) + "'}")
                .facts()
                .toAuditJson();

        assertThat(List.of(kept.path("resources"), kept.at("/recipients/0/addresses")))
                .allMatch(list -> list.size() == 20);
        assertThat(List.of(kept.path("resources_omitted"), kept.at("/recipients/0/addresses_omitted")))
                .allMatch(number -> omitted == 0 ? number.isMissingNode() : number.asInt() == omitted);
    }

    @Test
    void aResourcesUriIsOneBoundedLine() {
        String longest = "a:" + "b".repeat(8190);

        assertThat(ResourceUri.facts(longest, PathContext.REMOTE).unreadable()).isEmpty();
        assertThat(ResourceUri.facts(longest + "b", PathContext.REMOTE).unreadable())
                .hasSize(1);
        assertThat(ResourceUri.facts(longest + "b", PathContext.REMOTE).resources())
                .isEmpty();
        assertThat(ResourceUri.facts("a:b\nc", PathContext.REMOTE).unreadable()).hasSize(1);
        assertThat(ResourceUri.facts("file:///a/%2e%2e/b", PathContext.REMOTE).unreadable())
                .hasSize(1);
        assertThat(List.of(longest + "b", "./a", "a:b/../c", "a:b/.. ", "a:b/%25252e"))
                .allMatch(ResourceUri::hasDotSegment);
        assertThat(List.of(longest, "a:b/.c", "a:b/%25252563")).noneMatch(ResourceUri::hasDotSegment);
    }

    @ParameterizedTest
    @CsvSource({
        "*, *, true",
        "*.a.test, *, false",
        "*.a.test, *.b.a.test, true",
        "*.b.a.test, *.a.test, false",
        "any.a.test, *.a.test, false",
        "10.0.0.0/8, 10.1.0.0/16, true",
        "10.1.0.0/16, 10.0.0.0/8, false",
        "*, 10.0.0.0/8, false",
        "0.0.0.0/0, 10.0.0.1/32, true"
    })
    void anEgressPatternCoversOnlyNarrowerOnes(String wide, String narrow, boolean covers) {
        assertThat(EgressPattern.parse(wide).coversHostsOf(EgressPattern.parse(narrow)))
                .isEqualTo(covers);
    }

    @ParameterizedTest
    @CsvSource({"/a/b/.., /a/", "/a/b/., /a/b/", "/a/%2e%2e/b, /b", "/a/../b, /b"})
    void aUrlsDotSegmentsAreResolved(String path, String resolved) {
        assertThat(UrlReader.read("url", "https://a.test" + path).normalized()).isEqualTo("https://a.test" + resolved);
    }

    @Test
    void aFolderWithTooManyFilesToCheckIsRefused(@TempDir Path folder) throws IOException {
        Tool copy = Definitions.declared(
                "s",
                json("{'name': 'copy', 'inputSchema': {}}"),
                json("{'consequence': 'act', 'arguments': {'from': 'read_path', 'to': 'write_path'}}"));
        for (int i = 0; i < 50; i++) {
            Files.createFile(folder.resolve("f" + i));
        }
        IntFunction<List<Reason>> refusals = places -> {
            ObjectNode arguments = Json.object().put("from", folder.toString());
            IntStream.range(0, places).forEach(i -> arguments.withArray("to").add(folder + "-" + i));
            return Call.of(copy, arguments, new PathContext(null, true, null))
                    .facts()
                    .unreadable();
        };

        assertThat(refusals.apply(99)).isEmpty();
        assertThat(refusals.apply(100)).singleElement().asString().contains("write_path", "more than 5000 files");
    }
}
