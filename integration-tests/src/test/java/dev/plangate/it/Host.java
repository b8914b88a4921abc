package dev.plangate.it;

import static dev.plangate.it.Literals.each;
import static dev.plangate.it.Literals.json;
import static dev.plangate.it.Literals.object;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An MCP host with no SDK in the way. Parameters and arguments are in {@link Literals}' JSON. */
final class Host {
    static final String NEWEST_REVISION = "2025-11-25";

    /** Far from the ids that a gateway gives its own requests, so that a mix-up shows. */
    private static final AtomicInteger IDS = new AtomicInteger(900_000);

    private final Request template;

    private Host(Request template) {
        this.template = template;
    }

    static Request initialize(URI url, String key, String revision) {
        String params = "{protocolVersion: '%s', capabilities: {}, clientInfo: {name: 'raw', version: '1'}}";
        return Request.post(
                        url, message("initialize", params.formatted(revision)).toString())
                .with("Accept", "application/json, text/event-stream")
                .bearer(key);
    }

    static Host connect(URI url, String key, String revision) {
        Request initialize = initialize(url, key, revision);
        Response opened = initialize.send().expect(200);
        assertThat(opened.answer().result().path("protocolVersion").asString()).isEqualTo(revision);
        Request session = initialize.with("Mcp-Session-Id", opened.headers().get("Mcp-Session-Id"));
        Host host = new Host(revision.equals("2025-03-26") ? session : session.with("MCP-Protocol-Version", revision));
        host.sendNotification("notifications/initialized", "{}");
        return host;
    }

    /** A request with a fresh id. */
    static ObjectNode message(String method, String params) {
        return object("{jsonrpc: '2.0'}")
                .put("id", IDS.incrementAndGet())
                .put("method", method)
                .set("params", json(params));
    }

    static ObjectNode callMessage(String tool, String arguments) {
        return callMessage(tool, arguments, null);
    }

    static ObjectNode callMessage(String tool, String arguments, String meta) {
        String rest = meta == null ? "" : ", _meta: " + meta;
        return message("tools/call", "{name: '%s', arguments: %s%s}".formatted(tool, arguments, rest));
    }

    /** The same session, with one more header on every request. */
    Host with(String header, String value) {
        return new Host(template.with(header, value));
    }

    Host withPlan(String token) {
        return with("Plangate-Plan", token);
    }

    String session() {
        return template.headers().get("mcp-session-id");
    }

    /** A POST in this session, to be changed further or sent. */
    Request post(String body) {
        return template.body(body);
    }

    Request post(JsonNode message) {
        return post(message.toString());
    }

    Answer send(JsonNode message) {
        Answer answer = post(message).send().expect(200).answer();
        assertThat(answer.message().get("id")).isEqualTo(message.get("id"));
        return answer;
    }

    Answer call(String tool, String arguments) {
        return send(callMessage(tool, arguments));
    }

    Exchange startCall(String tool, String arguments) {
        return post(callMessage(tool, arguments)).start();
    }

    void sendNotification(String method, String params) {
        post(message(method, params).without("id")).send().expect(202);
    }

    void cancel(JsonNode request) {
        sendNotification("notifications/cancelled", "{requestId: %s}".formatted(request.get("id")));
    }

    JsonNode tools() {
        return send(message("tools/list", "{}")).result().required("tools");
    }

    List<String> toolNames() {
        return each(tools(), "/name");
    }

    /** Opens the session's GET stream. */
    Exchange listen() {
        Exchange stream =
                post("").method("GET").with("Accept", "text/event-stream").start();
        stream.soFar().expect(200);
        return stream;
    }

    Response end() {
        return post("").method("DELETE").send();
    }
}
