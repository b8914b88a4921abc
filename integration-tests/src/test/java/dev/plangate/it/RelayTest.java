package dev.plangate.it;

import static dev.plangate.it.Literals.each;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The gateway's duties as a client: towards a server on the TypeScript SDK, and recording ones on both transports. */
class RelayTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static Program sdkServer;
    private static RecordingServer stdio;
    private static RecordingServer http;
    private static Gateway gateway;

    @BeforeAll
    static void start() {
        sdkServer = stage.program("node", Disk.NODE.resolve("sdk-server.js").toString());
        stdio = stage.stdioServer("work");
        http = stage.httpServer("work");
        gateway = stage.gateway("""
                servers:
                  sdk: {url: '%s', attach: first_use}
                  stdio: {%s, attach: first_use}
                  http: {%s, attach: first_use}
                policy:
                  plans: optional
                  grants: [{to: ['group:dev'], tools: ['*/*'], ask: []}]
                """.formatted(sdkUrl("/mcp"), stdio.transport(), http.transport()));
    }

    @Test
    void connectionsToAServerAreReused() {
        Host host = gateway.host("builder");
        int before = sdkEvents("connection").size();

        for (int i = 0; i < 60; i++) {
            assertThat(host.call("sdk__echo", "{tag: 'n%d'}".formatted(i)).text())
                    .isEqualTo("n" + i);
        }

        // Each event loop has a pool of its own.
        int loops = Runtime.getRuntime().availableProcessors();
        assertThat(sdkEvents("connection").size() - before).isLessThanOrEqualTo(Math.min(40, 2 * loops + 6));
    }

    @Test
    void progressReachesOnlyItsCallerEvenWhenTokensCollide() {
        List<String> tags = List.of("one", "two", "three");
        List<Exchange> calls = tags.stream()
                .map(tag -> Host.callMessage("sdk__count", "{tag: '%s'}".formatted(tag), "{progressToken: 'same'}"))
                .map(call -> gateway.host("builder").post(call))
                .toList()
                .stream()
                .map(Request::start)
                .toList();

        for (int i = 0; i < tags.size(); i++) {
            Response response = calls.get(i).await();
            List<JsonNode> progress = response.notifications("notifications/progress");
            assertThat(each(progress, "/params/progress")).containsExactly("1", "2", "3");
            assertThat(each(progress, "/params/progressToken")).containsOnly("same");
            assertThat(each(progress, "/params/message")).containsOnly(tags.get(i));
            assertThat(response.answer().text()).isEqualTo(tags.get(i));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"stdio", "http"})
    void progressIsRelayedWhileTheCallStillRuns(String name) {
        String arguments = "{then: {progress: 1, wait: 'progress-seen'}}";
        Exchange call = gateway.host("builder")
                .post(Host.callMessage(name + "__work", arguments, "{progressToken: 7}"))
                .start();

        JsonNode progress = call.awaitNotifications("notifications/progress").get(0);
        server(name).release("progress-seen");

        assertThat(progress.at("/params/progressToken").toString()).isEqualTo("7");
        call.await().answer().assertRan();
    }

    @Test
    void aCancellationStopsTheCallOnAnSdkServer() {
        Host host = gateway.host("builder");
        JsonNode call = Host.callMessage("sdk__hang", "{tag: 'hanging'}");
        Exchange running = host.post(call).start();
        Patience.until(() -> each(sdkEvents("call"), "/tag"), tags -> tags.contains("hanging"));

        host.cancel(call);

        Patience.until(() -> each(sdkEvents("cancelled"), "/tag"), tags -> tags.contains("hanging"));
        assertThat(running.await().answers()).noneMatch(Answer::ran);
    }

    @ParameterizedTest
    @ValueSource(strings = {"stdio", "http"})
    void aCancellationNamesTheServersIdAndSparesAnotherSessionsCall(String name) {
        RecordingServer server = server(name);
        Host host = gateway.host("builder");
        JsonNode cancelled = Host.callMessage(name + "__work", "{tag: 'cancelled', then: {wait: 'cancel'}}");
        JsonNode spared = Host.callMessage(name + "__work", "{tag: 'spared', then: {wait: 'cancel'}}")
                .set("id", cancelled.get("id"));
        Exchange other = gateway.host("builder").post(spared).start();
        server.awaitTag("spared");
        Exchange own = host.post(cancelled).start();
        server.awaitTag("cancelled");

        host.cancel(cancelled);
        Patience.until(() -> server.received("notifications/cancelled"), found -> !found.isEmpty());
        server.release("cancel");

        other.await().answer().assertRan();
        assertThat(own.await().answers()).noneMatch(Answer::ran);
        assertThat(each(server.received("notifications/cancelled"), "/params/requestId"))
                .containsExactly(server.calls().get(1).get("id").asString());
    }

    @Test
    void aDisconnectIsNoCancellation() throws IOException {
        Host host = gateway.host("builder");
        Exchange call = host.startCall("stdio__work", "{tag: 'left', then: {wait: 'left'}}");
        stdio.awaitTag("left");

        call.hangUp();
        host.call("stdio__work", "{tag: 'later'}").assertRan();

        assertThat(stdio.received("notifications/cancelled")).isEmpty();
        stdio.release("left");
    }

    @Test
    void aSessionThatTheServerForgotIsRenewed() {
        Host host = gateway.host("builder");
        host.call("sdk__echo", "{tag: 'before'}").assertRan();
        Request.post(sdkUrl("/forget"), "").send().expect(200);

        Answer first = host.call("sdk__echo", "{tag: 'first'}");
        host.call("sdk__echo", "{tag: 'after'}").assertRan();

        List<String> tags = each(sdkEvents("call"), "/tag");
        List<String> sessions = each(sdkEvents("call"), "/session");
        assertThat(sessions.get(tags.indexOf("after"))).isNotEqualTo(sessions.get(tags.indexOf("before")));
        // The call that met the lost session may be given up, but its answer must say what happened.
        assertThat(tags).filteredOn("first"::equals).hasSize(first.ran() ? 1 : 0);
        assertThat(first.codes()).isSubsetOf("server_unavailable");
    }

    @Test
    void aCrashedStdioServerIsRestartedAndTheCallIsNotResent() {
        Host host = gateway.host("builder");

        host.call("stdio__work", "{tag: 'crash', then: {crash: true}}").assertFaultAfterForwarding("outcome_unknown");
        Patience.until(() -> host.call("stdio__work", "{tag: 'again'}"), Answer::ran);

        assertThat(stdio.tags()).containsExactly("crash", "again");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Server started!", "{broken", "[1, 2]", "{\\\"level\\\": \\\"info\\\"}"})
    void strayOutputOfAStdioServerIsSurvived(String line) {
        Host host = gateway.host("builder");
        host.call("stdio__work", "{}").assertRan();
        int handshakes = stdio.received("initialize").size();

        host.call("stdio__work", "{then: {stray: '%s'}}".formatted(line)).assertRan();
        host.call("stdio__work", "{}").assertRan();

        assertThat(stdio.received("initialize")).hasSize(handshakes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"stdio", "http"})
    void exactNumbersAndUnknownFieldsTravelBothWays(String name) {
        String values = "{\"long\":12345678901234567890123,\"fine\":0.1000000000000000000001,\"scaled\":1.50,"
                + "\"huge\":1e400,\"zero\":-0.0,\"text\":\"\\u00e9\\ud83d\\ude00\",\"nothing\":null}";
        String result = "{\"content\":[{\"type\":\"future\",\"odd\":%1$s}],\"extra\":%1$s,\"_meta\":{\"x/y\":%1$s}}"
                .formatted(values);
        String call = """
                {"jsonrpc":"2.0","id":"exact","method":"tools/call","params":{"name":"%s__work",
                 "arguments":{"values":%2$s,"then":{"raw":%3$s}},"novel":%2$s,"_meta":{"x/y":%2$s}}}""".formatted(name, values, Json.MAPPER.writeValueAsString(result));

        Response response = gateway.host("builder").post(call).send();

        assertThat(server(name).rawMessages())
                .last()
                .asString()
                .contains("\"values\":" + values, "\"novel\":" + values, "\"x/y\":" + values);
        assertThat(response.body()).contains("\"odd\":" + values, "\"extra\":" + values, "\"x/y\":" + values);
        assertThat(response.answer().message().get("id").stringValue()).isEqualTo("exact");
    }

    private static RecordingServer server(String name) {
        return name.equals("stdio") ? stdio : http;
    }

    private static URI sdkUrl(String path) {
        return URI.create("http://127.0.0.1:" + sdkServer.awaitLine(0) + path);
    }

    private static List<JsonNode> sdkEvents(String event) {
        return Disk.wholeLines(sdkServer.out()).stream()
                .map(Json::parse)
                .filter(line -> line.path("event").asString("").equals(event))
                .toList();
    }
}
