package dev.plangate.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test has a server of its own, because it changes that server's tools for good. */
class PinningTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static final String LIST_CHANGED = "notifications/tools/list_changed";
    private static final String LOOK = "{name: 'look', description: 'Looks.', inputSchema: {type: 'object'}}";
    private static final String CHANGED_LOOK = LOOK.replace("Looks.", "Looks, and more.");

    private static RecordingServer reviewed;
    private static RecordingServer stdio;
    private static RecordingServer http;
    private static RecordingServer growing;
    private static RecordingServer upgraded;
    private static Gateway gateway;

    @BeforeAll
    static void start() {
        reviewed = stage.stdioServer("look", "save", "send");
        stdio = stage.stdioServer(LOOK, "steady");
        http = stage.httpServer(LOOK, "steady");
        growing = stage.httpServer("look");
        upgraded = stage.stdioServer(LOOK, "steady");
        gateway = stage.gateway("""
                servers:
                  reviewed: {%s}
                  stdio: {%s, attach: first_use}
                  http: {%s, attach: first_use}
                  growing: {%s, attach: first_use}
                  upgraded: {%s, attach: first_use}
                policy:
                  plans: optional
                  grants: [{to: ['group:dev'], tools: ['*/*'], ask: []}]
                """.formatted(
                reviewed.transport(), stdio.transport(), http.transport(), growing.transport(), upgraded.transport()));
    }

    @Test
    void underReviewAToolWaitsForAnAdmin() throws IOException {
        Host host = gateway.host("builder", "/mcp/reviewed");
        ConsoleApi admin = gateway.console("lead");
        assertThat(host.toolNames()).isEmpty();
        host.call("look", "{tag: 'unreviewed'}").assertDenied("tool_pending");
        assertThat(statusOf("reviewed", "look")).isEqualTo("pending");
        String send = admin.awaitItem("tool", "\"send\"");
        gateway.console("reviewer").tryAnswer(send, "approve").expect(403);

        try (Exchange stream = host.listen()) {
            gateway.runAs("lead", "tools", "approve", "reviewed/look").succeeded();
            stream.awaitNotifications(LIST_CHANGED);
        }
        admin.answer(send, "deny");

        assertThat(host.toolNames()).containsExactly("look");
        host.call("save", "{tag: 'still pending'}").assertDenied("tool_pending");
        assertThat(host.call("send", "{tag: 'denied'}").ran()).isFalse();
        host.call("look", "{tag: 'approved'}").assertRan();
        assertThat(reviewed.tags()).containsExactly("approved");
    }

    @ParameterizedTest
    @ValueSource(strings = {"stdio", "http"})
    void aDefinitionThatChangesWhileRunningIsRefusedUntilApproved(String name) throws IOException {
        RecordingServer server = name.equals("stdio") ? stdio : http;
        Host host = gateway.host("builder", "/mcp/" + name);
        host.call("look", "{tag: 'pinned'}").assertRan();

        try (Exchange stream = host.listen()) {
            server.offer(CHANGED_LOOK, "steady");
            stream.awaitNotifications(LIST_CHANGED);
        }

        host.call("look", "{tag: 'changed'}").assertDenied("tool_changed");
        host.call("steady", "{tag: 'unchanged'}").assertRan();
        assertThat(host.tools().toString()).doesNotContain("and more");
        ConsoleApi admin = gateway.console("lead");
        admin.answer(admin.awaitItem("tool", "\"server\":\"" + name + "\""), "approve");
        host.call("look", "{tag: 'approved'}").assertRan();
        assertThat(host.tools().toString()).contains("and more");
        assertThat(server.tags()).containsExactly("pinned", "unchanged", "approved");
    }

    @Test
    void firstUseTrustsOnlyTheFirstListing() {
        Host host = gateway.host("builder", "/mcp/growing");
        host.call("look", "{tag: 'first seen'}").assertRan();

        growing.offer("latecomer");
        gateway.console("lead").awaitItem("tool", "latecomer");

        host.call("latecomer", "{tag: 'added'}").assertDenied("tool_pending");
        host.call("look", "{tag: 'withdrawn'}").assertError(-32602);
        assertThat(host.toolNames()).isEmpty();
        assertThat(growing.tags()).containsExactly("first seen");
    }

    @Test
    void aDefinitionThatChangesBetweenRunsIsRefused() {
        gateway.host("builder").call("upgraded__look", "{tag: 'pinned'}").assertRan();

        gateway.stop();
        upgraded.offer("{inputSchema: {type: 'object'}, name: 'steady'}", CHANGED_LOOK);
        Host host = gateway.start().host("builder");

        host.call("upgraded__look", "{tag: 'changed'}").assertDenied("tool_changed");
        host.call("upgraded__steady", "{tag: 'only reordered'}").assertRan();
        assertThat(statusOf("upgraded", "look")).isEqualTo("changed");
        assertThat(upgraded.tags()).containsExactly("pinned", "only reordered");
    }

    private static String statusOf(String server, String tool) {
        return gateway.runAs("lead", "tools", "list", server, "--json")
                .json()
                .required("tools")
                .valueStream()
                .filter(entry -> entry.path("tool").asString().equals(tool))
                .findFirst()
                .orElseThrow()
                .path("status")
                .asString();
    }
}
