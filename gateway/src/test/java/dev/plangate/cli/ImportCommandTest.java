package dev.plangate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.config.Configuration;
import dev.plangate.config.ConfigurationReader;
import dev.plangate.config.ServerProtocol;
import dev.plangate.config.Transport;
import dev.plangate.document.Document;
import dev.plangate.document.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.toml.TomlMapper;

/** In the samples, every secret holds the word {@code hush}. */
class ImportCommandTest {
    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>();
    private String target = "gateway/plangate.yaml";
    private JsonNode report;
    private Configuration written;

    @Test
    void importsClaudeCode() throws IOException {
        importing(sample("claude-code.json", "app/.mcp.json"));

        assertThat(report.get("host").stringValue()).isEqualTo("claude_code");
        assertThat(report.get("variables").toString()).isEqualTo("[\"TRACKER_TOKEN\"]");
        assertThat(http("tracker").url()).hasToString("https://tracker.example.com/mcp");
        assertThat(http("tracker").headers())
                .isEqualTo(Map.of("Authorization", "Bearer <TRACKER_TOKEN>", "X-Team", "hush-default"));
        assertThat(http("events").url()).hasToString("https://events.example.com/sse?key=hush-query");
        assertThat(written.servers().get("events").protocol()).isEqualTo(ServerProtocol.SSE);
        assertThat(stdio("db"))
                .isEqualTo(new Transport.Stdio(
                        folder + "/app/bin/db-server",
                        List.of("--port", "5432", "--rate", "1.10", "postgres://app:hush-url@db.example.com/app"),
                        Map.of("DB_PASSWORD", "hush-env", "LOG_LEVEL", "debug"),
                        folder.resolve("app")));
        assertThat(yaml().at("/policy/grants/0/paths/write"))
                .isEqualTo(Json.array(List.of(folder + "/app/docs/**", folder + "/home/notes/**")));
        assertThat(written.servers().get("files").paths().root()).isEqualTo(folder + "/app/docs");
        assertThat(remarks("left_out")).singleElement().asString().startsWith("socket: type: the gateway reaches");
        assertThat(entry().at("/mcpServers/plangate"))
                .isEqualTo(Json.parse("{\"type\": \"http\", \"url\": \"http://127.0.0.1:8080/mcp\","
                        + " \"headers\": {\"Authorization\": \"Bearer ${PLANGATE_AGENT_KEY}\"}}"));
    }

    @Test
    void aVariableStillWinsOverItsHiddenDefault() throws IOException {
        environment.put("TEAM_KEY", "from-outside");
        importing(sample("claude-code.json", "app/.mcp.json"));

        assertThat(http("tracker").headers()).containsEntry("X-Team", "from-outside");
    }

    @Test
    void importsTheProjectsOfClaudeCode() throws IOException {
        Path one = Files.createDirectory(folder.resolve("one"));
        Path two = Files.createDirectory(folder.resolve("two"));
        importing(write("home/.claude.json", """
                {"history": "%s",
                 "mcpServers": {"wiki": {"type": "http", "url": "https://wiki.example.com/mcp"}},
                 "projects": {
                   "%s": {"mcpServers": {"db": {"command": "db"}, "off": {"command": "off"},
                                         "wiki": {"type": "http", "url": "https://wiki.example.com/mcp"}},
                          "disabledMcpServers": ["off"]},
                   "%s": {"mcpServers": {"db": {"command": "db"}}},
                   "C:\\\\work\\\\three": {"mcpServers": {"db": {"command": "db"}}},
                   "/unused": {"mcpServers": {}}}}
                """.formatted("x".repeat(5 << 20), one, two)));

        assertThat(written.servers()).containsOnlyKeys("wiki", "db", "db-two", "db-three");
        assertThat(stdio("db").cwd()).isEqualTo(one);
        assertThat(stdio("db-two").cwd()).isEqualTo(two);
        assertThat(remarks("left_out")).containsExactly("off: it is switched off");
        assertThat(remarks("notes")).anyMatch(note -> note.contains("three, which is not here"));
    }

