package dev.plangate.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static final int REQUEST_BYTES = 200_000;
    private static final int RESULT_BYTES = 300_000;
    private static final int BUFFERED_BYTES = 1_000_000;

    private static RecordingServer stdio;
    private static RecordingServer http;
    private static Gateway gateway;

    @BeforeAll
    static void start() {
        stdio = stage.stdioServer("look");
        http = stage.httpServer("look", "save");
        gateway = stage.gateway(
                """
                servers:
                  stdio: {%s, attach: first_use, tools: {look: {consequence: read}}}
                  http: {%s, attach: first_use, tools: {look: {consequence: read}}}
                approvals: {hold: 0s}
                policy:
                  plans: optional
                  grants: [{to: ['group:dev'], tools: ['*/*']}]
                limits: {request_bytes: %d, result_bytes: %d, buffered_bytes: %d, sessions: 20, approvals: 2}
                """.formatted(stdio.transport(), http.transport(), REQUEST_BYTES, RESULT_BYTES, BUFFERED_BYTES));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRequestMayHaveExactlyItsLimit(boolean chunked) {
        Host host = gateway.host("builder");

        Response refused =
                padded(host, "over", REQUEST_BYTES + 1, chunked).send().expect(413);
        padded(host, "exact", REQUEST_BYTES, chunked).send().answer().assertRan();

        assertThat(refused.body()).contains("request_bytes", Integer.toString(REQUEST_BYTES));
        assertThat(stdio.tags()).containsExactly("exact");
    }

    @ParameterizedTest
    @ValueSource(strings = {"stdio", "http"})
    void aLargeResultIsWithheldAndOtherCallsGoOn(String name) {
        RecordingServer server = name.equals("stdio") ? stdio : http;
        Host host = gateway.host("builder", "/mcp/" + name);
        Exchange running = host.startCall("look", "{tag: 'running', then: {wait: 'withheld'}}");
        server.awaitTag("running");

        Answer large = host.call("look", "{tag: 'large', then: {bytes: %d}}".formatted(RESULT_BYTES));
        Answer twin = host.call("look", "{tag: 'twin', then: {bytes: %d}}".formatted(RESULT_BYTES - 200));
        server.release("withheld");

        large.assertFaultAfterForwarding("result_withheld");
        assertThat(large.text()).contains("result_bytes", Integer.toString(RESULT_BYTES));
        assertThat(twin.text().length()).isEqualTo(RESULT_BYTES - 200);
        running.await().answer().assertRan();
        assertThat(server.tags()).containsExactly("running", "large", "twin");
    }

    @Test
    void oneAgentCannotTakeAllTheMemoryForBodies() {
        Host greedy = gateway.host("builder");
        String padding = "x".repeat(REQUEST_BYTES / 2);
        List<Exchange> running = new ArrayList<>();
        Exchange last;
        do {
            String tag = "n" + running.size();
            Exchange call = greedy.startCall(
                    "http__look", "{tag: '%s', padding: '%s', then: {wait: 'full'}}".formatted(tag, padding));
            Patience.until(() -> call.hasEnded() || http.tags().contains(tag), settled -> settled);
            running.add(call);
            last = call;
        } while (!last.hasEnded() && running.size() * padding.length() <= BUFFERED_BYTES);
        running.remove(last);

        assertThat(last.await().expect(503).body()).contains("buffered_bytes");
        assertThat(http.calls()).hasSameSizeAs(running).isNotEmpty();
        String large = "{padding: '%s', then: {bytes: %d}}".formatted(padding, RESULT_BYTES - 200);
        gateway.host("tester").call("http__look", large).assertRan();

        http.release("full");
        running.forEach(call -> call.await().answer().assertRan());
        Patience.eventually(() -> greedy.call("http__look", large).assertRan());
    }

    @Test
    void memoryComesBackHoweverACallEnds() {
        Host host = gateway.host("builder");
        String padding = "x".repeat(REQUEST_BYTES / 4);

        for (int sent = 0; sent <= BUFFERED_BYTES; sent += padding.length()) {
            host.post("{\"cut\":\"" + padding).send().expect(400);
            host.call("absent", "{padding: '%s'}".formatted(padding)).assertError(-32602);
            host.withPlan("void")
                    .call("http__look", "{padding: '%s'}".formatted(padding))
                    .assertDenied("plan_invalid");
            for (String tool : List.of("stdio__look", "http__look")) {
                host.call(tool, "{padding: '%s', then: {bytes: %d}}".formatted(padding, padding.length()))
                        .assertRan();
            }
        }
    }

    @Test
    void anAgentsSessionsAreBounded() {
        Host first = gateway.host("guest");
        for (int i = 1; i < 20; i++) {
            gateway.host("guest");
        }
        Request oneMore = Host.initialize(gateway.url("mcp", "/mcp"), Gateway.key("guest"), Host.NEWEST_REVISION);

        Response refused = oneMore.send();

        assertThat(refused.status()).as("%s", refused).isIn(429, 503);
        assertThat(refused.body()).contains("sessions", "20");
        gateway.host("tester").call("http__look", "{}").assertRan();
        first.end();
        oneMore.send().expect(200);
    }

    @Test
    void anAgentsWaitingApprovalsAreBounded() {
        Host host = gateway.host("builder");
        String first = host.call("http__save", "{tag: 'first'}").assertPending();
        host.call("http__save", "{tag: 'second'}").assertPending();

        host.call("http__save", "{tag: 'third'}").assertDenied("limit_exceeded");
        gateway.host("tester").call("http__save", "{tag: 'another agent'}").assertPending();
        gateway.console("lead").answer(first, "deny");
        host.call("http__save", "{tag: 'third'}").assertPending();

        assertThat(http.calls()).isEmpty();
    }

    private static Request padded(Host host, String tag, int bytes, boolean chunked) {
        String call =
                Host.callMessage("stdio__look", "{tag: '%s'}".formatted(tag)).toString();
        String body = call + " ".repeat(bytes - call.length());
        return chunked
                ? host.post(Integer.toHexString(bytes) + "\r\n" + body + "\r\n0\r\n\r\n")
                        .with("Transfer-Encoding", "chunked")
                : host.post(body);
    }
}
