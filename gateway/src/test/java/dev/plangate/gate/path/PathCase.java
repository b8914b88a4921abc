package dev.plangate.gate.path;

import static dev.plangate.gate.path.Shapes.assertShape;
import static dev.plangate.gate.path.Shapes.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import dev.plangate.testing.LocalGateway;
import dev.plangate.testing.LocalHost;
import dev.plangate.testing.ScriptedServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Takes requests through the whole gate, and looks at the server, the answer and the record. Each test is a run of its own. */
abstract class PathCase {
    static final String CAPABLE =
            "{elicitation: {}, roots: {}, sampling: {}, extensions: {'io.modelcontextprotocol/tasks': {}}}";

    static Premises premises;
    static ScriptedServer shop;
    static ScriptedServer lab;

    final String run = UUID.randomUUID().toString();
    private final List<LocalHost> hosts = new ArrayList<>();
    private final List<ObjectNode> freezes = new ArrayList<>();

    @BeforeAll
    static void open() throws IOException {
        if (premises != null && premises.spoilt) {
            premises.close();
            premises = null;
        }
        if (premises == null) {
            premises = new Premises();
            shop = premises.shop;
            lab = premises.lab;
        }
    }

    /** Mutation testing runs a class once for each mutant, and cannot wait for a gateway each time. */
    @AfterAll
    static void close() throws IOException {
        if (!Boolean.getBoolean("plangate.mutating")) {
            premises.close();
            premises = null;
        }
    }

    @AfterEach
    void tidy() {
        try {
            thaw();
            hosts.stream().filter(LocalHost::hasHadSession).forEach(LocalHost::endSession);
        } finally {
            hosts.forEach(LocalHost::close);
            premises.tidy();
        }
    }

    LocalHost withSession(String agent) {
        return host(agent, false, "/mcp", CAPABLE);
    }

    LocalHost stateless(String agent) {
        return host(agent, true, "/mcp", CAPABLE);
    }

    LocalHost host(String agent, boolean stateless, String endpoint, String capabilities) {
        return bearing(Premises.keyOf(agent), stateless, endpoint, capabilities);
    }

    LocalHost bearing(String credential, boolean stateless, String endpoint, String capabilities) {
        LocalHost host = new LocalHost(premises.gateway, credential, run, stateless).at(endpoint, json(capabilities));
        hosts.add(host);
        if (!stateless) {
            host.initialize();
        }
        return host;
    }

    static JsonNode ask(LocalHost host, String method, String params) {
        return host.request(method, json(params)).response();
    }

    static JsonNode call(LocalHost host, String tool, String item) {
        return call(host, tool, item, "");
    }

    /** @param more further members of {@code params} */
    static JsonNode call(LocalHost host, String tool, String item, String more) {
        return begin(host, tool, item, more).response();
    }

    static LocalHost.Exchange begin(LocalHost host, String tool, String item, String more) {
        return host.request(
                "tools/call",
                json("{name: '%s', arguments: {item: '%s'}%s}"
                        .formatted(tool, item, more.isEmpty() ? "" : ", " + more)));
    }

    static Consumer<ScriptedServer.Turn> result(String result) {
        return turn -> turn.end("result", json(result));
    }

    static Consumer<ScriptedServer.Turn> text(String text) {
        return result("{content: [{type: 'text', text: '" + text + "'}]}");
    }

    static Consumer<ScriptedServer.Turn> error(String error) {
        return turn -> turn.end("error", json(error));
    }

    static Consumer<ScriptedServer.Turn> saying(String message) {
        return turn -> turn.say(json(message));
    }

    static void assertDone(JsonNode response) {
        assertShape(response, "{result: {isError: null, content: [{text: 'Done.'}]}}");
    }

    /** The decision that the host was told, in a result or an error. */
    static JsonNode decisionIn(JsonNode response) {
        return response.has("error") ? response.at("/error/data") : response.at("/result/_meta/dev.plangate~1decision");
    }

    /** The host is told so, and the newest record says the same. */
    void assertRefused(JsonNode response, String... codes) {
        assertDecided(response, "deny", codes);
    }

    void assertDecided(JsonNode response, String decision, String... codes) {
        String reasons = "[{code: '" + String.join("'}, {code: '", codes) + "'}]";
        String shape = "{decision: '%s', reasons: %s, id: '%s'}"
                .formatted(decision, reasons, decisionIn(response).path("id").asString(""));
        assertThat(decisionIn(response).isObject())
                .as("a decision in %s", response)
                .isTrue();
        assertShape(decisionIn(response), shape);
        assertRecorded(shape);
    }

    void assertRecorded(String shape) {
        assertShape(api("/audit?limit=1&type=decision", null).at("/items/0"), shape);
    }

    static void assertOutcome(String shape) {
        assertShape(api("/audit?limit=1&type=outcome", null).at("/items/0"), shape);
    }

    static void assertSaw(ScriptedServer server, String requests) {
        assertShape(Json.array().addAll(server.requests()), requests);
    }

    static void assertNothingSent() {
        assertSaw(shop, "[]");
        assertSaw(lab, "[]");
    }

    /** As the person who is admin, approver and auditor. */
    static JsonNode api(String path, JsonNode body) {
        boolean before = premises.spoilt;
        premises.spoilt = true;
        LocalGateway.Reply reply = premises.gateway.api(Premises.keyOf("lead"), path, body);
        premises.spoilt = before;
        assertThat(reply.status()).as("%s", reply.body()).isBetween(200, 204);
        return reply.body();
    }

    static void answer(JsonNode pending, String answer) {
        api("/approvals/" + decisionIn(pending).path("approval").asString(), json(answer));
    }

    void freeze(String scope, String name) {
        ObjectNode target = Json.object().put("scope", scope).put("name", name);
        freezes.add(target);
        api("/freezes", target.deepCopy().put("reason", "A drill"));
    }

    void thaw() {
        freezes.forEach(target -> api("/freezes/lift", target));
        freezes.clear();
    }
}
