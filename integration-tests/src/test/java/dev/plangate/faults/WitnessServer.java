package dev.plangate.faults;

import static dev.plangate.it.Literals.object;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.plangate.document.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An MCP server that notes each call as it arrives. It runs in the suite's own process, which no fault touches. */
final class WitnessServer implements AutoCloseable {
    private static final String SCHEMA =
            "{type: 'object', properties: {path: {type: 'string'}, content: {type: 'string'}}, required: ['path']}";

    private final HttpServer http;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Queue<Call> seen = new ConcurrentLinkedQueue<>();
    private final Consumer<Call> onReceipt;
    private volatile Consumer<Call> beforeAnswer = call -> {};

    WitnessServer(Consumer<Call> onReceipt) {
        this.onReceipt = onReceipt;
        try {
            http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1024);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        http.createContext("/mcp", this::handle);
        http.setExecutor(threads);
        http.start();
    }

    int port() {
        return http.getAddress().getPort();
    }

    List<Call> seen() {
        return List.copyOf(seen);
    }

    /** Runs on each call's own thread once it is noted. It may block; if it throws, the connection closes. */
    void beforeAnswer(Consumer<Call> action) {
        beforeAnswer = action;
    }

    @Override
    public void close() {
        http.stop(0);
        threads.shutdownNow();
    }

    private void handle(HttpExchange exchange) throws IOException {
        if (!exchange.getRequestMethod().equals("POST")) {
            exchange.sendResponseHeaders(405, -1);
            return;
        }
        JsonNode request = Json.parse(exchange.getRequestBody().readAllBytes());
        if (!request.has("id")) {
            exchange.sendResponseHeaders(202, -1);
            return;
        }
        ObjectNode response = Json.object().put("jsonrpc", "2.0").set("id", request.get("id"));
        byte[] body = Json.bytes(response.set("result", result(request)));
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(200, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }

    private JsonNode result(JsonNode request) {
        return switch (request.path("method").asString("")) {
            case "initialize" -> object("""
                        {protocolVersion: '2025-11-25', capabilities: {tools: {}},
                         serverInfo: {name: 'witness', version: '1'}}""");
            case "tools/list" -> tools();
            case "tools/call" ->
                called(Call.at(request.at("/params/arguments/path").stringValue()));
            default -> Json.object();
        };
    }

    private static JsonNode tools() {
        ObjectNode result = Json.object();
        Arrays.stream(Call.Kind.values())
                .map(Call.Kind::tool)
                .distinct()
                .forEach(name -> result.withArrayProperty("tools")
                        .addObject()
                        .put("name", name)
                        .put("description", "Works on one file.")
                        .set("inputSchema", object(SCHEMA)));
        return result;
    }

    private JsonNode called(Call call) {
        seen.add(call);
        onReceipt.accept(call);
        beforeAnswer.accept(call);
        ObjectNode result = Json.object();
        result.putArray("content").addObject().put("type", "text").put("text", call.result());
        return result;
    }
}