    @Test
    void importsClaudeDesktopFromWindows() throws IOException {
        importing(sample("claude_desktop_config.json", "claude_desktop_config.json"));

        assertThat(stdio("My-Files").command()).isEqualTo("npx");
        assertThat(stdio("My-Files").args()).endsWith("C:\\Users\\Admin\\My Documents");
        assertThat(stdio("remote").command()).isEqualTo("npx");
        assertThat(stdio("remote").args()).endsWith("--header", "Authorization:${AUTH}");
        assertThat(stdio("tool").command()).isEqualTo("C:\\Program Files\\nodejs\\node.exe");
        assertThat(stdio("tool").args()).containsExactly("tool.js", "--api-key=hush-arg");
        assertThat(report.get("variables")).isEmpty();
        assertThat(remarks("notes"))
                .contains("My Files: it is now named My-Files")
                .anyMatch(note -> note.startsWith("My Files: argument 3 is a Windows path"))
                .anyMatch(note -> note.startsWith("My Files: no folder is granted"));
        assertThat(entry().at("/mcpServers/plangate/args").valueStream().map(JsonNode::stringValue))
                .endsWith(
                        "connect",
                        "http://127.0.0.1:8080/mcp",
                        "--key-file",
                        folder + "/gateway/plangate.keys/agent.key");
    }

    @Test
    void importsCursor() throws IOException {
        importing(sample("cursor.json", "app/.cursor/mcp.json"));

        assertThat(stdio("search").args()).containsExactly("-y", "search-server", "--token", "hush-arg");
        assertThat(stdio("search").env())
                .isEqualTo(Map.of("SEARCH_KEY", "<SEARCH_KEY>", "CACHE", folder + "/home/cache", "NAME", "app"));
        assertThat(http("wiki").url()).hasToString("https://wiki.example.com/mcp");
        assertThat(http("wiki").headers().get("Authorization"))
                .isEqualTo("Basic " + Base64.getEncoder().encodeToString("reader:hush@pw".getBytes(UTF_8)));
        assertThat(remarks("left_out"))
                .containsExactly("old: it is switched off", "gateway: it already points at plangate");
        assertThat(remarks("notes")).contains("search: not carried over: autoApprove");
        assertThat(report.get("secret_files").toString()).doesNotContain("old.");
        assertThat(entry().at("/mcpServers/plangate/headers/Authorization").stringValue())
                .isEqualTo("Bearer ${env:PLANGATE_AGENT_KEY}");
    }

    @Test
    void importsVsCode() throws IOException {
        write("app/.env", """
                # comment
                export TOKEN=hush-a#b # comment
                PEM="hush
                two\\nthree"
                QUOTED='${NOT} # expanded'
                API_KEY=loses
                DROPPED=gone
                """);
        importing(sample("vs-code.jsonc", "app/.vscode/mcp.json"));

        assertThat(stdio("local").args()).containsExactly(folder + "/app/server.js");
        assertThat(stdio("local").env())
                .isEqualTo(Map.of(
                        "TOKEN", "hush-a#b",
                        "PEM", "hush\ntwo\nthree",
                        "QUOTED", "${NOT} # expanded",
                        "API_KEY", "<INPUT_API_KEY>",
                        "REGION", "eu"));
        assertThat(remarks("notes")).contains("local: not carried over: dev");
        assertThat(written.servers().get("io-example-hosted").paths().local()).isTrue();
        assertThat(written.listeners().mcp().port())
                .as("its own server has 8081")
                .isEqualTo(8090);
        assertThat(entry().at("/servers/plangate/url").stringValue()).isEqualTo("http://127.0.0.1:8090/mcp");
        assertThat(entry().at("/inputs/0/password").booleanValue()).isTrue();
    }

    @Test
    void importsTheSettingsOfVsCodeAndNamesAMissingEnvFile() throws IOException {
        importing(write("app/.vscode/settings.json", """
                {"editor.tabSize": 2, "mcp": {"servers": {"a": {"command": "a", "envFile": "gone.env"}}}}"""));

        assertThat(remarks("notes")).singleElement().asString().contains("envFile is not carried over", "gone.env");
        assertThat(entry().at("/mcp/servers/plangate/headers/Authorization").stringValue())
                .isEqualTo("Bearer ${input:plangate-key}");
    }

    @Test
    void importsCodex() throws IOException {
        importing(sample("codex.toml", "home/.codex/config.toml"));

        assertThat(stdio("docs").env())
                .isEqualTo(Map.of("DOCS_TOKEN", "<DOCS_TOKEN>", "DOCS_USER", "<DOCS_USER>", "SIGNING", "hush-env"));
        assertThat(stdio("docs").cwd()).hasToString("/srv");
        assertThat(written.servers().get("docs").timeout()).isEqualTo(Duration.ofMillis(90_500));
        assertThat(http("design").headers())
                .isEqualTo(Map.of(
                        "Authorization", "Bearer <DESIGN_TOKEN>", "X-Key", "hush-header", "X-Org", "<DESIGN_ORG>"));
        assertThat(yaml().at("/policy/grants/0/tools")).isEqualTo(Json.array(List.of("docs/search", "docs/open")));
        assertThat(yaml().at("/policy/deny/tools")).isEqualTo(Json.array(List.of("design/erase")));
        assertThat(remarks("left_out")).containsExactly("off: it is switched off");
        assertThat(remarks("notes")).contains("docs: not carried over: startup_timeout_sec");
        assertThat(new TomlMapper()
                        .readTree(report.get("entry").stringValue())
                        .at("/mcp_servers/plangate/bearer_token_env_var")
                        .stringValue())
                .isEqualTo("PLANGATE_AGENT_KEY");
    }

