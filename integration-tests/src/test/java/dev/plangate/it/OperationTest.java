package dev.plangate.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperationTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static final String SERVING = """
            servers:
              notes: {%s, attach: first_use, tools: {look: {consequence: read}}}
            approvals: {hold: 5m}
            policy:
              plans: optional
              grants: [{to: ['group:dev'], tools: ['notes/*']}]
            """;

    @Test
    void probesAnswerOnTheOpsListenerAndASecondGatewayLeavesTheStoreAlone() {
        Gateway gateway = stage.gateway("version: 1");

        gateway.run("serve").assertBadInput("another gateway", "state");

        Request.get(gateway.url("ops", "/healthz")).send().expect(200);
        Request.get(gateway.url("ops", "/readyz")).send().expect(200);
        Request.get(gateway.url("ops", "/other")).send().expect(404);
    }

    @Test
    void sigtermAnswersOpenCallsAndLeavesNoChildOrGrandchild() {
        RecordingServer server = stage.stdioServer("look", "save");
        Gateway gateway = stage.gateway(SERVING.formatted(server.transport() + ", env: {STUBBORN: 1}"));
        Host host = gateway.host("builder");
        gateway.host("tester").call("notes__look", "{tag: 'done'}").assertRan();
        Exchange running = host.startCall("notes__look", "{tag: 'running', then: {wait: 'never'}}");
        server.awaitTag("running");
        Exchange held = host.startCall("notes__save", "{tag: 'held'}");
        gateway.console("lead").awaitItem("call", "held");
        List<ProcessHandle> descendants = gateway.handle().descendants().toList();
        stage.own(() -> descendants.forEach(ProcessHandle::destroyForcibly));
        assertThat(descendants).as("a child and a grandchild for each agent").hasSize(4);

        Program.Result stopped = gateway.stop();

        assertThat(descendants).noneMatch(OperationTest::isRunning);
        assertThat(stopped.exit()).isIn(0, 128 + 15);
        assertThat(stopped.out().lines()).as("only the addresses").hasSize(1);
        running.await().answer().assertFaultAfterForwarding("outcome_unknown");
        assertThat(held.await().answer().ran()).isFalse();
        assertThat(server.tags()).containsExactly("done", "running");
    }

    @Test
    void aPortInUseExitsWithTwoAndLeavesNoChild() throws IOException {
        RecordingServer server = stage.stdioServer("look");
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String address = "127.0.0.1:" + taken.getLocalPort();
            Gateway gateway = stage.unstartedGateway()
                    .configure(SERVING.formatted(server.transport() + ", env: {STUBBORN: 1}")
                            + "listen: {mcp: 0, console: 0, ops: '%s'}".formatted(address));

            gateway.run("serve").assertBadInput(address, "in use");
        }

        assertThat(server.entries().stream()
                        .flatMap(entry -> ProcessHandle.of(entry.get("pid").longValue()).stream()))
                .noneMatch(OperationTest::isRunning);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            polcy: {}                                  | plangate.yaml:2 | policy
            approvals: {hold: soon}                    | plangate.yaml:2 | expected a duration
            name: '${NOT_SET_ANYWHERE}'                | plangate.yaml:2 | NOT_SET_ANYWHERE
            name: a: b                                 | plangate.yaml:2 | not valid YAML
            signing_key: ./wrong                       | wrong           | key
            plans: {issuers: [{issuer: a, jwks: ./wrong, agents: '*'}]} | plangate.yaml:2 | not a JWK Set
            """)
    void aWrongConfigurationOrKeyFileExitsWithTwo(String secondLine, String place, String cause) {
        Gateway gateway = stage.unstartedGateway().configure("version: 1\n" + secondLine);
        Disk.write(gateway.file("wrong"), "{}");

        gateway.run("serve").assertBadInput(place, cause);
    }

    @Test
    void aWrongPlanExitsWithTwo() {
        Gateway gateway = stage.unstartedGateway().configure("version: 1");
        String plan = """
                {"goal": "Look", "steps": [
                  {"id": "look", "server": "notes", "tool": "look",
                   "arguments": {"path": {"%s": "/srv"}}}]}
                """;
        Disk.write(gateway.file("wrong.json"), plan.formatted("undr"));
        Disk.write(gateway.file("right.json"), plan.formatted("under"));

        gateway.run("plan", "sign", "wrong.json", "--agent", "builder").assertBadInput("wrong.json:3", "undr");

        assertThat(gateway.run("plan", "sign", "right.json", "--agent", "builder")
                        .succeeded())
                .matches("[\\w-]+\\.[\\w-]+\\.[\\w-]+\\R");
    }

    /** An orphan that has ended stays a zombie where nothing reaps it, as in many containers. */
    private static boolean isRunning(ProcessHandle process) {
        return process.isAlive()
                && !Disk.read(Path.of("/proc", Long.toString(process.pid()), "stat"))
                        .contains(") Z ");
    }
}
