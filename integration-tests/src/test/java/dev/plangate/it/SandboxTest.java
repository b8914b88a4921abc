package dev.plangate.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.plangate.cli.Main;
import dev.plangate.sandbox.User;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Sandboxed servers behind the built jar. The listeners' own logs and the disk are the proof. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SandboxTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static final int LARGE = 8 << 20;
    private static final List<Integer> reached = new CopyOnWriteArrayList<>();

    private static int allowed;
    private static int second;
    private static Path outside;
    private static Gateway gateway;

    @BeforeAll
    static void start() throws IOException {
        boolean asRoot = Needed.sandbox().leavesRoot();
        allowed = listener();
        second = listener();
        outside = Disk.write(stage.folder("outside").resolve("secret"), "outside");
        gateway = stage.unstartedGateway();
        Disk.write(gateway.file("notes"), "inside");
        Files.createDirectory(gateway.file("out"));
        if (asRoot) {
            for (String folder : List.of(".", "out")) {
                Files.setAttribute(gateway.file(folder), "unix:uid", User.NOBODY.uid());
                Files.setAttribute(gateway.file(folder), "unix:gid", User.NOBODY.gid());
            }
        }
        gateway.configure(settings(allowed, ".")).start();
    }

    private static String settings(int port, String folder) {
        return """
                servers:
                  box:
                    <<: &server {command: '%1$s', args: ['%2$s'], attach: first_use, shared: true,
                      tools: {'*': {consequence: read, output: trusted}}}
                    env: {OWN: given}
                    sandbox: {read: [%6$s], egress: ['127.0.0.1:%3$d'], memory: 512MiB, processes: 64}
                  open: {<<: *server}
                  files: {command: node, args: ['%4$s', out], root: out, attach: first_use, sandbox: {write: [out]}}
                egress_proxy: {listen: 0, servers: {open: ['127.0.0.1:%5$d']}}
                policy: {plans: optional, grants: [{to: '*', tools: '*/*', paths: {write: 'out/*.txt'}, ask: []}]}
                """.formatted(
                        Node22.program(),
                        Disk.NODE.resolve("confined-server.mjs"),
                        port,
                        RealServer.FILESYSTEM.arguments(outside).get(0),
                        second,
                        folder);
    }

    @BeforeEach
    void forget() {
        reached.clear();
    }

    @Test
    void itReachesItsListedListenerAndNoOther() {
        assertThat(call("box__proxied", allowed)).isEqualTo("200 hello");
        assertThat(call("box__fetch", allowed)).isEqualTo("hello");
        assertThat(call("box__proxied", allowed + "/large")).isEqualTo("200 " + LARGE);
        assertThat(call("box__proxied", second)).contains("403", "servers.box.sandbox.egress");
        assertThat(call("box__fetch", second)).startsWith("failed");
        assertThat(call("box__direct", second)).isEqualTo("failed: ECONNREFUSED");
        assertThat(call("box__direct", allowed)).isEqualTo("failed: ECONNREFUSED");

        assertThat(reached).containsExactly(allowed, allowed, allowed);
        assertThat(gateway.audit())
                .filteredOn(record -> record.path("type").asString().equals("egress"))
                .extracting(record -> record.path("server").asString() + " "
                        + record.path("decision").asString() + " " + record.path("port"))
                .contains("box allow " + allowed, "box deny " + second);
    }

    @Test
    void anUnsandboxedServerIsKnownByItsOwnCredential() {
        assertThat(call("open__proxied", second)).isEqualTo("200 hello");
        assertThat(call("open__proxied", allowed)).contains("403", "egress_proxy.servers.open");
        assertThat(reached).containsExactly(second);
    }

    @Test
    void itReadsItsFoldersAndNeitherOthersNorTheGatewaysFiles() {
        assertThat(call("box__read", gateway.file("notes"))).isEqualTo("inside");
        for (Path file : List.of(outside, gateway.file("plangate.yaml"), gateway.file("state/signing.pem"))) {
            assertThat(file).exists();
            assertThat(call("box__read", file)).isEqualTo("failed: ENOENT");
        }
        assertThat(call("open__read", outside)).isEqualTo("outside");
        assertThat(call("box__variables", "")).contains("OWN").doesNotContain("KEY", "PLANGATE");
    }

    @Test
    void theRealFilesystemServerWorksInOneAndItsPathsAreStillJudged() {
        Host host = gateway.host("builder");

        host.call("files__write_file", "{path: 'a.txt', content: 'saved'}").assertRan();
        host.call("files__write_file", "{path: 'a.md', content: 'saved'}").assertDenied("path_denied");

        assertThat(gateway.file("out/a.txt")).hasContent("saved");
        assertThat(gateway.file("out/a.md")).doesNotExist();
    }

    @Test
    void aFreezeOfEverythingReachesTheProxy() throws IOException {
        ConsoleApi admin = gateway.console("lead");
        admin.post("/freezes", "{scope: 'all'}").expect(200);
        try (Socket agent = new Socket(
                InetAddress.getLoopbackAddress(), gateway.url("egress", "").getPort())) {
            agent.getOutputStream()
                    .write("CONNECT 127.0.0.1:%d HTTP/1.1\r\nProxy-Authorization: Bearer %s\r\n\r\n"
                            .formatted(allowed, Gateway.key("builder"))
                            .getBytes(UTF_8));
            assertThat(new String(agent.getInputStream().readAllBytes(), UTF_8)).contains("403", "frozen");
        } finally {
            admin.post("/freezes/lift", "{scope: 'all'}").expect(200);
        }
    }

    @Test
    void withoutBubblewrapTheServerDoesNotStartAndCheckSaysWhy() {
        Path folder = stage.folder("plain");
        Path file = Disk.write(
                folder.resolve("plangate.yaml"), "servers: {box: {command: /bin/touch, args: [ran], sandbox: {}}}");
        Map<String, String> bare = Map.of("PATH", folder.toString());

        assertThat(command(bare, file, "check")).contains("sandbox_unusable", "install the package bubblewrap");
        assertThat(command(bare, file, "review", "--server", "box")).contains("no sandbox is available");
        assertThat(folder.resolve("ran")).doesNotExist();
        assertThat(command(System.getenv(), file, "check")).doesNotContain("sandbox", "egress_unbound");
    }

    @Test
    void reviewListsASandboxedServerAndCheckWarnsOfASealedFolder() throws IOException {
        Path folder = stage.folder("review");
        Files.setPosixFilePermissions(folder, Files.getPosixFilePermissions(Path.of("/usr")));
        Path file = Disk.write(
                folder.resolve("plangate.yaml"),
                "servers: {box: {command: node, args: ['%s'], sandbox: {write: ., egress: a.test}}}"
                        .formatted(Disk.NODE.resolve("confined-server.mjs")));

        assertThat(command(System.getenv(), file, "review", "--server", "box")).contains("variables");
        assertThat(command(System.getenv(), file, "check")).contains("sandbox_sealed");
    }

    @Test
    @Order(Integer.MAX_VALUE - 1)
    void aReloadChangesItsHostsAndItsFolders() {
        gateway.reload(settings(second, "out"));

        assertThat(call("box__proxied", allowed)).contains("403");
        assertThat(call("box__proxied", second)).isEqualTo("200 hello");
        assertThat(call("box__read", gateway.file("notes"))).isEqualTo("failed: ENOENT");
        assertThat(reached).containsExactly(second);
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void nothingOutlivesAKilledGateway() {
        call("box__detach", "");
        List<ProcessHandle> started = gateway.handle().descendants().toList();
        assertThat(started).anyMatch(process -> proc(process, "comm").equals("sleep\n"));

        gateway.handle().destroyForcibly();

        Patience.eventually(() ->
                assertThat(started).allMatch(process -> proc(process, "cmdline").isEmpty()));
    }

    /** Empty once the process has gone, as a zombie's command line is. */
    private static String proc(ProcessHandle process, String file) {
        try {
            return Files.readString(Path.of("/proc", Long.toString(process.pid()), file));
        } catch (IOException gone) {
            return "";
        }
    }

    private static String call(String tool, Object argument) {
        return gateway.host("builder")
                .call(tool, "{x: '" + argument + "'}")
                .assertRan()
                .text();
    }

    private static String command(Map<String, String> environment, Path file, String... words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        String[] arguments = Stream.of(List.of(words), List.of("--json", "-c", file.toString()))
                .flatMap(List::stream)
                .toArray(String[]::new);
        int status = Main.run(arguments, environment, out, out);
        return status + " " + out.toString(UTF_8);
    }

    private static int listener() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        int port = server.getAddress().getPort();
        server.createContext("/", exchange -> {
            reached.add(port);
            byte[] body =
                    exchange.getRequestURI().getPath().equals("/large") ? new byte[LARGE] : "hello".getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        stage.own(() -> server.stop(0));
        return port;
    }
}
