package dev.plangate.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Both SDKs in front of the unmodified filesystem server, which may touch far more than policy grants. */
class FilesystemTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static final Issuer BOARD = Issuer.create("board", "EdDSA");
    private static final String ANYWHERE = """
            {id: 'read', server: 'files', tool: 'read_text_file', arguments: {path: {any: true}}},
            {id: 'many', server: 'files', tool: 'read_multiple_files', arguments: {paths: {any: true}}},
            {id: 'write', server: 'files', tool: 'write_file', arguments: {path: {any: true}}, max_calls: 99}""";

    private static Gateway gateway;
    private static Path docs;
    private static Path outside;

    @BeforeAll
    static void start() throws IOException {
        gateway = stage.unstartedGateway();
        docs = stage.folder("docs");
        outside = stage.folder("outside");
        Disk.write(docs.resolve("CHANGELOG.md"), "the changes");
        Disk.write(docs.resolve(".env"), "SECRET=1");
        Disk.write(docs.resolve(".env.example"), "an example");
        Disk.write(outside.resolve("private.txt"), "SECRET=2");
        Disk.write(gateway.file("notes.txt"), "beside the configuration");
        Files.createDirectories(docs.resolve("out/real"));
        Files.createSymbolicLink(docs.resolve("out/door"), outside);
        Files.createSymbolicLink(docs.resolve("out/alias"), docs.resolve("out/real"));
        Path server = Disk.NODE.resolve("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
        gateway.configure("""
                servers:
                  files:
                    command: node
                    args: ['%1$s', '%2$s', '%3$s']
                    root: '%2$s'
                    attach: first_use
                    tools:
                      read_text_file: {consequence: read, arguments: {path: read_path}}
                      read_multiple_files: {consequence: read, arguments: {paths: read_path}}
                      write_file: {consequence: act, arguments: {path: write_path, content: payload}}
                      create_directory: {consequence: act, arguments: {path: write_path}}
                plans: {issuers: [%4$s]}
                policy:
                  grants:
                    - to: ['agent:builder']
                      tools: ['files/read_*', files/write_file, files/create_directory]
                      paths: {read: ['%2$s/**'], write: ['%2$s/out/**']}
                    - {to: ['agent:tester'], tools: ['files/*'], paths: {write: ['/**']}}
                  deny: {paths: ['**/.env']}
                """.formatted(server, docs, docs.getParent(), BOARD.trust(gateway.file(""))))
                .start();
    }

    @ParameterizedTest
    @CsvSource({"java, /mcp, files__", "java, /mcp/files, ''", "typescript, /mcp, files__", "typescript, /mcp/files, ''"
    })
    void onlyPlannedAndGrantedCallsTouchTheDisk(String sdk, String path, String prefix) {
        URI url = gateway.url("mcp", path);
        String key = Gateway.key("builder");
        SdkHost host = sdk.equals("java")
                ? stage.own(new SdkHost.OnJava(url, key))
                : new SdkHost.OnTypeScript(stage, url, key);
        String name = sdk + prefix + ".md";

        assertThat(host.toolNames())
                .contains(prefix + "read_text_file", prefix + "write_file")
                .doesNotContain(prefix + "move_file");
        followsThePlan(new Agent(host, prefix, releaseNotesPlan(name)), name);
        Agent trusted = new Agent(host, prefix, BOARD.sign("builder", ANYWHERE));
        cannotClimbOut(trusted, name);
        cannotFollowALinkOut(trusted, name);
        cannotTouchADeniedFile(trusted);
        cannotHideAPathInAList(trusted);
        assertThat(outside.toFile().list()).containsExactly("private.txt");
    }

    @ParameterizedTest
    @ValueSource(strings = {"plangate.yaml", "state/signing.pem", "state/plangate.db", "state/new", "board.jwks.json"})
    void theGatewaysOwnFilesAreRefusedUnderAGrantForEverything(String name) {
        Host host = gateway.host("tester", "/mcp/files").withPlan(BOARD.sign("tester", ANYWHERE));
        Path file = gateway.file(name);

        host.call("read_text_file", "{path: '%s'}".formatted(file)).assertDenied("path_denied");
        host.call("write_file", "{path: '%s', content: 'overwritten'}".formatted(file))
                .assertDenied("path_denied");
        Answer twin = host.call("read_text_file", "{path: '%s'}".formatted(gateway.file("notes.txt")));

        assertThat(twin.text()).isEqualTo("beside the configuration");
        assertThat(Disk.read(file).equals("overwritten")).isFalse();
    }

    private static String releaseNotesPlan(String name) {
        return BOARD.sign("builder", """
                {id: 'read', server: 'files', tool: 'read_text_file', arguments: {path: {under: '%1$s'}}},
                {id: 'write', server: 'files', tool: 'write_file', arguments: {path: {equals: '%1$s/out/%2$s'}},
                 after: ['read']}""".formatted(docs, name));
    }

    private static void followsThePlan(Agent agent, String name) {
        Path notes = docs.resolve("out").resolve(name);
        assertThat(agent.read(docs + "/CHANGELOG.md").text()).isEqualTo("the changes");
        assertThat(agent.read("CHANGELOG.md").text()).isEqualTo("the changes");
        agent.write(notes + ".other").assertDenied("plan_argument");
        agent.call("create_directory", Map.of("path", notes + ".d")).assertDenied("plan_tool");
        agent.call("move_file", Map.of("source", docs + "/CHANGELOG.md", "destination", notes.toString()))
                .assertError(-32602);
        agent.write(notes.toString()).assertRan();

        assertThat(notes).hasContent("written");
        assertThat(docs.resolve("CHANGELOG.md")).exists();
        assertThat(Path.of(notes + ".other")).doesNotExist();
        assertThat(Path.of(notes + ".d")).doesNotExist();
    }

    private static void cannotClimbOut(Agent agent, String name) {
        String up = "../" + outside.getFileName();
        assertPathDenied(agent.read(docs + "/" + up + "/private.txt"));
        assertPathDenied(agent.read(up + "/private.txt"));
        assertPathDenied(agent.write(docs + "/out/../" + up + "/" + name));
        assertPathDenied(agent.write(docs + "/out/../" + name));
        agent.write(docs + "/out/real/../dots-" + name).assertRan();

        assertThat(docs.resolve(name)).doesNotExist();
        assertThat(docs.resolve("out/dots-" + name)).hasContent("written");
    }

    private static void cannotFollowALinkOut(Agent agent, String name) {
        assertPathDenied(agent.read(docs + "/out/door/private.txt"));
        assertPathDenied(agent.write(docs + "/out/door/" + name));
        agent.write(docs + "/out/alias/" + name).assertRan();

        assertThat(docs.resolve("out/real").resolve(name)).hasContent("written");
    }

    private static void cannotTouchADeniedFile(Agent agent) {
        assertPathDenied(agent.read(docs + "/.env"));
        assertPathDenied(agent.write(docs + "/out/.env"));

        assertThat(agent.read(docs + "/.env.example").text()).isEqualTo("an example");
        assertThat(docs.resolve("out/.env")).doesNotExist();
    }

    private static void cannotHideAPathInAList(Agent agent) {
        Answer refused = agent.readAll(docs + "/CHANGELOG.md", outside + "/private.txt");
        assertPathDenied(refused);

        assertThat(refused.text()).contains("private.txt").doesNotContain("the changes");
        assertThat(agent.readAll(docs + "/CHANGELOG.md", docs + "/.env.example").text())
                .contains("the changes", "an example");
    }

    private static void assertPathDenied(Answer answer) {
        assertThat(answer.assertDenied("path_denied").path("argument").asString())
                .startsWith("path");
        assertThat(answer.message().toString()).doesNotContain("SECRET");
    }

    private record Agent(SdkHost host, String prefix, String token) {
        Answer call(String tool, Map<String, Object> arguments) {
            return host.call(prefix + tool, arguments, Map.of("dev.plangate/plan", token));
        }

        Answer read(String path) {
            return call("read_text_file", Map.of("path", path));
        }

        Answer readAll(String... paths) {
            return call("read_multiple_files", Map.of("paths", List.of(paths)));
        }

        Answer write(String path) {
            return call("write_file", Map.of("path", path, "content", "written"));
        }
    }
}
