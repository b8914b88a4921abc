package dev.plangate.credential;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.plangate.document.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An MCP server's challenge and its authorization server on one loopback port, for the faults and races that a real
 * provider cannot be made to show. Like a strict one, it ends a grant whose refresh token is used twice.
 */
final class ScriptedIssuer implements AutoCloseable {
    record Seen(String path, Map<String, String> form, String authorization, String body) {}

    final List<Seen> requests = new CopyOnWriteArrayList<>();
    final ObjectNode resource;
    final ObjectNode metadata;
    final String url;
    volatile String challenge;
    volatile int tokenStatus = 200;
    volatile String tokenError = "temporarily_unavailable";
    volatile boolean givesRefreshTokens = true;
    volatile boolean registersScopes = true;
    volatile CompletableFuture<?> tokenGate = CompletableFuture.completedFuture(true);

    private final HttpServer http;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<String> liveRefreshTokens = ConcurrentHashMap.newKeySet();
    private final AtomicInteger issued = new AtomicInteger();

    ScriptedIssuer() throws IOException {
        http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        url = "http://127.0.0.1:" + http.getAddress().getPort();
        challenge = "Bearer resource_metadata=\"" + url + "/described\"";
        resource = Json.object()
                .put("resource", url + "/mcp")
                .set("authorization_servers", Json.array(List.of(url)))
                .set("scopes_supported", Json.array(List.of("read")));
        metadata =
                Json.object().put("issuer", url).set("code_challenge_methods_supported", Json.array(List.of("S256")));
        Stream.of("authorization", "token", "registration", "revocation")
                .forEach(name -> metadata.put(name + "_endpoint", url + "/" + name));
        http.createContext("/", this::serve);
        http.setExecutor(threads);
        http.start();
    }

    static Map<String, String> parameters(String encoded) {
        return Arrays.stream(encoded.split("&"))
                .map(pair -> pair.split("=", 2))
                .filter(pair -> pair.length == 2)
                .collect(Collectors.toMap(pair -> pair[0], pair -> URLDecoder.decode(pair[1], UTF_8)));
    }

    List<Seen> at(String path) {
        return requests.stream().filter(seen -> seen.path().equals(path)).toList();
    }

    List<Seen> grants(String type) {
        return at("/token").stream()
                .filter(seen -> type.equals(seen.form().get("grant_type")))
                .toList();
    }

    void endAllGrants() {
        liveRefreshTokens.clear();
    }

    @Override
    public void close() {
        tokenGate.cancel(false);
        http.stop(0);
        threads.shutdownNow();
    }

    private void serve(HttpExchange exchange) throws IOException {
        String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        String authorization = Objects.toString(exchange.getRequestHeaders().getFirst("authorization"), "");
        Seen seen = new Seen(exchange.getRequestURI().getPath(), parameters(body), authorization, body);
        requests.add(seen);
        switch (seen.path()) {
            case "/mcp" -> {
                exchange.getResponseHeaders().set("www-authenticate", challenge);
                answer(exchange, 401, Json.object());
            }
            case "/described", "/.well-known/oauth-protected-resource" -> answer(exchange, 200, resource);
            case "/.well-known/oauth-authorization-server" -> answer(exchange, 200, metadata);
            case "/registration" -> register(exchange, Json.parse(body));
            case "/revocation" -> answer(exchange, 200, Json.object());
            case "/token" -> token(exchange, seen.form());
            default -> answer(exchange, 404, Json.object());
        }
    }

    private void register(HttpExchange exchange, JsonNode client) throws IOException {
        if (client.has("scope") && !registersScopes) {
            answer(exchange, 400, Json.object().put("error", "invalid_client_metadata"));
        } else {
            String id = "client-" + at("/registration").size();
            answer(exchange, 201, Json.object().put("client_id", id).put("client_secret", "registered-secret"));
        }
    }

    private void token(HttpExchange exchange, Map<String, String> form) throws IOException {
        tokenGate.join();
        if (tokenStatus != 200) {
            answer(
                    exchange,
                    tokenStatus,
                    Json.object().put("error", tokenError).put("error_description", form.toString()));
        } else if (form.containsKey("refresh_token") && !liveRefreshTokens.remove(form.get("refresh_token"))) {
            endAllGrants();
            answer(exchange, 400, Json.object().put("error", "invalid_grant"));
        } else {
            int number = issued.incrementAndGet();
            ObjectNode tokens =
                    Json.object().put("access_token", "access-" + number).put("expires_in", 600);
            if (givesRefreshTokens) {
                liveRefreshTokens.add("refresh-" + number);
                tokens.put("refresh_token", "refresh-" + number);
            }
            answer(exchange, 200, tokens);
        }
    }

    private static void answer(HttpExchange exchange, int status, JsonNode json) throws IOException {
        byte[] body = Json.bytes(json);
        exchange.sendResponseHeaders(status, body.length);
        try (exchange) {
            exchange.getResponseBody().write(body);
        }
    }
}
