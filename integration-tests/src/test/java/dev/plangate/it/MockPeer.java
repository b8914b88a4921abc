package dev.plangate.it;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.containing;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;
import static dev.plangate.it.Literals.json;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.extension.ResponseDefinitionTransformerV2;
import com.github.tomakehurst.wiremock.http.ResponseDefinition;
import com.github.tomakehurst.wiremock.stubbing.ServeEvent;
import dev.plangate.document.Json;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** WireMock on loopback, playing an MCP server or an OPA server. In a response's body, {@link #ID} is the request's. */
public final class MockPeer implements AutoCloseable {
    public static final String ID = "$ID";

    private final List<String> bodies = new CopyOnWriteArrayList<>();
    private final WireMockServer wireMock;

    /** @param onArrival sees each request's body before it is answered */
    public MockPeer(Consumer<String> onArrival) {
        this(0, onArrival);
    }

    public MockPeer(int port) {
        this(port, body -> {});
    }

    private MockPeer(int port, Consumer<String> onArrival) {
        wireMock = new WireMockServer(options()
                .bindAddress("127.0.0.1")
                .port(port)
                .templatingEnabled(false)
                .extensions(new Echo(onArrival.andThen(bodies::add))));
        wireMock.start();
    }

    public MockPeer() {
        this(body -> {});
    }

    /** A JSON-RPC response whose result is in {@link Literals}' JSON. */
    public static String result(String result) {
        return "{\"jsonrpc\":\"2.0\",\"id\":" + ID + ",\"result\":" + json(result) + "}";
    }

    /** Plays an honest MCP server with the one tool {@code work}, at any path. */
    public MockPeer speakMcp() {
        on("", aResponse().withStatus(202));
        on("\"initialize\"", okJson(result("{protocolVersion: '2025-11-25', capabilities: {tools: {}}}")));
        on("tools/list", okJson(result("{tools: [{name: 'work', inputSchema: {type: 'object'}}]}")));
        on("tools/call", okJson(result("{content: [{type: 'text', text: 'done'}]}")));
        return this;
    }

    /** Answers the POSTs that hold this text. The newest rule wins. */
    public void on(String text, ResponseDefinitionBuilder response) {
        wireMock.stubFor(
                post(WireMock.anyUrl()).withRequestBody(containing(text)).willReturn(response));
    }

    public String url(String path) {
        return "http://127.0.0.1:" + wireMock.port() + path;
    }

    /** The bodies of the requests, of any method and path, that hold this text. */
    public List<String> received(String text) {
        return bodies.stream().filter(body -> body.contains(text)).toList();
    }

    @Override
    public void close() {
        wireMock.stop();
    }

    private record Echo(Consumer<String> onArrival) implements ResponseDefinitionTransformerV2 {
        @Override
        public ResponseDefinition transform(ServeEvent event) {
            String request = event.getRequest().getBodyAsString();
            ResponseDefinition response = event.getResponseDefinition();
            onArrival.accept(request);
            if (response.getBody() == null || !response.getBody().contains(ID)) {
                return response;
            }
            String id = Json.parse(request).path("id").toString();
            return ResponseDefinitionBuilder.like(response)
                    .withBody(response.getBody().replace(ID, id))
                    .build();
        }

        @Override
        public String getName() {
            return "echo";
        }
    }
}