    @Test
    void importsGeminiCli() throws IOException {
        importing(sample("gemini.jsonc", "home/.gemini/settings.json"));

        assertThat(http("hosted").url()).hasToString("https://hosted.example.com/s/hush9Zx81kQ7/mcp");
        assertThat(http("hosted").headers()).containsEntry("Authorization", "Bearer <HOSTED_TOKEN>");
        assertThat(written.servers().get("hosted").timeout()).isEqualTo(Duration.ofSeconds(30));
        assertThat(stdio("tools").args()).contains("API_KEY", "OTHER=hush-arg", "<PWD>:/work");
        assertThat(yaml().at("/policy/deny/tools")).isEqualTo(Json.array(List.of("tools/list")));
        assertThat(remarks("left_out")).containsExactly("beta: it is switched off");
        assertThat(remarks("notes")).containsExactly("hosted: not carried over: trust");
        assertThat(entry().at("/mcpServers/plangate/httpUrl").stringValue()).isEqualTo("http://127.0.0.1:8080/mcp");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "claude-code.json",
                "claude_desktop_config.json",
                "cursor.json",
                "vs-code.jsonc",
                "codex.toml",
                "gemini.jsonc"
            })
    void printsNoSecretAndKnowsItsOwnEntry(String name) throws IOException {
        Path file = sample(name, name);
        String out = run(file).succeeded().out();
        assertThat(out).doesNotContain("hush", "pgk_").contains("plangate serve -c");

        target = "second/plangate.yaml";
        String entry = run(file, "--json").json().get("entry").stringValue();
        run(write("again/" + name, entry.replace("\"plangate\": {", "\"a\": {").replace(".plangate]", ".a]")))
                .isBadInput("\"a\": it already points at plangate");
    }

    @Test
    void theManualShowsTheEntriesThatItPrints() throws IOException {
        String manual = Files.readString(Path.of(System.getProperty("plangate.root"), "docs/hosts.md"));
        Path file = write("any.json", "{\"mcpServers\": {\"a\": {\"command\": \"a\"}}}");

        for (String host : List.of("claude_code", "cursor", "vs_code", "codex", "gemini_cli")) {
            target = host + "/plangate.yaml";
            String entry =
                    run(file, "--json", "--host", host).json().get("entry").stringValue();
            assertThat(manual).containsIgnoringWhitespaces(entry);
        }
    }

    @ParameterizedTest
    @CsvSource({"UTF-8,true", "UTF-16LE,true", "UTF-16BE,true", "UTF-16LE,false"})
    void readsWhatWindowsSaves(String charset, boolean mark) throws IOException {
        for (String name : List.of("codex.toml", "gemini.jsonc")) {
            Path file = sample(name, name);
            target = name + ".plain/plangate.yaml";
            importing(file);
            JsonNode plain = yaml();
            String text = (mark ? "\uFEFF" : "") + Files.readString(file).replace("\n", "\r\n");
            Files.writeString(file, text, Charset.forName(charset));
            target = name + ".windows/plangate.yaml";
            importing(file);
            assertThat(yaml()).isEqualTo(plain);
        }
    }

    @Test
    void anyLiteralReachesTheServerAsItWas() throws IOException {
        String[] pieces = {
            "$",
            "${",
            "}",
            "${file:/x}",
            "${A}",
            "/",
            "=",
            "--key",
            "--dir",
            "a",
            " ",
            "\n",
            "\"",
            "\\",
            "é",
            "\uFFFF",
            "😀",
            "http://",
            "@",
            "?",
            "#",
            ":",
            "true",
            "%s",
            "\u2028",
            "~",
            "0x1F",
            "\t"
        };
        Random random = new Random(7);
        List<String> args = new ArrayList<>();
        Map<String, String> env = new HashMap<>();
        for (int i = 0; i < 300; i++) {
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(5), 0, pieces.length).forEach(piece -> text.append(pieces[piece]));
            args.add(text.toString());
            if (i < 60) {
                env.put("V" + i + "_MODE", text.toString());
            }
        }
        ObjectNode server = Json.object().put("command", "server").set("args", Json.array(args));
        env.forEach(server.putObject("env")::put);
        importing(write("claude_desktop_config.json", "{\"mcpServers\": {\"a\": " + Json.text(server) + "}}"));

        assertThat(stdio("a").args()).isEqualTo(args);
        assertThat(stdio("a").env()).isEqualTo(env);
    }

    @Test
    void mendsAHeaderPastedFromAWebPage() throws IOException {
        importing(write(".mcp.json", """
                {"mcpServers": {"a": {"url": "https://a.example.com", "headers": {"K": "Bearer\u00A0hush "}}}}"""));

        assertThat(http("a").headers()).isEqualTo(Map.of("K", "Bearer hush"));
        assertThat(remarks("notes")).singleElement().asString().contains("no-break space");
    }

    @Test
    void givesEveryServerItsOwnValidName() throws IOException {
        importing(write("mcp.json", """
                {"mcpServers": {"a b": {"command": "1"}, "a-b": {"command": "2"}, "A-B": {"command": "3"},
                  "x__y_": {"command": "4"}, "Café": {"command": "5"}, "文件": {"command": "6"},
                  "../up": {"command": "7", "env": {"../KEY": "hush"}}, "twice": {"command": "0"},
                  "twice": {"command": "8"}}}"""));

        assertThat(Stream.of("a-b-2", "a-b", "A-B-3", "x-y", "Cafe", "server", "up", "twice")
                        .map(name -> stdio(name).command()))
                .containsExactly("1", "2", "3", "4", "5", "6", "7", "8");
        assertThat(remarks("notes")).anyMatch(note -> note.startsWith("twice: it, or a key in it, is given twice"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"url": "unix:///tmp/hush.sock"}                            | starts with http://
            {"url": "https://${USER}:hush@a.example.com"}               | its user or password is a variable
            {"url": "https://a.example.com", "headers": {"K": "hush é"}} | one line of ASCII
            {"command": "a", "env": {"KEY=hush": ""}}                   | empty or holds =
            {"command": "a", "args": [{"hush": 1}]}                     | args[0]: expected text
            {"command": "a", "args": ["hush\\u0000"]}                   | holds a NUL
            {"command": " "}                                            | command: is empty
            {"command": "a", "includeTools": []}                        | lists no tool
            {"url": "http://a b/?k=${K:-hush}"}                         | the gateway would refuse it: servers.bad.url
            {"args": ["hush"]}                                          | neither a command nor a url
            "hush"                                                      | expected a mapping
            """)
    void aBadEntryCostsOnlyItself(String entry, String reason) throws IOException {
        importing(write(".mcp.json", "{\"mcpServers\": {\"bad\": " + entry + ", \"good\": {\"command\": \"a\"}}}"));

        assertThat(written.servers()).containsOnlyKeys("good");
        assertThat(remarks("left_out")).singleElement().asString().contains(reason);
        assertThat(report.get("secret_files")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"url": "https://a.example.com", "headers": {"%s": "${KEY}"}} | a           | the gateway would refuse it
            {"command": "mcp-server-filesystem", "args": ["/%s"]}         | a:/         | the gateway would refuse it
            {"url": "https://a.example.com/?%s"}                          | hush${PART} | each would take a file
            """)
    void anEntryThatIsTooLongCostsOnlyItself(String entry, String piece, String reason) throws IOException {
        importing(write(
                ".mcp.json",
                "{\"mcpServers\": {\"long\": %s, \"short\": %s}}"
                        .formatted(entry.formatted(piece.repeat(3000)), entry.formatted("a"))));

        assertThat(written.servers()).containsOnlyKeys("short");
        assertThat(remarks("left_out")).singleElement().asString().contains(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mcp.json    | ''                                                   | the file is empty
            mcp.json    | '// nothing yet'                                     | the file is empty
            config.toml | ' '                                                  | the file is empty
            config.toml | 'model = "any"'                                      | it lists no servers
            mcp.json    | {"mcpServers": {}}                                   | it lists no servers
            mcp.json    | []                                                   | expected a host's settings
            mcp.json    | {"mcpServers": [{"command": "hush"}]}                | mcpServers: expected a mapping
            mcp.json    | {"mcpServers": {"a": {}}, "mcpServers": {}}          | mcpServers: is given twice
            mcp.json    | {"mcpServers": {"a": {"command": "C:\\hush"}}}       | mcp.json:1: not valid JSON at column
            mcp.json    | {"mcpServers": {"a": {"command": hush}}}             | not valid JSON
            mcp.json    | {"mcpServers": {"a": {"command": "hush"              | the text ends too early
            mcp.json    | {\u201CmcpServers\u201D: {}}                         | mcp.json:1: replace the curly quotes
            config.toml | 'a\u00A0= "hush"'                                    | config.toml:1: replace the no-break
            config.toml | 'a = "C:\\hush"'                                     | config.toml:1: not valid TOML: write a
            """)
    void writesNothingForAFileWithoutServers(String name, String text, String cause) throws IOException {
        CommandResult result = run(write(name, text));

        result.isBadInput(cause);
        assertThat(result.err()).doesNotContain("hush");
        assertThat(folder.resolve("gateway")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"plangate.yaml", "plangate.keys/admin.key", "plangate.keys/db.db_password.secret"})
    void overwritesNothing(String name) throws IOException {
        Path mine = write("gateway/" + name, "mine");

        run(sample("claude-code.json", ".mcp.json")).isBadInput(name + ": already exists, and import overwrites");

        try (Stream<Path> files = Files.walk(folder.resolve("gateway"))) {
            assertThat(files.filter(Files::isRegularFile)).containsExactly(mine);
        }
        assertThat(mine).hasContent("mine");
    }

    @Test
    void takesBackWhatItWroteWhenTheLastFileFails() throws IOException {
        target = "gateway/deep/" + "n".repeat(300);

        run(sample("claude-code.json", ".mcp.json")).isBadInput("cannot write");

        assertThat(folder.resolve("gateway")).doesNotExist();
    }

    @Test
    void takesTheHostAndTheWorkspaceFromOptions() throws IOException {
        Path file = write("copy.json", "{\"mcpServers\": {\"a\": {\"command\": \"a\", \"args\": [\"$DIR\"]}}}");
        run(file, "--host", "editor").isBadInput("is not one of claude_code");

        importing(file, "--host", "gemini-cli", "--workspace", folder);

        assertThat(stdio("a").args()).containsExactly("<DIR>");
        assertThat(stdio("a").cwd()).isEqualTo(folder);
    }

    /** Imports, holds the result to what every import promises, and reads it with each variable set to its name. */
    private void importing(Path file, Object... options) throws IOException {
        byte[] before = Files.readAllBytes(file);
        report = run(
                        file,
                        Stream.concat(Stream.of("--json"), Stream.of(options)).toArray())
                .json();
        Path configuration = folder.resolve(target);
        assertThat(file).hasBinaryContent(before);
        assertThat(Files.readString(configuration) + report).doesNotContain("hush", "pgk_");
        report.get("variables").forEach(name -> environment.put(name.stringValue(), "<" + name.stringValue() + ">"));
        CommandResult.of(environment, "check", "-c", configuration).succeeded();
        written = new ConfigurationReader(environment).read(configuration);
        for (JsonNode name : report.get("secret_files")) {
            Path secret = Path.of(name.stringValue());
            assertThat(secret).hasParentRaw(configuration.resolveSibling("plangate.keys"));
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(secret)))
                    .isEqualTo("rw-------");
            assertThat(written.ownFiles()).contains(secret);
        }
    }

    private CommandResult run(Path file, Object... options) {
        environment.put("HOME", folder + "/home");
        Stream<Object> command = Stream.of("import", file, "-c", folder.resolve(target));
        return CommandResult.of(
                environment, Stream.concat(command, Stream.of(options)).toArray());
    }

    private Path sample(String name, String place) throws IOException {
        try (InputStream in = getClass().getResourceAsStream("/dev/plangate/host/" + name)) {
            return write(place, new String(in.readAllBytes(), UTF_8));
        }
    }

    private Path write(String place, String text) throws IOException {
        Path file = folder.resolve(place);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    private Transport.Stdio stdio(String server) {
        return (Transport.Stdio) written.servers().get(server).transport();
    }

    private Transport.Http http(String server) {
        return (Transport.Http) written.servers().get(server).transport();
    }

    private JsonNode yaml() {
        return Document.load(folder.resolve(target)).root();
    }

    private JsonNode entry() {
        return Json.parse(report.get("entry").stringValue());
    }

    private List<String> remarks(String kind) {
        return report.get(kind)
                .valueStream()
                .map(remark -> remark.get("entry").stringValue() + ": "
                        + remark.get("text").stringValue())
                .toList();
    }
}
