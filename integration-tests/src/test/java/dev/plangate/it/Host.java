package dev.plangate.it;

import static dev.plangate.it.Literals.each;
import static dev.plangate.it.Literals.json;
import static dev.plangate.it.Literals.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import java.net.URI;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An MCP host with no SDK in the way. Parameters and arguments are in {@link Literals}' JSON. */
public final class Host {
    public static final String NEWEST_REVISION = "2025-11-25";
    public static final String STATELESS_REVISION = "2026-07-28";
    public static final String META = "io.modelcontextprotocol/";

    /** Far from the ids that a gateway gives its own requests, so that a mix-up shows. */
    private static final AtomicInteger IDS = new AtomicInteger(900_000);

    private final Request template;

    /** What each request's {@code _meta} must hold; nothing in a session. */
    private final ObjectNode statelessMeta;

    private Host(Request template) {
        this(template, object("{}"));
    }

    private Host(Request template, ObjectNode statelessMeta) {
        this.template = template;
        this.statelessMeta = statelessMeta;
    }

    public static Host stateless(URI url, String key, String capabilities) {
        return new Host(
                initialize(url, key, STATELESS_REVISION).with("MCP-Protocol-Version", STATELESS_REVISION),
                object("{}")
                        .put(META + "protocolVersion", STATELESS_REVISION)
                        .set(META + "clientCapabilities", json(capabilities)));
    }

    public static Request initialize(URI url, String key, String revision) {
        return initialize(url, key, revision, "{}");
    }

    private static Request initialize(URI url, String key, String revision, String capabilities) {
        String params = "{protocolVersion: '%s', capabilities: %s, clientInfo: {name: 'raw', version: '1'}}";
        return Request.post(
                        url,
                        message("initialize", params.formatted(revision, capabilities))
                                .toString())
                .with("Accept", "application/json, text/event-stream")
                .bearer(key);
    }

    public static Host connect(URI url, String key, String revision) {
        return connect(url, key, revision, "{}");
    }

    public static Host connect(URI url, String key, String revision, String capabilities) {
        Request initialize = initialize(url, key, revision, capabilities);
        Response opened = initialize.send().expect(200);
        assertThat(opened.answer().result().path("protocolVersion").asString()).isEqualTo(revision);
        Request session = initialize.with("Mcp-Session-Id", opened.headers().get("Mcp-Session-Id"));
        Host host = new Host(revision.equals("2025-03-26") ? session : session.with("MCP-Protocol-Version", revision));
        host.sendNotification("notifications/initialized", "{}");
        return host;
    }

    /** A request with a fresh id. */
    public static ObjectNode message(String method, String params) {
        return object("{jsonrpc: '2.0'}")
                .put("id", IDS.incrementAndGet())
                .put("method", method)
                .set("params", json(params));
    }

    public static ObjectNode callMessage(String tool, String arguments) {
        return callMessage(tool, arguments, null);
    }

    public static ObjectNode callMessage(String tool, String arguments, String meta) {
        String rest = meta == null ? "" : ", _meta: " + meta;
        return message("tools/call", "{name: '%s', arguments: %s%s}".formatted(tool, arguments, rest));
    }

    /** The same session, with one more header on every request. */
    public Host with(String header, String value) {
        return new Host(template.with(header, value), statelessMeta);
    }

    /** The same session, at another address. */
    public Host at(URI url) {
        return new Host(template.at(url), statelessMeta);
    }

    public Host withPlan(String token) {
        return with("Plangate-Plan", token);
    }

    public String session() {
        return template.headers().get("mcp-session-id");
    }

    /** A POST in this session, to be changed further or sent. */
    public Request post(String body) {
        return template.body(body);
    }

    public Request post(JsonNode message) {
        if (!isStateless()) {
            return post(message.toString());
        }
        JsonNode whole = message.deepCopy();
        whole.withObject("/params/_meta").setAll(statelessMeta);
        Request request = post(whole.toString())
                .with("Mcp-Method", message.required("method").stringValue());
        return Stream.of("name", "uri", "taskId")
                .filter(message.path("params")::has)
                .map(member ->
                        request.with("Mcp-Name", message.at("/params/" + member).stringValue()))
                .findFirst()
                .orElse(request);
    }

    public boolean isStateless() {
        return !statelessMeta.isEmpty();
    }

    /** The answer, under whatever HTTP status the revision gives it. */
    public Answer request(String method, String params) {
        return post(message(method, params)).send().answer();
    }

    public Answer send(JsonNode message) {
        Answer answer = post(message).send().expect(200).answer();
        assertThat(answer.message().get("id")).isEqualTo(message.get("id"));
        return answer;
    }

    public Answer call(String tool, String arguments) {
        return send(callMessage(tool, arguments));
    }

    public Exchange startCall(String tool, String arguments) {
        return post(callMessage(tool, arguments)).start();
    }

    public void sendNotification(String method, String params) {
        post(message(method, params).without("id")).send().expect(202);
    }

    public void cancel(JsonNode request) {
        sendNotification("notifications/cancelled", "{requestId: %s}".formatted(request.get("id")));
    }

    public JsonNode tools() {
        return send(message("tools/list", "{}")).result().required("tools");
    }

    /** The servers' tools. The gateway's own must be there too, once each and last. */
    public List<String> toolNames() {
        List<String> names = each(tools(), "/name");
        assertThat(names)
                .endsWith("plangate_propose_plan", "plangate_plan_status")
                .doesNotHaveDuplicates();
        return names.subList(0, names.size() - 2);
    }

    /** Opens the session's GET stream. */
    public Exchange listen() {
        Exchange stream =
                post("").method("GET").with("Accept", "text/event-stream").start();
        stream.soFar().expect(200);
        return stream;
    }

    /** Opens a stream, in the way of its era, for all list changes and for the updates of these resources. */
    public Exchange watch(String... uris) {
        if (!isStateless()) {
            Exchange stream = listen();
            Stream.of(uris).forEach(uri -> request("resources/subscribe", "{uri: '%s'}".formatted(uri)));
            return stream;
        }
        String filter = """
                {notifications: {toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true,
                                 resourceSubscriptions: %s}}""";
        Exchange stream = post(message("subscriptions/listen", filter.formatted(Json.array(List.of(uris)))))
                .start();
        stream.awaitNotifications("notifications/subscriptions/acknowledged");
        return stream;
    }

    public Response end() {
        return post("").method("DELETE").send();
    }
}
