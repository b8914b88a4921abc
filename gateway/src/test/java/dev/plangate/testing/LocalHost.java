package dev.plangate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import dev.plangate.protocol.HeaderValues;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A host at a {@link LocalGateway}'s {@code /mcp}, with sessions or stateless. A request takes the connection that was
 * freed last, so the gateway has finished with that one's answer before it reads the request. For one thread.
 */
public final class LocalHost implements AutoCloseable {
    private static final String WITH_SESSIONS = "2025-11-25";
    private static final String STATELESS = "2026-07-28";
    private static final Pattern LINK = Pattern.compile("/approvals/([\\w-]+)");

    private final LocalGateway gateway;
    private final String key;
    private final String run;
    private final boolean stateless;
    private final Deque<HttpWire> free = new ArrayDeque<>();
    private String endpoint = "/mcp";
    private JsonNode capabilities = Json.object();
    private int connectedTo;
    private int lastId;
    private @Nullable String session;

    /** One request, and what comes back for it. */
    public final class Exchange {
        private final HttpWire wire = connection();
        private final int start = gateway.starts();
        private final int id = ++lastId;
        private final Deque<JsonNode> unread = new ArrayDeque<>();
        private final StringBuilder events = new StringBuilder();
        private HttpWire.@Nullable Head head;
        private boolean ended;

        /** Reads to the end. Gives the JSON-RPC response, which is missing if there was none. */
        public JsonNode response() {
            long deadline = deadline();
            while (!ended) {
                read(deadline);
            }
            return unread.stream()
                    .filter(message -> !message.has("method"))
                    .findFirst()
                    .orElse(MissingNode.getInstance());
        }

        /** The next message of any kind, which is missing at the end. */
        public JsonNode next() {
            long deadline = deadline();
            while (unread.isEmpty() && !ended) {
                read(deadline);
            }
            return unread.isEmpty() ? MissingNode.getInstance() : unread.remove();
        }

        /** Reads until progress links to an approval other than {@code earlier}. Null if the request ends instead. */
        public @Nullable String heldFor(@Nullable String earlier) {
            long deadline = deadline();
            while (true) {
                while (!unread.isEmpty() && unread.peek().has("method")) {
                    Matcher link =
                            LINK.matcher(unread.remove().at("/params/message").asString(""));
                    if (link.find() && !link.group(1).equals(earlier)) {
                        return link.group(1);
                    }
                }
                if (ended) {
                    return null;
                }
                read(deadline);
            }
        }

        /** As its revision does it. Only with sessions does the host learn when the gateway has heard. */
        public void cancel() {
            if (stateless) {
                hangUp();
                return;
            }
            ObjectNode notification = message("notifications/cancelled");
            notification.putObject("params").put("requestId", id);
            assertThat(send("POST", endpoint, headers(), notification).status()).isEqualTo(202);
            assertThat(response()).as("the response to a cancelled request").isEmpty();
        }

        public void hangUp() {
            wire.close();
        }

        private int status() {
            response();
            return head.status();
        }

        private void read(long deadline) {
            assertThat(deadline - System.nanoTime())
                    .as("patience with the gateway")
                    .isPositive();
            if (head == null) {
                head = wire.head();
            }
            String text = head.isChunked() ? wire.chunk() : wire.body(head);
            ended = text.isEmpty() || !head.isChunked();
            if (head.isChunked()) {
                String whole = events.append(text).substring(0, events.lastIndexOf("\n") + 1);
                events.delete(0, whole.length());
                whole.lines()
                        .filter(line -> line.startsWith("data:") && line.contains("{"))
                        .forEach(line -> unread.add(Json.parse(line.substring("data:".length()))));
            } else if (!text.isEmpty()) {
                unread.add(Json.parse(text));
            }
            if (ended
                    && start == gateway.starts()
                    && !"close".equals(head.headers().get("connection"))) {
                free.push(wire);
            } else if (ended) {
                wire.close();
            }
        }

        private static long deadline() {
            return System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(HttpWire.PATIENCE_MILLIS);
        }
    }

