package dev.plangate.cli;

import static dev.plangate.cli.CommandResult.plangate;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ExplainCommandTest {
    private static final Path TOOLS = Path.of(System.getProperty("plangate.root"), "config/tools.json");
    private static final String CONFIGURATION = """
            agents: {builder: {key: builder-key-0123456789}, guest: {key: guest-key-0123456789}}
            servers:
              files:
                command: never-started
                root: work
                tools:
                  read_text_file: {consequence: read, arguments: {path: read_path}}
                  write_file: {consequence: act, arguments: {path: write_path, content: payload}}
            policy:
              plans: mutating
              grants:
                - {to: ["agent:guest"], tools: ["files/*"]}
                - {to: ["*"], tools: ["files/fetch"]}
                - {to: ["*"], tools: ["files/*"], paths: {read: ["work/docs/**"]}}
                - {to: ["*"], tools: ["files/*"], paths: {write: ["work/out/**"]}, ask: [read]}
              deny: {paths: ["**/.env"]}
            """;

    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void configure() throws IOException {
        folder = folder.toRealPath();
        file = Files.writeString(folder.resolve("plangate.yaml"), CONFIGURATION);
    }

    private CommandResult explain(Object... args) {
        return plangate(
                Stream.concat(Stream.of("explain", "-c", file, "--agent", "builder", "--tools", TOOLS), Stream.of(args))
                        .toArray());
    }

    @Test
    void theEgressProxyIsRefusedAsATargetAsInAGateway() throws IOException {
        Files.writeString(file, """
                agents: {builder: {key: builder-key-0123456789}}
                servers: {web: {command: never-started, tools: {get: {consequence: read, arguments: {url: url}}}}}
                egress_proxy: {listen: "127.0.0.1:18083"}
                policy:
                  plans: optional
                  grants: [{to: ["*"], tools: ["web/*"], egress: ["127.0.0.1:18083", "127.0.0.1:18084"]}]
                """);
        Path tools = Files.writeString(
                folder.resolve("tools.yaml"),
                "tools: [{name: get, inputSchema: {type: object, properties: {url: {type: string}}}}]");
        IntFunction<CommandResult> get = port -> plangate(
                "explain",
                "-c",
                file,
                "--agent",
                "builder",
                "--tools",
                tools,
                "web/get",
                "{\"url\": \"http://127.0.0.1:" + port + "/\"}");

        assertThat(get.apply(18084).out()).contains("ALLOW");
        assertThat(get.apply(18083).out()).contains("DENY", "egress_denied");
    }

    @Test
    void showsEveryGrantAndWritesNothing() {
        CommandResult result = explain("files/read_text_file", "{\"path\": \"out/a\"}", "--json");
        JsonNode grants = Json.parse(result.out()).at("/stages/policy/grants");

        assertThat(grants.findValuesAsString("result")).containsExactly("other_agent", "other_tool", "fails", "asks");
        assertThat(grants.findValuesAsString("rule"))
                .containsExactly("policy.grants[2].paths.read", "policy.grants[3].ask");
        assertThat(result.status()).isOne();
        assertThat(folder.toFile().list()).containsExactly("plangate.yaml");
    }

    @Test
    void showsEachReadingAndTheRuleThatItMeets() throws IOException {
        Path docs = Files.createDirectories(folder.resolve("work/docs"));
        Files.createSymbolicLink(docs.resolve("link"), Files.writeString(docs.resolve(".env"), ""));

        assertThat(explain("files__read_text_file", "{\"path\": \"docs/link\"}").out())
                .contains(
                        "arguments/path: read_path (declared)",
                        "path: read_path " + docs + "/link\n",
                        "path: read_path " + docs + "/.env\n",
                        "policy.grants[2] cannot lift the refusal",
                        "policy.deny.paths[0] wins over every grant",
                        "commit    not reached",
                        "verdict   DENY");
        assertThat(explain("files/read_text_file", "{\"path\": \"docs/a\\u202e\"}")
                        .succeeded()
                        .out())
                .contains("verdict   ALLOW", "docs/a\\u202e");
    }

    @Test
    void takesArgumentsAndAPlanFromFiles() throws IOException {
        String arguments = "@" + Files.writeString(folder.resolve("call.yaml"), "path: out/a\ncontent: hello");
        Path plan = Files.writeString(folder.resolve("plan.yaml"), """
                goal: Save
                steps: [{id: save, server: files, tool: write_file, arguments: {path: {under: %s/work/out}}}]
                """.formatted(folder));

        assertThat(explain("files/write_file", arguments).out()).contains("plan_required");
        assertThat(explain("files/write_file", arguments, "--plan", plan, "--json")
                        .json()
                        .at("/stages/plan/step")
                        .asString())
                .isEqualTo("save");
        assertThat(explain("files/write_file", arguments, "--token", "junk").out())
                .contains("token     REFUSED", "plan_invalid");
        assertThat(folder.resolve("state")).doesNotExist();
    }

    @Test
    void printsEitherRegoInput() {
        JsonNode own = explain("files/read_text_file", "{\"path\": \"docs/a\"}", "--input", "--run", "nightly")
                .json();
        JsonNode stock = explain("files/read_text_file", "{\"path\": \"docs/a\"}", "--stock-input")
                .json();

        assertThat(own.at("/arguments/path").asString()).isEqualTo("docs/a");
        assertThat(own.path("run").asString()).isEqualTo("nightly");
        assertThat(stock.at("/policy/grants").findValuesAsString("index")).containsExactly("2", "3");
        assertThat(explain("files/read_text_file", "--input").err()).contains("refused before Rego", "path");
    }

    @Test
    void namesWhatIsWrongWithItsInput() {
        explain("files").isBadInput("is not SERVER/TOOL");
        explain("file/fetch").isBadInput("did you mean \"files\"");
        explain("files/fetc", "--json").isBadInput("did you mean \"fetch\"");
        explain("files/fetch", "{\"url\": 1, \"url\": 2}").isBadInput("url");
        explain("files/fetch", "--plan", "a", "--token", "b").isBadInput("not both");
        plangate("explain", "files/fetch", "-c", file, "--agent", "builder").isBadInput("--tools FILE");
        plangate("explain", "files/fetch", "-c", file, "--agent", "builder", "--tools", file)
                .isBadInput("tools/list");
        plangate("explain", "--nope", "--json").isBadInput("");
    }
}
