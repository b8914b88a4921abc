package dev.plangate.it;

import static dev.plangate.it.Literals.object;

import dev.plangate.document.Json;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Takes steps with the MCP Java SDK, in one session. */
@SuppressWarnings("deprecation") // 2026-07-28 deprecates roots, sampling and logging, which hosts still use.
final class JavaSdkHost implements AutoCloseable {
    private final List<JsonNode> heard = new CopyOnWriteArrayList<>();
    private final McpSyncClient client;

    JavaSdkHost(Target target, Path root) {
        client = McpClient.sync(transport(target))
                .requestTimeout(Patience.LIMIT)
                .initializationTimeout(Patience.LIMIT)
                .capabilities(McpSchema.ClientCapabilities.builder()
                        .roots(true)
                        .sampling()
                        .elicitation(true, true)
                        .build())
                .roots(root(root))
                .sampling(request -> {
                    hear("sampling/createMessage", request);
                    return as(
                            object("{role: 'assistant', model: 'none', content: {type: 'text', text: 'Sampled.'}}"),
                            McpSchema.CreateMessageResult.class);
                })
                .elicitation(form -> accept(form.message(), form.requestedSchema(), Map.of("content", RealHost.FORM)))
                .urlElicitation(link -> accept(link.message(), List.of(link.url(), link.elicitationId()), Map.of()))
                .loggingConsumer(message -> hear("notifications/message", message))
                .progressConsumer(progress -> hear("notifications/progress", progress))
                .resourcesUpdateConsumer(contents -> hear("notifications/resources/updated", contents))
                .build();
        client.initialize();
    }

    /** See {@link RealHost#take}. */
    JsonNode take(Step step) {
        heard.clear();
        ObjectNode outcome = Json.object();
        try {
            outcome.set("result", Json.MAPPER.valueToTree(send(step.method(), step.params())));
        } catch (McpError e) {
            outcome.set("error", Json.MAPPER.valueToTree(e.getJsonRpcError()));
        }
        outcome.putArray("heard").addAll(step.times() == 0 ? List.of() : awaitHearing(step));
        return outcome;
    }

    /** Adds a root, and tells the server that they have changed. */
    void addRoot(Path folder) {
        client.addRoot(root(folder));
    }

    @Override
    public void close() {
        client.closeGracefully();
    }

    private Object send(String method, JsonNode params) {
        return switch (method) {
            case "tools/list" -> client.listTools();
            case "tools/call" -> client.callTool(as(params, McpSchema.CallToolRequest.class));
            case "resources/list" -> client.listResources();
            case "resources/templates/list" -> client.listResourceTemplates();
            case "resources/read" -> client.readResource(as(params, McpSchema.ReadResourceRequest.class));
            case "prompts/list" -> client.listPrompts();
            case "prompts/get" -> client.getPrompt(as(params, McpSchema.GetPromptRequest.class));
            case "completion/complete" -> client.completeCompletion(as(params, McpSchema.CompleteRequest.class));
            case "resources/subscribe" ->
                empty(() -> client.subscribeResource(as(params, McpSchema.SubscribeRequest.class)));
            case "resources/unsubscribe" ->
                empty(() -> client.unsubscribeResource(as(params, McpSchema.UnsubscribeRequest.class)));
            case "logging/setLevel" ->
                empty(() -> client.setLoggingLevel(as(params.get("level"), McpSchema.LoggingLevel.class)));
            default -> throw new IllegalArgumentException("The Java SDK cannot send " + method);
        };
    }

    private List<JsonNode> awaitHearing(Step step) {
        Pattern wanted = Pattern.compile(step.hears());
        return Patience.until(
                () -> heard.stream()
                        .filter(message -> wanted.matcher(message.toString()).find())
                        // The SDK hands each message to a thread of a pool, so their order is lost.
                        .sorted(Comparator.comparing(JsonNode::toString))
                        .toList(),
                messages -> messages.size() >= step.times());
    }

    /** Takes the request in parts, because Jackson refuses to write the SDK's record of it. */
    private McpSchema.ElicitResult accept(String message, Object subject, Map<String, Object> answer) {
        hear("elicitation/create", Map.of("message", message, "subject", subject));
        ObjectNode result = Json.MAPPER.valueToTree(answer);
        return as(result.put("action", "accept"), McpSchema.ElicitResult.class);
    }

    private void hear(String method, Object params) {
        heard.add(Json.MAPPER.valueToTree(Map.of("method", method, "params", params)));
    }

    private static McpClientTransport transport(Target target) {
        if (target instanceof Target.Stdio stdio) {
            ServerParameters server = ServerParameters.builder(stdio.command())
                    .args(stdio.args())
                    .env(stdio.env())
                    .build();
            return new StdioClientTransport(server, McpJsonDefaults.getMapper());
        }
        Target.Http http = (Target.Http) target;
        return HttpClientStreamableHttpTransport.builder(http.url().resolve("/").toString())
                .endpoint(http.url().getPath())
                .requestBuilder(HttpRequest.newBuilder().header("Authorization", "Bearer " + http.key()))
                .build();
    }

    private static McpSchema.Root root(Path folder) {
        return McpSchema.Root.builder(folder.toUri().toString()).name("work").build();
    }

    private static Object empty(Runnable request) {
        request.run();
        return Map.of();
    }

    private static <T> T as(JsonNode value, Class<T> type) {
        return Json.MAPPER.treeToValue(value, type);
    }
}
