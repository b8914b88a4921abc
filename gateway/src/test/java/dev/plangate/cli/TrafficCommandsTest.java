package dev.plangate.cli;

import static dev.plangate.cli.CommandResult.plangate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.contract.ToolDefinition;
import dev.plangate.document.Document;
import dev.plangate.document.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code policy suggest} and {@code audit replay} on exports, which a gateway may not have written. */
class TrafficCommandsTest {
    private static final ToolDefinition LOOK =
            ToolDefinition.of(Json.parse("{\"name\": \"look\", \"inputSchema\": {}}"));

    @TempDir
    Path folder;

    private final List<Object> lines = new ArrayList<>();

    private ObjectNode record(String facts) {
        ObjectNode record = Json.object()
                .put("type", "decision")
                .put("id", "id" + lines.size())
                .put("time", "2026-03-01T12:00:00Z")
                .put("agent", "a")
                .put("server", "s")
                .put("tool", "look")
                .put("tool_digest", LOOK.digest())
                .put("consequence", "read")
                .put("decision", "allow")
                .put("arguments_digest", "d")
                .set("argument_names", Json.array(List.of("path")))
                .set("facts", Json.parse(facts.replace('\'', '"')));
        lines.add(record);
        return record;
    }

    private ObjectNode looked(String path) {
        return record("{'paths': [{'argument': 'path', 'access': 'read', 'path': '" + path + "'}]}");
    }

    private Path export() throws IOException {
        return Files.write(
                folder.resolve("log.jsonl"), lines.stream().map(String::valueOf).toList());
    }

    private JsonNode suggest(String... options) throws IOException {
        return plangate(Stream.concat(Stream.of("policy", "suggest", "--json", export()), Stream.of(options))
                        .toArray())
                .json();
    }

    private List<String> readPaths(String... options) throws IOException {
        return suggest(options).get("grants").findValues("read").stream()
                .flatMap(JsonNode::valueStream)
                .map(JsonNode::asString)
                .toList();
    }

    private CommandResult replay(String contract, String grant, String... options) throws IOException {
        Path configuration = Files.writeString(folder.resolve("plangate.yaml"), """
                agents: {a: {key: agent-a-key-0123456789}}
                servers: {s: {url: "https://s.example.com/mcp", tools: {look: {consequence: read, arguments: {%s}}}}}
                policy: {plans: optional, grants: [{to: "*", tools: s/*, %s}], deny: {paths: "**/.env"}}
                """.formatted(contract, grant));
        Path tools = Files.writeString(folder.resolve("tools.json"), "[" + LOOK.json() + "]");
        return plangate(Stream.concat(
                        Stream.of("audit", "replay", "-c", configuration, "--tools", "s=" + tools, export()),
                        Stream.of(options))
                .toArray());
    }

    @Test
    void aFolderStandsOnlyForManyPathsAndNeverTheRoot() throws IOException {
        for (String name : List.of("1", "2", "3")) {
            Stream.of("/N", "/flat/N", "/thin/N/x", "/tree/N/x", "/tree/N/y")
                    .forEach(path -> looked(path.replace("N", name)));
        }
        looked("/flat/deep/x");
        looked("/few/1");
        looked("/few/2");

        assertThat(readPaths("--exact", "2"))
                .startsWith("/1", "/2", "/3", "/few/1", "/few/2", "/flat/*", "/flat/deep/x", "/thin/1/x")
                .endsWith("/thin/3/x", "/tree/**");
        assertThat(readPaths("--exact", "3")).hasSize(18).noneMatch(path -> path.contains("*"));
    }

    @Test
    void filtersByAgentAndTime() throws IOException {
        looked("/early").put("time", "2026-02-28T23:59:59Z");
        looked("/mine");
        looked("/other").put("agent", "b");
        looked("/late").put("time", "2026-03-02T00:00:00Z");

        assertThat(readPaths("--agent", "a", "--since", "2026-03-01", "--until", "2026-03-02T01:00:00+01:00"))
                .containsExactly("/mine");
        assertThat(readPaths("--since", "2026-03-01 23:30")).containsExactly("/late");
        plangate("policy", "suggest", export(), "--since", "01/03/2026").isBadInput("is not a time");
    }

