package dev.plangate.probe.rig;

import dev.plangate.document.Durations;
import dev.plangate.document.Json;
import dev.plangate.protocol.ErrorCode;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Revision;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** MCP with a traced server, in either era. It works on plain JSON, because a tool's digest covers every field. */
final class Session {
    private static final Duration LEAST_FOR_START = Duration.ofSeconds(60);
    private static final int MAX_TOOLS = 10_000;

    private final TracedServer server;
    private final Duration timeout;
    private boolean stateless;
    private int lastId;

    /** {@code text} is the start of the result or the error. */
    record Answer(boolean succeeded, String text) {}

    Session(TracedServer server, Duration timeout) {
        this.server = server;
        this.timeout = timeout;
    }

    /** Gives the server's name and version. */
    String open() throws Fault, IOException {
        ObjectNode hello = Json.object().put("protocolVersion", Revision.NEWEST_WITH_SESSIONS.date());
        hello.set("capabilities", Json.object());
        hello.set("clientInfo", Mcp.implementation());
        JsonNode reply = ask(Mcp.INITIALIZE, hello, startTimeout());
        JsonNode info = reply.at("/result/serverInfo");
        if (reply.has("result")) {
            server.send(message().put("method", Mcp.INITIALIZED));
        } else {
            stateless = true;
            info = result(Mcp.DISCOVER, Json.object()).path(Mcp.META).path(Mcp.SERVER_META);
        }
        return Sightings.cut(
                (info.path("name").asString("") + " " + info.path("version").asString("")).strip());
    }

    List<JsonNode> tools() throws Fault, IOException {
        List<JsonNode> tools = new ArrayList<>();
        ObjectNode params = Json.object();
        for (int pages = 0; pages < MAX_TOOLS && tools.size() <= MAX_TOOLS; pages++) {
            JsonNode page = result(Mcp.TOOLS_LIST, params);
            page.path("tools").forEach(tools::add);
            if (!page.path("nextCursor").isString()) {
                return tools;
            }
            params = Json.object().set("cursor", page.path("nextCursor"));
        }
        throw new Fault("lists more than " + MAX_TOOLS + " tools or pages");
    }

    Answer call(String tool, JsonNode arguments) throws Fault, IOException {
        JsonNode reply = ask(Mcp.TOOLS_CALL, Json.object().put("name", tool).set("arguments", arguments), timeout);
        JsonNode result = reply.path("result");
        if (!result.isObject()) {
            return new Answer(false, Sightings.cut(reply.at("/error/message").asString("")));
        }
        if (result.path(Mcp.RESULT_TYPE).asString("").equals(Mcp.INPUT_REQUIRED)) {
            return new Answer(false, "It asked for more input, which the probe does not give.");
        }
        String text = result.path("content")
                .valueStream()
                .map(part -> part.path("text").asString("(" + part.path("type").asString("") + ")"))
                .collect(Collectors.joining("\n"));
        return new Answer(!result.path("isError").asBoolean(false), Sightings.cut(text));
    }

    private JsonNode result(String method, ObjectNode params) throws Fault, IOException {
        JsonNode reply = ask(method, params, startTimeout());
        if (!reply.has("result")) {
            throw new Fault("refused " + method + ": "
                    + Sightings.cut(reply.at("/error/message").asString("")));
        }
        return reply.path("result");
    }

    private JsonNode ask(String method, ObjectNode params, Duration wait) throws Fault, IOException {
        if (stateless) {
            ObjectNode meta = params.putObject(Mcp.META).put(Mcp.REVISION_META, Revision.STATELESS.date());
            meta.set(Mcp.CAPABILITIES_META, Json.object());
            meta.set(Mcp.CLIENT_META, Mcp.implementation());
        }
        int id = ++lastId;
        server.send(message().put("id", id).put("method", method).set("params", params));
        long deadline = System.nanoTime() + wait.toNanos();
        for (JsonNode got = server.receive(deadline); got != null; got = server.receive(deadline)) {
            if (got.has("method") && got.has("id")) {
                decline(got);
            } else if (!got.has("method") && got.path("id").asInt(0) == id) {
                return got;
            }
        }
        throw new Fault("hung: no answer to " + method + " within " + Durations.format(wait));
    }

    private void decline(JsonNode request) {
        ObjectNode reply = message().set("id", request.path("id"));
        if (request.path("method").asString("").equals(Mcp.PING)) {
            reply.putObject("result");
        } else {
            reply.putObject("error")
                    .put("code", ErrorCode.METHOD_NOT_FOUND.number())
                    .put("message", "This client offers nothing.");
        }
        server.send(reply);
    }

    private Duration startTimeout() {
        return timeout.compareTo(LEAST_FOR_START) > 0 ? timeout : LEAST_FOR_START;
    }

    private static ObjectNode message() {
        return Json.object().put("jsonrpc", "2.0");
    }
}
