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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An MCP server that notes each call as it arrives. It runs in the suite's own process, which no fault touches. */
final class WitnessServer implements AutoCloseable {
    private static final String SCHEMA =
            "{type: 'object', properties: {path: {type: 'string'}, content: {type: 'string'}}, required: ['path']}";
    private static final Pattern SIZE = Pattern.compile("Answer with (\\d+) bytes( of words)?");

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

    /** As a call's content, it makes the answer exactly this large, with one long word or with words that all differ. */
    static String askFor(int bytes, boolean words) {
        return "Answer with " + bytes + (words ? " bytes of words" : " bytes");
    }

    /** For a request that came by another way than its own listener. */
    byte[] answer(JsonNode request) {
        JsonNode result = result(request);
        ObjectNode response = Json.object().put("jsonrpc", "2.0").set("id", request.get("id"));
        response.set("result", result);
        Matcher size = SIZE.matcher(request.at("/params/arguments/content").asString(""));
        if (size.matches()) {
            ObjectNode padded = result.withObject("/structuredContent").put("padding", "");
            int missing = Integer.parseInt(size.group(1)) - Json.bytes(response).length;
            padded.put("padding", padding(request.get("id").asString(), missing, size.group(2) != null));
        }
        return Json.bytes(response);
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
        byte[] body = answer(request);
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

    private static String padding(String id, int bytes, boolean words) {
        StringBuilder text = new StringBuilder(bytes + 32).append(id);
        for (long word = 0; words && text.length() < bytes; word++) {
            text.append(" /data/").append(id).append('/').append(word);
        }
        return text.append("x".repeat(Math.max(0, bytes - text.length()))).substring(0, bytes);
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
