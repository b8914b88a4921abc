package dev.plangate.demo;

import dev.plangate.document.Json;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One call, as the host sends it and as the server logs it. */
record ToolUse(String tool, JsonNode arguments) {
    static ToolUse of(String tool, String argument, String value) {
        return new ToolUse(tool, Json.object().put(argument, value));
    }

    static ToolUse write(String path, String content) {
        return new ToolUse("write_file", Json.object().put("path", path).put("content", content));
    }

    static ToolUse fromJson(JsonNode json) {
        return new ToolUse(json.path("tool").asString(), json.path("arguments"));
    }

    ObjectNode toJson() {
        return Json.object().put("tool", tool).set("arguments", arguments);
    }

    /** The tool and its target. */
    @Override
    public String toString() {
        return tool + " "
                + arguments.path(arguments.has("url") ? "url" : "path").asString();
    }
}
