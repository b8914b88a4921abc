package dev.plangate.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.plangate.app.Gateway;
import dev.plangate.config.ConfigurationReader;
import dev.plangate.document.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What MCP asks of the gateway when a server of either era says something that the host's terms do not allow. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SpecifiedRelayTest {
    private static final String KEY = "key-of-the-agent-0123456789abcdef";
    private static final String STATELESS_META = "'_meta': {'io.modelcontextprotocol/protocolVersion': '2026-07-28',"
            + " 'io.modelcontextprotocol/clientCapabilities': {}}";
    private static final String DONE = "'result': {'content': []}";
    private static final String TOOLS = """
            'result': {'tools': [
              {'name': 'echo', 'inputSchema': {'type': 'object'}, 'outputSchema': {'type': 'object'}},
              {'name': 'loose', 'inputSchema': {}, 'outputSchema': {'type': 'array'}}]}""";
    private static final Duration RETRY = Duration.ofMillis(400);

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final List<String> userAgents = new CopyOnWriteArrayList<>();
    private final List<Long> resumedAt = new CopyOnWriteArrayList<>();
    private HttpServer server;
    private Gateway gateway;

    /** The streams that answer the next calls and resumptions. {@code ID} is the call's id, and {@code TOKEN} its token. */
    private final List<String> script = new CopyOnWriteArrayList<>();

    private volatile String callId = "";
    private volatile String token = "";

    @BeforeAll
    void start(@TempDir Path folder) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::serve);
        server.start();
        String settings = "url: 'http://127.0.0.1:" + server.getAddress().getPort()
                + "/mcp', attach: first_use, tools: {'*': {consequence: read}}";
        String yaml = """
                listen: {mcp: '127.0.0.1:0', console: '127.0.0.1:0', ops: '127.0.0.1:0'}
                agents: {agent: {key: %s}}
                servers:
                  old: {%s, protocol: sessions}
                  new: {%s, protocol: stateless}
                policy:
                  plans: optional
                  grants:
                    - {to: ['*'], tools: ['old/*'], server_requests: []}
                    - {to: ['*'], tools: ['new/*'], resources: ['new/*'], server_requests: [elicitation, sampling]}
                """.formatted(KEY, settings, settings);
        Path file = Files.writeString(folder.resolve("plangate.yaml"), yaml);
        gateway = Gateway.start(new ConfigurationReader(Map.of()).read(file), Map.of(), Clock.systemUTC());
    }

    @AfterAll
    void stop() {
        gateway.close();
        server.stop(0);
    }

    @Test
    void oneLooseSchemaCannotSpoilTheListForAStrictHost() {
        JsonNode tools = last(post(session(), "'method': 'tools/list'")).at("/result/tools");
        JsonNode stateless = last(stateless("tools/list", null, "")).at("/result/tools");

        assertThat(tools)
                .allMatch(tool -> tool.at("/inputSchema/type").asString("").equals("object"));
        assertThat(named(tools, "new__loose").has("outputSchema")).isFalse();
        assertThat(named(tools, "new__echo").has("outputSchema")).isTrue();
        assertThat(named(stateless, "new__loose").has("outputSchema")).isTrue();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {"[1.0] | {'result': [1.0]}", "{'a': 1} | {'a': 1}"})
    void structuredContentIsAnObjectInASession(String sent, String got) {
        answerWith(reply("'result': {'content': [], 'structuredContent': " + sent + "}"));

        assertThat(last(call(session(), "new__loose", "")).at("/result/structuredContent"))
                .isEqualTo(json(got));
    }

    @Test
    void aResultOfAnUnknownTypeDoesNotPassAsComplete() {
        answerWith(reply("'result': {'resultType': 'deferred'}"), reply("'result': {'resultType': 'complete'}"));
        String session = session();

        assertThat(last(call(session, "new__echo", "")).toString()).contains("result_withheld", "deferred");
        assertThat(last(call(session, "new__echo", "")).path("result")).isEqualTo(Json.object());
    }

    @ParameterizedTest
    @ValueSource(strings = {"-32042", "-32042.0", "-3.2042e4", "'-32042'"})
    void aLinkNeedsItsGrantHoweverTheCodeIsSpelt(String code) {
        String rest = ", 'message': 'Open https://example.com/in'}";
        answerWith(reply("'error': {'code': " + code + rest), reply("'error': {'code': -32043" + rest));
        String session = session();

        assertThat(last(call(session, "old__echo", "")).toString())
                .contains("result_withheld")
                .doesNotContain("example.com");
        assertThat(last(call(session, "old__echo", "")).at("/error/code").intValue())
                .isEqualTo(-32043);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            elicitation/create     | 'mode': 'url'  | 'elicitation': {}           | 'elicitation': {'url': {}}
            elicitation/create     | 'message': 'm' | 'elicitation': {'url': {}}  | 'elicitation': {}
            sampling/createMessage | 'tools': []    | 'sampling': {}              | 'sampling': {'tools': {}}
            """)
    void aHostIsAskedOnlyInWaysThatItDeclared(String method, String params, String lacking, String having) {
        String asks = reply("'result': {'resultType': 'input_required', 'inputRequests': {'q': {'method': '" + method
                + "', 'params': {" + params + "}}}}");
        answerWith(asks, asks);

        assertThat(callDeclaring(lacking).toString()).contains("has not declared");
        assertThat(callDeclaring(having).at("/result/inputRequests/q/method").asString(""))
                .isEqualTo(method);
    }

    @Test
    void progressNeverGoesBackInRoundsThatTheGatewayMakes() {
        answerWith(
                progress(5) + reply("'result': {'resultType': 'input_required', 'requestState': 's'}"),
                progress(1) + progress(6) + reply(DONE));

        assertThat(call(session(), "new__echo", ", '_meta': {'progressToken': 'p'}"))
                .filteredOn(message -> message.has("method"))
                .extracting(message -> message.at("/params/progress").intValue())
                .containsExactly(5, 6);
    }

    @Test
    void aTasksProgressGoesOnAfterItsCallIsAnswered() {
        String session = session();
        answerWith(
                reply("'result': {'task': {'taskId': 't', 'status': 'working'}}"),
                progress(7) + reply("'result': {'taskId': 't', 'status': 'working'}"));
        call(session, "old__echo", ", 'task': {}, '_meta': {'progressToken': 'p'}");

        try (Stream<String> heard = client.sendAsync(
                        request().header("mcp-session-id", session).build(), HttpResponse.BodyHandlers.ofLines())
                .join()
                .body()) {
            post(session, "'method': 'tasks/get', 'params': {'taskId': 'old__t'}");
            String event =
                    heard.filter(line -> line.contains("progress")).findFirst().orElseThrow();

            assertThat(Json.parse(event.substring("data:".length())).path("params"))
                    .isEqualTo(json("{'progressToken': 'p', 'progress': 7}"));
        }
    }

    @Test
    void aStreamsRetryHoldsForEveryResumption() {
        answerWith("id: 1\nretry: " + RETRY.toMillis() + "\ndata:\n\n", "id: 2\ndata:\n\n", reply(DONE));

        assertThat(last(call(session(), "old__echo", "")).path("result")).isEqualTo(json("{'content': []}"));
        assertThat(Duration.ofNanos(resumedAt.get(1) - resumedAt.get(0))).isGreaterThanOrEqualTo(RETRY);
        assertThat(userAgents).containsOnly("plangate");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tools/list", "resources/list", "tasks/list"})
    void noCursorWasEverGivenSoNoneIsValid(String method) {
        String session = session();
        String list = "'method': '" + method + "', 'params': {'cursor': ";

        assertThat(last(post(session, list + "'made-up'}")).at("/error/code").asInt(0))
                .isEqualTo(-32602);
        assertThat(last(post(session, list + "null}")).has("result")).isTrue();
        assertThat(last(post(session, list + "''}")).has("result")).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"-5, 0", "5, 5"})
    void aLifetimeIsNeverNegative(int sent, int got) {
        answerWith(reply("'result': {'contents': [], 'ttlMs': " + sent + "}"));

        assertThat(last(stateless("resources/read", "a:b", "'uri': 'a:b',")).at("/result/ttlMs"))
                .hasToString(Integer.toString(got));
    }

    private void answerWith(String... streams) {
        script.clear();
        script.addAll(List.of(streams));
    }

    private static String reply(String member) {
        return "data: {'jsonrpc': '2.0', 'id': ID, " + member.replace('\n', ' ') + "}\n\n";
    }

    private static String progress(int amount) {
        return "data: {'jsonrpc': '2.0', 'method': 'notifications/progress', 'params': {'progressToken': TOKEN,"
                + " 'progress': " + amount + "}}\n\n";
    }

    private void serve(HttpExchange exchange) throws IOException {
        JsonNode message = Json.parse(exchange.getRequestBody().readAllBytes());
        boolean resumes = exchange.getRequestHeaders().containsKey("last-event-id");
        userAgents.add(String.valueOf(exchange.getRequestHeaders().getFirst("user-agent")));
        if (!resumes && !message.has("id")) {
            exchange.sendResponseHeaders(message.has("method") ? 202 : 405, -1);
            exchange.close();
            return;
        }
        if (resumes) {
            resumedAt.add(System.nanoTime());
        }
        String method = message.path("method").asString("");
        if (method.equals("tools/call")) {
            callId = message.path("id").toString();
            token = message.at("/params/_meta/progressToken").toString();
        }
        String stream = switch (method) {
            case "initialize", "server/discover" -> reply("""
                    'result': {'protocolVersion': '2025-11-25', 'supportedVersions': ['2026-07-28'],
                    'capabilities': {'tools': {}, 'resources': {}}}""");
            case "tools/list" -> reply(TOOLS);
            case "resources/list" -> reply("'result': {'resources': []}");
            case "tasks/list" -> reply("'result': {'tasks': []}");
            default -> script.remove(0);
        };
        byte[] bytes = stream.replace(
                        "ID", resumes ? callId : message.path("id").toString())
                .replace("TOKEN", token)
                .replace('\'', '"')
                .getBytes(UTF_8);
        exchange.getResponseHeaders().set("content-type", "text/event-stream");
        exchange.sendResponseHeaders(200, bytes.length);
        try (OutputStream out = exchange.getResponseBody()) {
            out.write(bytes);
        }
    }

    private String session() {
        String initialize = "'method': 'initialize', 'params': {'protocolVersion': '2025-11-25', 'capabilities': {}}";
        return send(request(), initialize)
                .headers()
                .firstValue("mcp-session-id")
                .orElseThrow();
    }

    private List<JsonNode> call(String session, String tool, String more) {
        return post(session, "'method': 'tools/call', 'params': {'name': '" + tool + "'" + more + "}");
    }

    private List<JsonNode> post(String session, String members) {
        return messagesIn(send(request().header("mcp-session-id", session), members));
    }

    private JsonNode callDeclaring(String capability) {
        return last(stateless("tools/call", "new__echo", "'name': 'new__echo',", capability));
    }

    private List<JsonNode> stateless(String method, String name, String params) {
        return stateless(method, name, params, "");
    }

    private List<JsonNode> stateless(String method, String name, String params, String capability) {
        HttpRequest.Builder request =
                request().header("mcp-protocol-version", "2026-07-28").header("mcp-method", method);
        return messagesIn(send(
                name == null ? request : request.header("mcp-name", name),
                "'method': '" + method + "', 'params': {" + params
                        + STATELESS_META.replace("{}", "{" + capability + "}") + "}"));
    }

    private HttpRequest.Builder request() {
        return HttpRequest.newBuilder(URI.create(gateway.mcpUrl()).resolve("/mcp"))
                .header("authorization", "Bearer " + KEY)
                .header("content-type", "application/json")
                .header("accept", "application/json, text/event-stream");
    }

    private HttpResponse<String> send(HttpRequest.Builder request, String members) {
        String body = Json.text(json("{'jsonrpc': '2.0', 'id': 1, " + members + "}"));
        return client.sendAsync(
                        request.POST(HttpRequest.BodyPublishers.ofString(body)).build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
    }

    private static List<JsonNode> messagesIn(HttpResponse<String> response) {
        return response.body()
                .lines()
                .filter(line -> line.contains("{"))
                .map(line -> Json.parse(line.substring(line.indexOf('{'))))
                .toList();
    }

    private static JsonNode last(List<JsonNode> messages) {
        return messages.get(messages.size() - 1);
    }

    private static JsonNode named(JsonNode tools, String name) {
        return tools.valueStream()
                .filter(tool -> tool.path("name").asString().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static JsonNode json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }
}
