package dev.plangate.testing;

import dev.plangate.document.Json;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An MCP server on loopback. It gives fixed results for some methods, and does with each other request what it was told to. */
public final class ScriptedServer implements AutoCloseable {
    private static final JsonNode DONE = Json.parse("{\"content\": [{\"type\": \"text\", \"text\": \"Done.\"}]}");

    private final PostListener listener;
    private final JsonNode resultsByMethod;
    private final Queue<Consumer<Turn>> script = new ConcurrentLinkedQueue<>();
    private final Queue<JsonNode> requests = new ConcurrentLinkedQueue<>();
    private volatile BlockingQueue<JsonNode> others = new LinkedBlockingQueue<>();

    private final AtomicReference<Pause> nextHandshake = new AtomicReference<>();

    /** The server completes {@code reached}, and goes on once the test completes {@code over}. */
    public record Pause(CompletableFuture<Void> reached, CompletableFuture<Void> over) {}

    /** One request, and the way back. */
    public static final class Turn {
        private final HttpWire wire;
        private final JsonNode id;
        private boolean streaming;

        private Turn(HttpWire wire, JsonNode id) {
            this.wire = wire;
            this.id = id;
        }

        /** Sends a notification or a request ahead of the response. */
        public void say(ObjectNode message) {
            if (!streaming) {
                wire.write("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n");
                streaming = true;
            }
            wire.write("data: " + Json.text(message.put("jsonrpc", "2.0")) + "\n\n");
        }

        /** Responds with a {@code result} or an {@code error}. */
        public void end(String member, JsonNode value) {
            ObjectNode response =
                    Json.object().put("jsonrpc", "2.0").set("id", id).set(member, value);
            if (streaming) {
                say(response);
                hangUp();
            } else {
                wire.send("HTTP/1.1 200 OK", Json.text(response));
            }
        }

        public void hangUp() {
            wire.close();
        }
    }

    public ScriptedServer(JsonNode resultsByMethod) throws IOException {
        this.resultsByMethod = resultsByMethod;
        listener = new PostListener(this::take);
    }

    public String url() {
        return listener.url();
    }

    /** For one request to come. With nothing left to do, a request gets a plain result. */
    public void then(Consumer<Turn> step) {
        script.add(step);
    }

    /** Keeps the next {@code initialize} waiting, and with it the request that needs that session. */
    public Pause pauseHandshake() {
        Pause pause = new Pause(new CompletableFuture<>(), new CompletableFuture<>());
        nextHandshake.set(pause);
        return pause;
    }

    /** How many it has ever accepted. */
    public int connections() {
        return listener.connections();
    }

    /** The requests that had no fixed result, oldest first, each with its {@code headers}. */
    public List<JsonNode> requests() {
        return List.copyOf(requests);
    }

    /** Waits for a notification of this method, or with {@code ""} for a response. */
    public JsonNode await(String method) {
        BlockingQueue<JsonNode> ofThisTest = others;
        try {
            while (true) {
                JsonNode message = ofThisTest.poll(HttpWire.PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
                if (message == null) {
                    throw new TimeoutException("the server was sent no " + method);
                }
                if (message.path("method").asString("").equals(method)) {
                    return message;
                }
            }
        } catch (InterruptedException | TimeoutException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Waits for what a step of a script completes. */
    public static <T> T await(CompletableFuture<T> fromStep) {
        return fromStep.orTimeout(HttpWire.PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
                .join();
    }

    public void forget() {
        nextHandshake.set(null);
        script.clear();
        requests.clear();
        others = new LinkedBlockingQueue<>();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void take(HttpWire wire, Map<String, String> headers, ObjectNode message) {
        if (!message.has("id") || !message.has("method")) {
            others.add(message);
            wire.send("HTTP/1.1 202 Accepted", "");
            return;
        }
        Turn turn = new Turn(wire, message.get("id"));
        Pause pause = message.get("method").asString().equals("initialize") ? nextHandshake.getAndSet(null) : null;
        if (pause != null) {
            pause.reached().complete(null);
            await(pause.over());
        }
        JsonNode fixed = resultsByMethod.get(message.get("method").asString());
        if (fixed != null) {
            turn.end("result", fixed);
            return;
        }
        headers.forEach((name, value) -> message.withObject("headers").put(name.toLowerCase(Locale.ROOT), value));
        requests.add(message);
        Consumer<Turn> step = script.poll();
        if (step == null) {
            turn.end("result", DONE);
        } else {
            step.accept(turn);
        }
    }
}
