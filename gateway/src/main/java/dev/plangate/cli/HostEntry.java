package dev.plangate.cli;

import dev.plangate.document.Json;
import tools.jackson.databind.node.ObjectNode;

/** The {@code mcpServers} entry that points a host at one server behind the gateway. */
final class HostEntry {
    private HostEntry() {}

    static ObjectNode of(String server, String url, String agentKey) {
        ObjectNode entry = Json.object();
        entry.putObject("mcpServers")
                .putObject(server)
                .put("type", "http")
                .put("url", url)
                .putObject("headers")
                .put("Authorization", "Bearer " + agentKey);
        return entry;
    }

    /** Laid out to be pasted into a host's file. */
    static String text(ObjectNode entry) {
        return Json.pretty(entry).replace("\" : ", "\": ");
    }
}
