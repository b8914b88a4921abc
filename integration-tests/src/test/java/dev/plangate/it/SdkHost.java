package dev.plangate.it;

import static dev.plangate.it.Literals.each;

import dev.plangate.document.Json;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A host built on an unmodified MCP SDK. */
interface SdkHost extends AutoCloseable {
    List<String> toolNames();

    Answer call(String tool, Map<String, Object> arguments, Map<String, Object> meta);

    @Override
    void close();

    final class OnJava implements SdkHost {
        private final McpSyncClient client;

        OnJava(URI url, String key) {
            client = McpClient.sync(HttpClientStreamableHttpTransport.builder("http://" + url.getAuthority())
                            .endpoint(url.getPath())
                            .requestBuilder(HttpRequest.newBuilder().header("Authorization", "Bearer " + key))
                            .build())
                    .initializationTimeout(Patience.LIMIT)
                    .requestTimeout(Patience.LIMIT)
                    .build();
            client.initialize();
        }

        @Override
        public List<String> toolNames() {
            return client.listTools().tools().stream().map(McpSchema.Tool::name).toList();
        }

        @Override
        public Answer call(String tool, Map<String, Object> arguments, Map<String, Object> meta) {
            try {
                return answer("result", client.callTool(new McpSchema.CallToolRequest(tool, arguments, meta)));
            } catch (McpError e) {
                return answer("error", e.getJsonRpcError());
            }
        }

        @Override
        public void close() {
            client.closeGracefully();
        }

        private static Answer answer(String member, Object value) {
            return new Answer(Json.MAPPER.valueToTree(Map.of(member, value)));
        }
    }

    final class OnTypeScript implements SdkHost {
        private final Program program;
        private int answered;

        OnTypeScript(Stage stage, URI url, String key) {
            program = stage.program("node", Disk.NODE.resolve("sdk-host.js").toString(), url.toString(), key);
        }

        @Override
        public List<String> toolNames() {
            return each(ask("listTools", Map.of()).required("result").required("tools"), "/name");
        }

        @Override
        public Answer call(String tool, Map<String, Object> arguments, Map<String, Object> meta) {
            return new Answer(ask("callTool", Map.of("name", tool, "arguments", arguments, "_meta", meta)));
        }

        @Override
        public void close() {
            program.close();
        }

        private JsonNode ask(String method, Map<String, Object> params) {
            program.type(Json.MAPPER.writeValueAsString(Map.of("method", method, "params", params)));
            return Json.parse(program.awaitLine(answered++));
        }
    }
}
