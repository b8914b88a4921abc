package dev.plangate.demo;

import dev.plangate.document.Json;
import dev.plangate.io.OwnJvm;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpServerFeatures.SyncToolSpecification;
import io.modelcontextprotocol.server.transport.StdioServerTransportProvider;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** An ordinary stdio MCP server, in a process of its own. It knows nothing of plans or policy. */
public final class DemoServer {
    private final ProjectFiles files;
    private final ServerLog log;

    private interface Action {
        String run(JsonNode arguments) throws IOException;
    }

    private DemoServer(ProjectFiles files, ServerLog log) {
        this.files = files;
        this.log = log;
    }

    static List<String> command(Path project, ServerLog log) {
        List<String> silent = List.of(
                "-Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider", "-Dslf4j.internal.verbosity=WARN");
        return OwnJvm.command(
                DemoServer.class, silent, project.toString(), log.file().toString());
    }

    /** Takes the project's folder and the log's file, and serves until its input ends. */
    public static void main(String[] args) throws IOException {
        DemoServer server = new DemoServer(new ProjectFiles(Path.of(args[0])), new ServerLog(Path.of(args[1])));
        JacksonMcpJsonMapper mapper = new JacksonMcpJsonMapper(Json.MAPPER);
        Pipe input = Pipe.open();
        McpServer.sync(new StdioServerTransportProvider(mapper, Channels.newInputStream(input.source()), System.out))
                .serverInfo("plangate-demo", "1")
                .jsonMapper(mapper)
                // Otherwise the SDK would answer some calls before they are logged.
                .validateToolInputs(false)
                // One call at a time, so the log has their order.
                .immediateExecution(true)
                .tools(server.tools())
                .build();
        // The SDK does not report the end of input, and a server that missed it would outlive a killed gateway.
        System.in.transferTo(Channels.newOutputStream(input.sink()));
        System.exit(0);
    }

    private List<SyncToolSpecification> tools() {
        return List.of(
                tool("list_files", "List a folder of the project; \".\" is its top.", this::list, "path"),
                tool("read_file", "Read a text file of the project.", this::read, "path"),
                tool("write_file", "Create or replace a text file of the project.", this::write, "path", "content"),
                tool("delete_file", "Delete a file of the project.", this::delete, "path"),
                tool("fetch_url", "Pretend to fetch a URL. It is only logged.", DemoServer::fetch, "url"));
    }

    private String list(JsonNode arguments) throws IOException {
        return files.list(text(arguments, "path"));
    }

    private String read(JsonNode arguments) throws IOException {
        return files.read(text(arguments, "path"));
    }

    private String write(JsonNode arguments) throws IOException {
        return files.write(text(arguments, "path"), text(arguments, "content"));
    }

    private String delete(JsonNode arguments) throws IOException {
        return files.delete(text(arguments, "path"));
    }

    private static String fetch(JsonNode arguments) throws IOException {
        return "Logged " + text(arguments, "url") + ". This server opens no connections.";
    }

    private SyncToolSpecification tool(String name, String description, Action action, String... arguments) {
        Map<String, Object> properties = new LinkedHashMap<>();
        for (String argument : arguments) {
            properties.put(argument, Map.of("type", "string"));
        }
        Map<String, Object> schema = Map.of("type", "object", "properties", properties, "required", List.of(arguments));
        return new SyncToolSpecification(
                Tool.builder(name, schema).description(description).build(),
                (exchange, request) -> answer(request, action));
    }

    private CallToolResult answer(CallToolRequest request, Action action) {
        JsonNode arguments = Json.MAPPER.valueToTree(request.arguments());
        CallToolResult.Builder result = CallToolResult.builder();
        try {
            log.append(new ToolUse(request.name(), arguments));
            result.addTextContent(action.run(arguments));
        } catch (NoSuchFileException e) {
            result.isError(true).addTextContent("No such file: " + e.getFile());
        } catch (IOException | InvalidPathException e) {
            result.isError(true).addTextContent("Failed: " + e.getMessage());
        }
        return result.build();
    }

    private static String text(JsonNode arguments, String name) throws IOException {
        if (!arguments.path(name).isString()) {
            throw new IOException(name + " must be a string");
        }
        return arguments.path(name).stringValue();
    }
}
