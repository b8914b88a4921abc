package dev.plangate.gate;

import dev.plangate.catalog.SharedNames;
import dev.plangate.document.Json;
import dev.plangate.io.Futures;
import dev.plangate.proposal.ProposalGuide;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import dev.plangate.protocol.Revision;
import dev.plangate.upstream.ServerInfo;
import dev.plangate.upstream.Upstream;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What an endpoint says of itself to a host that has just arrived: its capabilities, and instructions. */
final class Introductions {
    private static final JsonNode EVERYTHING = Json.parse("""
            {"tools": {"listChanged": true}, "prompts": {"listChanged": true},
             "resources": {"subscribe": true, "listChanged": true}, "logging": {}, "completions": {},
             "tasks": {"list": {}, "cancel": {}, "requests": {"tools": {"call": {}}}}}
            """);
    private static final int LONGEST_INSTRUCTIONS = 64 * 1024;

    private final Toolbox toolbox;

    Introductions(Toolbox toolbox) {

        this.toolbox = toolbox;
    }

    /** The endpoint of one server waits for it, so as to be its likeness; the one of all servers waits for none. */
    CompletableFuture<RawObject> to(Rules rules, Sender sender) {
        String only = sender.server();
        return (only == null ? Futures.done() : rules.catalog().settled(only))
                .thenApply(settled -> RawObject.EMPTY
                        .with("capabilities", RawJson.of(capabilities(rules, sender)))
                        .with("instructions", instructions(rules, sender)));
    }

    private static ObjectNode capabilities(Rules rules, Sender sender) {
        // Of a discovered server, one tool was approved and nothing else that it says.
        Upstream upstream = sender.server() == null || rules.isDiscovered(sender.server())
                ? null
                : rules.upstreams().get(sender.server());
        ServerInfo only = upstream == null ? null : upstream.info();
        ObjectNode told = (ObjectNode)
                (only == null || !only.capabilities().isObject() ? EVERYTHING : only.capabilities()).deepCopy();
        // Lists change with approvals and outages too, whatever the server does.
        told.set("tools", EVERYTHING.get("tools"));
        for (String list : List.of("prompts", "resources")) {
            if (told.get(list) instanceof ObjectNode offered) {
                offered.put("listChanged", true);
            }
        }
        rules.serversFor(sender)
                .filter(server -> !rules.isDiscovered(server))
                .map(server -> rules.upstream(server).info())
                .filter(info -> only == null && info != null && info.has("extensions"))
                .forEach(info -> Objects.requireNonNull(info)
                        .capabilities()
                        .path("extensions")
                        .properties()
                        .forEach(extension -> told.withObjectProperty("extensions")
                                .putIfAbsent(extension.getKey(), extension.getValue())));
        if (sender.revision() != Revision.V2025_11_25) {
            told.remove("tasks");
        }
        if (!sender.isStateless() && told.get("extensions") instanceof ObjectNode extensions) {
            extensions.remove(Mcp.TASKS_EXTENSION);
        }
        return told;
    }

    private String instructions(Rules rules, Sender sender) {
        StringBuilder all = new StringBuilder(ProposalGuide.INSTRUCTIONS);
        rules.serversFor(sender).forEach(server -> {
            String text = toolbox.instructions(rules, sender, server);
            if (text != null && all.length() + text.length() <= LONGEST_INSTRUCTIONS) {
                all.append("\n\n");
                if (sender.seesManyServers()) {
                    all.append("Server ")
                            .append(server)
                            .append(", whose tools are named ")
                            .append(server)
                            .append(SharedNames.SEPARATOR)
                            .append("TOOL:\n");
                }
                all.append(text);
            }
        });
        return all.toString();
    }
}
