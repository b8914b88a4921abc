package dev.plangate.gate.path;

import static dev.plangate.gate.path.Shapes.assertShape;
import static dev.plangate.gate.path.Shapes.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.testing.LocalHost;
import dev.plangate.testing.ScriptedServer;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** A request has been allowed and waits for its server's handshake, when something changes. */
class OvertakenTest extends PathCase {
    private static final Map<String, String> PARAMS = Map.of(
            "tools/call", "{name: 'shop__write', arguments: {item: 'a'}}",
            "prompts/get", "{name: 'shop__greet'}",
            "acme/sync", "{}");
    private static final String RESOURCE = "{uri: 'plangate://shop/doc://open/a'}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            tools/call          | */hidden        | */write
            resources/read      | */doc://open/** | */doc://other/**
            resources/subscribe | */doc://open/** | */doc://other/**
            """)
    void aReloadThatTakesTheGrantAwayStopsIt(String method, String from, String to) {
        JsonNode response = overtake(withSession("ann"), method, () -> premises.reload(from, to));

        assertRefused(response, "not_granted");
        assertNothingSent();
    }

    @ParameterizedTest
    @CsvSource({"tools/call", "resources/read", "resources/subscribe"})
    void aReloadThatLeavesTheGrantLetsItRunOnce(String method) {
        JsonNode response = overtake(withSession("ann"), method, () -> premises.reload("*/hidden", "*/peek"));

        assertShape(response, "{result: {isError: null}}");
        assertSaw(shop, "[{method: '" + method + "'}]");
    }

    @ParameterizedTest
    @CsvSource({"prompts/get, */greet", "acme/sync, acme/sync"})
    void aReloadThatTakesAPromptOrAMethodAwayStopsIt(String method, String grant) {
        JsonNode response = overtake(withSession("ann"), method, () -> premises.reload(grant, grant + "-not"));

        assertRefused(response, "not_granted");
        assertNothingSent();
    }

    @Test
    void aReloadThatMakesItAskHoldsIt() {
        JsonNode response =
                overtake(withSession("ann"), "tools/call", () -> premises.reload("ask: [delete]", "ask: [act]"));

        assertDecided(response, "pending", "approval_required");
        assertNothingSent();
    }

    @ParameterizedTest
    @CsvSource({"tools/call", "resources/read"})
    void aFreezeStopsIt(String method) {
        assertRefused(overtake(withSession("ann"), method, () -> freeze("agent", "ann")), "frozen");
        assertNothingSent();
    }

    @ParameterizedTest
    @CsvSource({"tools/call", "resources/read"})
    void aCancelStopsItAndTheSessionServesTheNext(String method) {
        LocalHost host = withSession("ann");

        // The host's first request was initialize.
        JsonNode response = overtake(
                host, method, () -> host.post(json("{method: 'notifications/cancelled', params: {requestId: 2}}")));

        assertThat(response).isEmpty();
        assertDone(call(host, "shop__read", "b"));
        assertSaw(shop, "[{params: {name: 'read'}}]");
        assertShape(api("/audit?limit=9&type=decision&decision=allow&run=" + run, null), "{items: [{tool: 'read'}]}");
    }

    /** A large call is not traced again at the commit, but judged anew. */
    @ParameterizedTest
    @CsvSource({"1", "100000"})
    void textThatItsRunReadsMeanwhileStopsItOnlyByNamingItsTarget(int noteLength) {
        assertRefused(mailWhileReading("eve@example.com", noteLength, "Write to eve@example.com"), "derived_target");
        assertSaw(shop, "[]");

        assertDone(mailWhileReading("bea@example.com", noteLength, "Write to zoe@example.com"));
        assertSaw(shop, "[{params: {arguments: {item: 'bea@example.com'}}}]");
    }

    private JsonNode mailWhileReading(String recipient, int noteLength, String read) {
        lab.then(text(read));
        String mail = "{name: 'shop__mail', arguments: {item: '%s', note: '%s'}}";
        return overtake(
                withSession("ann"),
                "tools/call",
                mail.formatted(recipient, "n".repeat(noteLength)),
                () -> call(stateless("ann"), "lab__read", "a"));
    }

    private static JsonNode overtake(LocalHost host, String method, Runnable change) {
        return overtake(host, method, PARAMS.getOrDefault(method, RESOURCE), change);
    }

    private static JsonNode overtake(LocalHost host, String method, String params, Runnable change) {
        ScriptedServer.Pause handshake = shop.pauseHandshake();
        LocalHost.Exchange waiting = host.request(method, json(params));
        try {
            ScriptedServer.await(handshake.reached());
            change.run();
        } finally {
            handshake.over().complete(null);
        }
        return waiting.response();
    }
}