    /** Unless it is stateless, {@link #initialize} comes next. */
    public LocalHost(LocalGateway gateway, String key, String run, boolean stateless) {
        this.gateway = gateway;
        this.key = key;
        this.run = run;
        this.stateless = stateless;
    }

    /** Before its first request. */
    public LocalHost at(String path, JsonNode declared) {
        endpoint = path;
        capabilities = declared;
        return this;
    }

    public Exchange request(String method, JsonNode params) {
        return request(method, params, Map.of());
    }

    public Exchange request(String method, JsonNode params, Map<String, String> moreHeaders) {
        Map<String, String> headers = headers();
        headers.putAll(moreHeaders);
        String named = HeaderValues.namedBy(method);
        if (stateless && named != null) {
            headers.put("Mcp-Name", params.path(named).asString());
        }
        return exchange(method, (ObjectNode) params, headers);
    }

    /** A notification, or the response to a server's request. */
    public void post(ObjectNode message) {
        assertThat(send("POST", endpoint, headers(), message.put("jsonrpc", "2.0"))
                        .status())
                .isEqualTo(202);
    }

    public boolean hasHadSession() {
        return session != null;
    }

    public void initialize() {
        session = null;
        ObjectNode params = Json.object().put("protocolVersion", WITH_SESSIONS).set("capabilities", capabilities);
        params.putObject("clientInfo").put("name", "local").put("version", "1");
        Exchange welcome = exchange("initialize", params, headers());
        assertThat(welcome.status()).isEqualTo(200);
        session = welcome.head.headers().get("mcp-session-id");
    }

    /** Gives the HTTP status of a request that changes nothing. */
    public int ping() {
        return exchange(stateless ? "server/discover" : "ping", Json.object(), headers())
                .status();
    }

    public void endSession() {
        assertThat(send("DELETE", endpoint, headers(), null).status()).isBetween(200, 204);
    }

    /** It asks for progress, so that a hold can be seen. */
    public Exchange call(String tool, JsonNode arguments, @Nullable String planToken) {
        ObjectNode params = Json.object().put("name", tool).set("arguments", arguments);
        params.putObject("_meta").put("progressToken", "p" + lastId);
        Map<String, String> headers = headers();
        if (stateless) {
            headers.put("Mcp-Name", tool);
        }
        if (planToken != null) {
            headers.put("Plangate-Plan", planToken);
        }
        return exchange("tools/call", params, headers);
    }

    /** Proposes a plan as an orchestrator does, and gives the answer's body. */
    public JsonNode submit(JsonNode plan) {
        return send("POST", "/plans", headers(), plan).response();
    }

    @Override
    public void close() {
        free.forEach(HttpWire::close);
        free.clear();
    }

    private Exchange exchange(String method, ObjectNode params, Map<String, String> headers) {
        if (stateless) {
            headers.put("Mcp-Method", method);
            params.withObject("_meta")
                    .put("io.modelcontextprotocol/protocolVersion", STATELESS)
                    .set("io.modelcontextprotocol/clientCapabilities", capabilities);
        }
        return send(
                "POST", endpoint, headers, message(method).put("id", lastId + 1).set("params", params));
    }

    private Exchange send(String method, String path, Map<String, String> headers, @Nullable JsonNode body) {
        Exchange exchange = new Exchange();
        exchange.wire.request(method, path, headers, body == null ? "" : Json.text(body));
        return exchange;
    }

    private static ObjectNode message(String method) {
        return Json.object().put("jsonrpc", "2.0").put("method", method);
    }

    private Map<String, String> headers() {
        Map<String, String> headers = new HashMap<>();
        headers.put("Authorization", "Bearer " + key);
        headers.put("Accept", "application/json, text/event-stream");
        headers.put("Plangate-Run", run);
        headers.put("Mcp-Protocol-Version", stateless ? STATELESS : WITH_SESSIONS);
        if (session != null) {
            headers.put("Mcp-Session-Id", session);
        }
        return headers;
    }

    private HttpWire connection() {
        if (connectedTo != gateway.starts()) {
            close();
            connectedTo = gateway.starts();
        }
        return free.isEmpty() ? gateway.connect() : free.pop();
    }
}
