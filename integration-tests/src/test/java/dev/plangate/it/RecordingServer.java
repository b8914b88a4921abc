package dev.plangate.it;

import static dev.plangate.it.Literals.each;
import static dev.plangate.it.Literals.json;
import static dev.plangate.it.Literals.object;

import dev.plangate.document.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * node/recording-server.js, whose own log proves what arrived. That file says how a call scripts its answer. Tests
 * tell their calls apart by the argument {@code tag}.
 */
public final class RecordingServer implements AutoCloseable {
    private static final String SCRIPT =
            Disk.NODE.resolve("recording-server.js").toString();

    private static final String SCRIPTED =
            Disk.NODE.resolve("scripted/serve.js").toString();

    private final Path folder;
    private String program = SCRIPT;
    private Program httpProcess;
    private String port = "0";
    private int entriesBeforeTest;

    private RecordingServer(Path folder, String... tools) {
        this.folder = folder;
        offer(tools);
    }

    /** The gateway starts this one. */
    public static RecordingServer stdio(Path folder, String... tools) {
        return new RecordingServer(folder, tools);
    }

    public static RecordingServer http(Path folder, String... tools) {
        RecordingServer server = new RecordingServer(folder, tools);
        server.listen();
        return server;
    }

    /** node/scripted/serve.js, which keeps the same log and has every method. That file says what a script holds. */
    public static RecordingServer scripted(Path folder, Dialect dialect, String script, String... tools) {
        RecordingServer server = new RecordingServer(folder, tools);
        server.program = SCRIPTED;
        Disk.write(
                folder.resolve("script.json"),
                object(script).put("protocol", dialect.protocol()).toString());
        if (dialect.isHttp()) {
            server.listen();
        }
        return server;
    }

    /** node/team-server.js over stdio, which keeps the same log and answers as a code host and a team chat do. */
    public static RecordingServer team(Path folder, String... tools) {
        RecordingServer server = new RecordingServer(folder, tools);
        server.program = Disk.NODE.resolve("team-server.js").toString();
        return server;
    }

    /** Starts the HTTP server; after {@link #close}, on the port that it had. */
    public void listen() {
        httpProcess = new Program(folder, folder, Map.of(), List.of("node", program, folder.toString(), "http", port));
        port = httpProcess.awaitLine(0);
    }

    /** The keys that say how to reach it, to go inside a YAML flow mapping. */
    public String transport() {
        return httpProcess == null
                ? "command: node, args: ['%s', '%s', stdio]".formatted(program, folder)
                : "url: '%s'".formatted(url());
    }

    public Path folder() {
        return folder;
    }

    public String url() {
        return "http://127.0.0.1:%s/mcp".formatted(port);
    }

    /** Replaces the list of tools, and announces that. Each is a name or a whole definition. */
    public void offer(String... tools) {
        ArrayNode list = Json.array();
        for (String tool : tools) {
            list.add(
                    tool.startsWith("{")
                            ? json(tool)
                            : object("{inputSchema: {type: 'object'}}").put("name", tool));
        }
        Disk.write(folder.resolve("tools.json"), list.toString());
    }

    /** Undoes {@link #release}. */
    public void hold(String name) throws IOException {
        Files.delete(folder.resolve(name));
    }

    /** Lets the calls go on that wait for this name. */
    public void release(String name) {
        Disk.write(folder.resolve(name), "");
    }

    /** All that it ever saw: messages, headers, its environment and its arguments. */
    public String wholeLog() {
        return Disk.read(folder.resolve("log.jsonl"));
    }

    /** The log's entries since the running test began, as with all that follows. */
    public List<JsonNode> entries() {
        return Disk.wholeLines(wholeLog()).stream()
                .skip(entriesBeforeTest)
                .map(Json::parse)
                .toList();
    }

    /** The values of the entries that have this member. */
    public List<JsonNode> noted(String member) {
        return entries().stream()
                .filter(entry -> entry.has(member))
                .map(entry -> entry.get(member))
                .toList();
    }

    /** The entry of the call with this tag, which has the process and the headers too. */
    public JsonNode entryOf(String tag) {
        return entries().stream()
                .filter(entry -> entry.path("raw").asString("").contains("\"tag\":\"" + tag + "\""))
                .findFirst()
                .orElseThrow();
    }

    /** Each message's text as it arrived. */
    public List<String> rawMessages() {
        return each(entries().stream().filter(entry -> entry.has("raw")).toList(), "/raw");
    }

    public List<JsonNode> received(String method) {
        return rawMessages().stream()
                .map(Json::parse)
                .flatMap(message -> message.isArray() ? message.valueStream() : List.of(message).stream())
                .filter(message -> message.path("method").asString("").equals(method))
                .toList();
    }

    public List<JsonNode> calls() {
        return received("tools/call");
    }

    public List<String> tags() {
        return each(calls(), "/params/arguments/tag");
    }

    public void awaitTag(String tag) {
        Patience.until(this::tags, tags -> tags.contains(tag));
    }

    public void beginTest() {
        entriesBeforeTest = Disk.wholeLines(wholeLog()).size();
    }

    @Override
    public void close() {
        if (httpProcess != null) {
            httpProcess.close();
        }
    }
}
