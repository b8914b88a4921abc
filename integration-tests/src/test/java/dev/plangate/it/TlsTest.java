package dev.plangate.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The jar behind node/tls-fronts.js. It resolves only the names in its hosts file. */
class TlsTest {
    @RegisterExtension
    static final Stage STAGE = new Stage();

    private static RecordingServer first;
    private static RecordingServer second;
    private static RecordingServer child;
    private static Gateway gateway;
    private static String proxy;

    @BeforeAll
    static void start() {
        first = STAGE.httpServer("echo");
        second = STAGE.httpServer("echo");
        child = STAGE.stdioServer("echo");
        Path folder = STAGE.folder("tls");
        String selfSigned = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=peer"
                + " -addext subjectAltName=DNS:replicas.test,DNS:hidden.test -keyout %1$s/peer.key -out %1$s/peer.crt";
        STAGE.program(selfSigned.formatted(folder).split(" ", -1)).awaitExit().succeeded();
        Program fronts = STAGE.program(
                "node", Disk.NODE.resolve("tls-fronts.js").toString(), folder.toString(), first.url(), second.url());
        Path hosts = Disk.write(folder.resolve("hosts"), "127.0.0.1 replicas.test\n127.0.0.2 replicas.test\n");
        proxy = "127.0.0.1:" + fronts.awaitLine(1);
        gateway = STAGE.unstartedGateway()
                .with("JAVA_TOOL_OPTIONS", "-Djdk.net.hosts.file=" + hosts)
                .with("https_proxy", "http://me:proxy-password@" + proxy)
                .with("http_proxy", "http://" + proxy)
                .with("no_proxy", "replicas.test")
                .configure("""
                        tls: {certificate: %1$s/peer.crt, key: %1$s/peer.key, listeners: console}
                        limits: {result_bytes: 1MiB}
                        servers:
                          replicas: &replicas
                            url: https://replicas.test:%2$s/mcp
                            tls: {ca: %1$s/peer.crt, certificate: %1$s/peer.crt, key: %1$s/peer.key}
                            attach: first_use
                            tools: {echo: {consequence: read}}
                          hidden: {<<: *replicas, url: "https://hidden.test/mcp"}
                          untrusted: {url: "https://hidden.test/mcp"}
                          child: {%3$s, attach: first_use, tools: {echo: {consequence: read}}}
                        policy: {plans: optional, grants: [{to: "*", tools: ["*/*"]}]}
                        """.formatted(folder, fronts.awaitLine(0), child.transport()))
                .start();
    }

    @Test
    void eachSessionStaysWithTheReplicaThatMadeIt() {
        List<String> agents = List.of("builder", "tester");
        List<Host> hosts = agents.stream().map(gateway::host).toList();

        for (int i = 0; i < 6; i++) {
            hosts.get(i / 2 % 2)
                    .call("replicas__echo", "{tag: '%s'}".formatted(agents.get(i / 2 % 2)))
                    .assertRan();
        }

        assertThat(Stream.of(first.tags(), second.tags()))
                .containsExactlyInAnyOrder(
                        List.of("builder", "builder", "builder", "builder"), List.of("tester", "tester"));
    }

    @Test
    void aServerIsReachedThroughTheProxyOnlyWhenItsCertificateIsTrusted() {
        gateway.host("guest").call("hidden__echo", "{tag: 'tunnel'}").assertRan();

        assertThat(first.tags()).containsExactly("tunnel");
        assertThat(Patience.until(gateway::log, log -> log.contains("set tls.ca")))
                .doesNotContain("proxy-password");
    }

    @Test
    void compressedEventsArriveAsTheyCome() {
        Exchange call = gateway.host("guest")
                .post(Host.callMessage("hidden__echo", "{then: {progress: 1, wait: 'go'}}", "{progressToken: 7}"))
                .start();

        Patience.until(call::soFar, response -> response.body().contains("notifications/progress"));
        first.release("go");

        call.await().answer().assertRan();
    }

    @Test
    void theResultLimitCountsDecodedBytes() {
        Host host = gateway.host("guest");

        host.call("hidden__echo", "{then: {bytes: 50000000}}").assertFaultAfterForwarding("result_withheld");
        assertThat(host.call("hidden__echo", "{then: {bytes: 1000000}}")
                        .assertRan()
                        .text())
                .hasSize(1_000_000);
    }

    @Test
    void aStdioServerInheritsTheProxyButNoPassword() {
        gateway.host("guest").call("child__echo", "{}").assertRan();

        assertThat(child.wholeLog())
                .contains("\"http_proxy\":\"http://" + proxy)
                .doesNotContain("proxy-password");
    }

    @Test
    void theConsoleSpeaksOnlyTls() {
        assertThat(gateway.url("console", "")).hasScheme("https");
        gateway.runAs("lead", "approvals", "list").succeeded();

        assertThat(Request.get(gateway.url("console", "/")).send().expect(400).body())
                .contains("use https://");
        assertThat(gateway.log()).doesNotContain("\tat ");
    }
}
