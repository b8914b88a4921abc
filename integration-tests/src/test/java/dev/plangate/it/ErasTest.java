package dev.plangate.it;

import static dev.plangate.it.Literals.each;
import static dev.plangate.it.Literals.json;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Each era of host with each way in which a server may speak, none of which the configuration names. */
class ErasTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static final String PROGRESS = "notifications/progress";
    private static final String LOG = "notifications/message";
    private static final String LOGGING = """
            {then: {notify: [{method: 'notifications/message', params: {level: 'debug', data: 'detail'}},
                             {method: 'notifications/message', params: {level: 'error', data: 'trouble'}}]}}""";

    private static Fleet fleet;
    private static Gateway gateway;

    @BeforeAll
    static void start() {
        fleet = new Fleet(stage, "{}", "look", """
                {name: 'route', acme: {tier: [1]},
                 inputSchema: {type: 'object', properties: {region: {type: 'string', 'x-mcp-header': 'Region'}}}}""");
        gateway = stage.gateway("""
                servers: {%s}
                policy:
                  plans: optional
                  grants: [{to: ['group:dev'], tools: ['*/*']}]
                """.formatted(fleet.entries(
                "methods: [acme/reindex, notifications/acme], tools: {'*': {consequence: read}}")));
    }

    @ParameterizedTest
    @MethodSource(Fleet.PAIRINGS)
    void aCallArrivesInTheServersEraAndIsAnsweredInTheHosts(Era era, Dialect dialect) {
        Host host = gateway.host(era, "builder");
        JsonNode tools = host.tools();
        JsonNode route = tools.get(each(tools, "/name").indexOf(dialect.named("route")));
        assertThat(route.get("acme")).isEqualTo(json("{tier: [1]}"));

        gateway.host(era, "guest")
                .call(dialect.named("look"), "{tag: 'ungranted'}")
                .assertError(-32602);
        Answer answer = host.call(dialect.named("look"), "{tag: 'granted'}").assertRan();

        assertThat(answer.text()).isEqualTo("ran look");
        assertThat(answer.result().has("resultType")).isEqualTo(era == Era.STATELESS);
        assertThat(fleet.get(dialect).tags()).containsExactly("granted");
        JsonNode meta = fleet.get(dialect).calls().get(0).at("/params/_meta");
        assertThat(meta.has(Host.META + "clientCapabilities")).isEqualTo(dialect.isStateless());
    }

    @ParameterizedTest
    @MethodSource(Fleet.PAIRINGS)
    void progressPrecedesTheResultAndACancellationNamesWhatTheServerKnows(Era era, Dialect dialect) throws IOException {
        RecordingServer server = fleet.get(dialect);
        Host host = gateway.host(era, "builder");
        ObjectNode call =
                Host.callMessage(dialect.named("look"), "{then: {flood: 1, wait: 'never'}}", "{progressToken: 'a b'}");
        Exchange running = host.post(call).start();
        assertThat(each(running.awaitNotifications(PROGRESS), "/params/progressToken"))
                .containsExactly("a b");
        assertThat(server.received("notifications/cancelled")).isEmpty();

        if (era == Era.STATELESS) {
            running.close();
        } else {
            host.cancel(call);
            assertThat(running.await().answers()).isEmpty();
        }

        JsonNode id = server.calls().get(0).get("id");
        Patience.eventually(() -> {
            if (dialect == Dialect.STATELESS_HTTP) {
                assertThat(server.noted("hungUpOn")).contains(id);
            } else {
                assertThat(each(server.received("notifications/cancelled"), "/params/requestId"))
                        .containsExactly(id.asString());
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void idsComeBackAsSentWhileTwoHostsUseTheSame(Era era) {
        RecordingServer server = fleet.get(Dialect.SESSIONS_STDIO);
        List<JsonNode> ids =
                json("[71, '71', -5, 'a b', 9007199254740993]").valueStream().toList();
        List<Exchange> running = new ArrayList<>();
        for (Host host : List.of(gateway.host(era, "builder"), gateway.host(era, "builder"))) {
            for (JsonNode id : ids) {
                String arguments = "{then: {wait: 'ids-%s', bytes: %d}}".formatted(era, running.size() + 1);
                running.add(host.post(Host.callMessage("sessions-stdio__look", arguments)
                                .set("id", id))
                        .start());
            }
        }
        Patience.until(server::calls, calls -> calls.size() == running.size());
        server.release("ids-" + era);

        for (int i = 0; i < running.size(); i++) {
            Answer answer = running.get(i).await().answer();
            assertThat(answer.message().get("id").toString())
                    .isEqualTo(ids.get(i % ids.size()).toString());
            assertThat(answer.text()).hasSize(i + 1);
        }
    }

    @ParameterizedTest
    @MethodSource(Fleet.PAIRINGS)
    void eachHostGetsTheLogLevelThatItAskedFor(Era era, Dialect dialect) {
        assertThat(logged(era, dialect, "debug")).containsExactly("detail", "trouble");
        assertThat(logged(era, dialect, "warning")).containsExactly("trouble");

        RecordingServer server = fleet.get(dialect);
        if (dialect.isStateless()) {
            assertThat(each(server.calls(), "/params/_meta/io.modelcontextprotocol~1logLevel"))
                    .containsExactly("debug", "warning");
        } else {
            assertThat(server.wholeLog()).contains("logging/setLevel");
        }
    }

    @Test
    void aStatelessHostThatNamesNoLevelGetsNoLog() {
        Response response = gateway.host(Era.STATELESS, "builder")
                .startCall("sessions-http__look", LOGGING)
                .await();

        response.answer().assertRan();
        assertThat(response.notifications(LOG)).isEmpty();
    }

    @ParameterizedTest
    @MethodSource(Fleet.PAIRINGS)
    void listChangesReachTheAgentsThatUseTheServer(Era era, Dialect dialect) throws IOException {
        Host host = gateway.host(era, "builder");
        try (Exchange granted = host.watch();
                Exchange ungranted = gateway.host(era, "guest").watch()) {
            for (String list : List.of("tools", "prompts", "resources")) {
                String method = "notifications/%s/list_changed".formatted(list);
                // Repeated, because the gateway opens its own stream to the server in the background.
                Patience.eventually(() -> {
                    host.call(dialect.named("look"), "{then: {announce: [{method: '%s'}]}}".formatted(method))
                            .assertRan();
                    assertThat(granted.soFar().notifications(method)).isNotEmpty();
                });
                assertThat(ungranted.soFar().notifications(method)).isEmpty();
            }
            assertThat(granted.soFar().messages())
                    .allMatch(message ->
                            message.at("/params/_meta").has(Host.META + "subscriptionId") == host.isStateless());
        }
    }

    @ParameterizedTest
    @MethodSource(Fleet.PAIRINGS)
    void aMethodWithoutARulePassesOnlyByName(Era era, Dialect dialect) {
        URI url = gateway.url("mcp", "/mcp/" + dialect.server());
        Function<String, Host> hostOf = agent -> era == Era.STATELESS
                ? Host.stateless(url, Gateway.key(agent), "{}")
                : gateway.host(agent, url.getPath());
        Host host = hostOf.apply("builder");

        host.request("acme/purge", "{}").assertError(-32601);
        hostOf.apply("guest").request("acme/reindex", "{tag: 'ungranted'}").assertError(-32601);
        gateway.host(era, "builder")
                .request("acme/reindex", "{tag: 'which server'}")
                .assertError(-32601);
        host.request("acme/reindex", "{tag: 'named'}").assertRan();
        Response told = host.startCall(
                        "look", "{then: {notify: [{method: 'notifications/other'}, {method: 'notifications/acme'}]}}")
                .await();

        assertThat(fleet.get(dialect).received("acme/purge")).isEmpty();
        assertThat(each(fleet.get(dialect).received("acme/reindex"), "/params/tag"))
                .containsExactly("named");
        assertThat(each(told.messages(), "/method")).containsExactly("notifications/acme", "");
    }

    @Test
    void aHostsNotificationPassesOnlyByName() {
        RecordingServer server = fleet.get(Dialect.SESSIONS_STDIO);
        Host host = gateway.host("builder", "/mcp/sessions-stdio");

        host.sendNotification("notifications/other", "{}");
        host.sendNotification("notifications/acme", "{}");

        Patience.until(() -> server.received("notifications/acme"), received -> received.size() == 1);
        assertThat(server.received("notifications/other")).isEmpty();
    }

    @Test
    void aStatelessServerGetsMirroredHeadersForAHostThatSendsNone() {
        gateway.host("builder")
                .call("stateless-http__route", "{tag: 'mirrored', region: 'Zürich'}")
                .assertRan();

        JsonNode headers = fleet.get(Dialect.STATELESS_HTTP).entryOf("mirrored").get("headers");
        assertThat(headers.path("mcp-param-region").asString()).isEqualTo("=?base64?WsO8cmljaA==?=");
        assertThat(headers.path("mcp-name").asString()).isEqualTo("route");
        assertThat(headers.path("mcp-method").asString()).isEqualTo("tools/call");
    }

    @ParameterizedTest
    @EnumSource(names = {"SESSIONS_HTTP", "STATELESS_HTTP"})
    void aStatelessHostsHeadersMustMirrorItsArguments(Dialect dialect) {
        Host host = gateway.host(Era.STATELESS, "builder").with("Mcp-Param-Unmarked", "kept");
        ObjectNode call = Host.callMessage(dialect.named("route"), "{tag: 'west', region: 'west'}");

        host.post(call).send().expect(400).answer().assertError(-32020);
        host.with("Mcp-Param-Region", "east")
                .post(call)
                .send()
                .expect(400)
                .answer()
                .assertError(-32020);
        assertThat(fleet.get(dialect).calls()).isEmpty();
        host.with("Mcp-Param-Region", "=?base64?d2VzdA==?=").send(call).assertRan();

        JsonNode headers = fleet.get(dialect).entryOf("west").get("headers");
        assertThat(headers.path("mcp-param-region").asString("")).isEqualTo(dialect.isStateless() ? "west" : "");
        assertThat(headers.path("mcp-param-unmarked").asString("")).isEqualTo(dialect.isStateless() ? "kept" : "");
    }

    private static List<String> logged(Era era, Dialect dialect, String level) {
        Host host = gateway.host(era, "builder");
        ObjectNode call = Host.callMessage(dialect.named("look"), LOGGING);
        if (era == Era.STATELESS) {
            call.withObject("/params/_meta").put(Host.META + "logLevel", level);
        } else {
            host.request("logging/setLevel", "{level: '%s'}".formatted(level)).assertRan();
        }
        return each(host.post(call).send().notifications(LOG), "/params/data");
    }
}
