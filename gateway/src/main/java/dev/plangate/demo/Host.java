package dev.plangate.demo;

import dev.plangate.document.Json;
import dev.plangate.protocol.Mcp;
import io.modelcontextprotocol.client.McpAsyncClient;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The agent's host: one session of the MCP Java SDK's Streamable HTTP client, opened by its first request. */
final class Host implements AutoCloseable {
    /** The story keeps to a run of its own, so that a visitor's host starts with no plan and an empty ledger. */
    private static final String RUN = "story";

    private static final Duration GOODBYE = Duration.ofSeconds(2);

    private final JacksonMcpJsonMapper mapper = new JacksonMcpJsonMapper(Json.MAPPER);
    private final McpAsyncClient client;

    Host(URI endpoint, String key) {
        client = McpClient.async(HttpClientStreamableHttpTransport.builder("http://" + endpoint.getAuthority())
                        .endpoint(endpoint.getPath())
                        .jsonMapper(mapper)
                        .requestBuilder(HttpRequest.newBuilder()
                                .header("Authorization", "Bearer " + key)
                                .header(Mcp.RUN_HEADER, RUN))
                        .build())
                .build();
    }

    /** The server's tools, without the gateway's own. */
    CompletableFuture<List<String>> toolNames() {
        return client.listTools()
                .map(listing -> listing.tools().stream()
                        .map(Tool::name)
                        .filter(name -> !name.startsWith("plangate_"))
                        .toList())
                .toFuture();
    }

    CompletableFuture<Outcome> call(ToolUse use) {
        CallToolRequest.Builder request =
                CallToolRequest.builder(use.tool()).arguments(mapper, Json.text(use.arguments()));
        return client.callTool(request.build())
                .map(result -> Outcome.of(Json.MAPPER.valueToTree(result)))
                .toFuture();
    }

    @Override
    public void close() {
        client.closeGracefully().timeout(GOODBYE).onErrorComplete().block();
    }
}