    @Test
    void onlyWhatLackedAGrantCanBeIncluded() throws IOException {
        for (String rule : List.of("policy.grants[0].paths.read", "policy.deny.paths[0]", "custom.a", "unreadable")) {
            looked("/" + rule.substring(0, 8))
                    .put("decision", "deny")
                    .putArray("reasons")
                    .addObject()
                    .put("code", "path_denied")
                    .put("rule", rule);
        }

        assertThat(readPaths()).isEmpty();
        assertThat(readPaths("--include-refused")).containsExactly("/policy.g");
    }

    @Test
    void anEditedExportWidensNothingAndBreaksNothing() throws IOException {
        looked("/a").put("agent", "*");
        looked("/a").put("server", "*");
        looked("relative");
        looked("/a").put("tool", "*\n- to: '*'");
        record("{'urls': [{'argument': 'u', 'url': 'https://*.example.org/'}]}");
        record("{'amounts': [{'argument': 'n', 'value': '1e999999999'}]}");
        record("{'paths': [7], 'commands': {}}");
        record("{'recipients': [{'argument': 'to', 'addresses': ['*@example.org']}]}")
                .put("tool", "mail");
        lines.add("{\"cut");
        CommandResult result = plangate("policy", "suggest", export()).succeeded();

        assertThat(Document.parse(Path.of("a.yaml"), result.out()).root()).isEqualTo(Json.parse("""
                {"grants": [
                  {"to": ["agent:a"], "tools": ["s/{*}\\n- to: '{*}'"], "paths": {"read": ["/a"]}, "plans": "mutating"},
                  {"to": ["agent:a"], "tools": ["s/mail"], "recipients": ["{*}@example.org"], "plans": "mutating"}]}"""));
        assertThat(result.out()).contains("Left out: 6 where");
        assertThat(result.err()).contains("passed over 1 lines", "line 9");
    }

    @Test
    void resourcesAndPromptsAreSuggestedAndReplayed() throws IOException {
        record("{'prompt': 'sum*'}").put("method", "prompts/get");
        record("{'resources': [{'argument': 'uri', 'value': 'wiki://a'}]}").put("method", "resources/read");
        JsonNode grants = suggest().get("grants");

        assertThat(grants.findValue("prompts")).containsExactly(Json.parse("\"s/sum{*}\""));
        assertThat(grants.findValue("resources")).containsExactly(Json.parse("\"s/wiki://a\""));
        assertThat(replay("", "prompts: 's/sum{*}', resources: 's/wiki://a'").status())
                .isZero();
        assertThat(replay("", "prompts: s/other, resources: 's/wiki://a'").out())
                .contains("1 would change, 1 would not");
    }

    @Test
    void aReplayGroupsALongLogAndKeepsFewExamples() throws IOException {
        IntStream.range(0, 3000).forEach(i -> looked((i % 3 == 0 ? "/etc/" : "/srv/") + i));
        CommandResult result = replay("path: read_path", "paths: {read: /srv/**}");

        assertThat(result.status()).isOne();
        assertThat(result.out())
                .hasLineCount(5)
                .contains("1000  allow -> deny  a  s/look  path_denied (policy.grants[0].paths.read)", "/etc/6")
                .contains("1000 would change, 2000 would not");
    }

    @Test
    void aReplayFollowsTheContractAsFarAsTheRecordAllows() throws IOException {
        looked("/srv/a").withArrayProperty("argument_names").add("link");

        assertThat(replay("path: read_path", "paths: {read: /srv/**}").status()).isZero();
        assertThat(replay("path: write_path", "paths: {read: /srv/**}").out()).contains("paths.write");
        assertThat(replay("path: read_path, link: url", "paths: {read: /srv/**}", "--json")
                        .out())
                .contains("\"roles_changed\"", "\"changed\":0");
    }

    @Test
    void aReplaySeesWhatOnlyDenyPatternsDid() throws IOException {
        record("{'paths': [{'argument': 'path', 'access': 'read', 'path': '/srv/a', 'reaches': ['/srv/a/.env']}]}");

        assertThat(replay("path: read_path", "paths: {read: /srv/**}").out()).contains("policy.deny.paths[0]");
    }

    @Test
    void aFileThatIsNoExportIsBadInput() throws IOException {
        lines.add("name,time");

        plangate("policy", "suggest", export()).isBadInput("holds no audit record");
        plangate("policy", "suggest", folder.resolve("none"), "--json").isBadInput("no such file");
    }
}
