package dev.plangate.testing;

import dev.plangate.document.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An MCP server on loopback that keeps every tool call it is sent. Each tool takes one text, {@code item}. */
public final class RecordingServer implements AutoCloseable {
    public enum Behaviour {
        OK,
        TOOL_ERROR,
        RPC_ERROR,
        /** Never answers. */
        STALL
    }

    private static final JsonNode WELCOME = Json.parse("""
            {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": {"name": "recording", "version": "1"}}""");
    private static final JsonNode SCHEMA = Json.parse("""
            {"type": "object", "properties": {"item": {"type": "string"}}, "required": ["item"]}""");

    private final PostListener listener;
    private final ObjectNode tools = Json.object();
    private final List<JsonNode> calls = new ArrayList<>();
    private volatile Behaviour behaviour = Behaviour.OK;

    public RecordingServer(List<String> toolNames) throws IOException {
        toolNames.forEach(
                name -> tools.withArray("tools").addObject().put("name", name).set("inputSchema", SCHEMA));
        listener = new PostListener((wire, headers, message) -> answer(wire, message));
    }

    public String url() {
        return listener.url();
    }

    public void behave(Behaviour next) {
        behaviour = next;
    }

    /** The {@code params} of each call, oldest first. */
    public List<JsonNode> calls() {
        return callsAfter(0);
    }

    public synchronized List<JsonNode> callsAfter(int count) {
        return List.copyOf(calls.subList(count, calls.size()));
    }

    /** Its connections end when the gateway closes them. */
    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void answer(HttpWire wire, JsonNode message) {
        if (!message.has("id")) {
            wire.send("HTTP/1.1 202 Accepted", "");
            return;
        }
        ObjectNode reply = Json.object().put("jsonrpc", "2.0").set("id", message.get("id"));
        switch (message.path("method").asString()) {
            case "initialize" -> reply.set("result", WELCOME);
            case "tools/list" -> reply.set("result", tools);
            case "tools/call" -> {
                Behaviour now = behaviour;
                note(message.get("params"));
                if (now == Behaviour.STALL) {
                    return;
                }
                if (now == Behaviour.RPC_ERROR) {
                    reply.putObject("error").put("code", -32603).put("message", "Broken.");
                } else {
                    ObjectNode result = reply.putObject("result").put("isError", now == Behaviour.TOOL_ERROR);
                    result.putArray("content").addObject().put("type", "text").put("text", "Done.");
                }
            }
            default -> reply.putObject("error").put("code", -32601).put("message", "No such method.");
        }
        wire.send("HTTP/1.1 200 OK", Json.text(reply));
    }

    private synchronized void note(JsonNode params) {
        calls.add(params);
    }
}
