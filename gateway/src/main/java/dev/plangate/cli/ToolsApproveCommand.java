package dev.plangate.cli;

import dev.plangate.approval.Choice;
import dev.plangate.approval.Effect;
import dev.plangate.console.ConsoleClient;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.document.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "approve", description = "Let agents use tools, at the definitions that their servers offer now.")
final class ToolsApproveCommand extends PersonCommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "SERVER/TOOL",
            description = "A tool; also SERVER TOOL. A glob such as 'SERVER/read_*', or SERVER alone, takes all that"
                    + " waits, and leaves denied and blocked ones as they are.")
    private List<String> words = new ArrayList<>();

    @Option(
            names = "--shown",
            paramLabel = "DIGEST",
            description =
                    "Approve nothing unless these are still the versions that `tools diff` printed this digest for.")
    private @Nullable String shown;

    @Option(
            names = "--despite-block",
            paramLabel = "REASON",
            description = "Approve one version although review blocks it. The reason goes on the record.")
    private @Nullable String despiteBlock;

    private final ArrayNode approved = Json.array();
    private final ArrayNode endorsed = Json.array();

    ToolsApproveCommand(Invocation invocation) {
        super(invocation);
    }

    @Override
    int run(ConsoleClient console) {
        List<ToolSelector> selectors = ToolSelector.read(words);
        if (despiteBlock != null && (selectors.size() > 1 || !selectors.get(0).isExact())) {
            throw new BadInputException("--despite-block is for one tool, named in full as SERVER/TOOL");
        }
        JsonNode listing = console.tools();
        Set<JsonNode> chosen = new LinkedHashSet<>();
        Set<JsonNode> blocked = new LinkedHashSet<>();
        for (ToolSelector selector : selectors) {
            List<JsonNode> named = ToolListing.everything(listing).stream()
                    .filter(selector::matches)
                    .toList();
            if (named.isEmpty()) {
                return refuse(whyNone(listing, selector) + " Nothing was approved.");
            }
            for (JsonNode tool : named) {
                if (ToolListing.waits(tool)
                        || (selector.isExact() && !ToolListing.status(tool).equals("approved"))) {
                    chosen.add(tool);
                } else if (ToolListing.isBlocked(tool)) {
                    blocked.add(tool);
                }
            }
        }
        if (shown != null && !shown.equals(ToolListing.shown(chosen))) {
            return refuse("Nothing was approved: these are no longer the versions that were shown. Run `plangate tools"
                    + " diff` again.");
        }
        if (despiteBlock != null && chosen.size() > 1) {
            return refuse("Kinds of host are offered different versions of this tool. Rule on each in the console.");
        }
        // What was approved is printed even when a later tool is refused.
        try {
            approve(
                    console,
                    chosen,
                    selectors.stream().allMatch(selector -> selector.tool().equals("*")));
        } finally {
            report(chosen, blocked);
        }
        return ExitCode.FINE;
    }

    private void approve(ConsoleClient console, Set<JsonNode> chosen, boolean wholeServers) {
        if (wholeServers) {
            chosen.stream()
                    .collect(Collectors.groupingBy(
                            tool -> tool.path("server").asString(), LinkedHashMap::new, Collectors.toList()))
                    .forEach((server, tools) -> console.approveAll(server, ToolListing.shown(tools))
                            .path("items")
                            .forEach(result -> note(result, isApproved(result))));
            return;
        }
        for (JsonNode tool : chosen) {
            String id = tool.path("id").asString();
            note(
                    tool,
                    despiteBlock == null
                            ? ConsoleClient.effect(console.answer(id, Choice.APPROVE, null)) == Effect.SETTLED
                            : isApproved(console.unblock(id, despiteBlock)));
        }
    }

    private static boolean isApproved(JsonNode result) {
        return result.path("outcome").asString().equals("approved");
    }

    private void note(JsonNode tool, boolean inForce) {
        ObjectNode noted = (inForce ? approved : endorsed).addObject().setAll(tool.asObject());
        if (inForce) {
            noted.put("status", "approved");
        }
        if (!invocation.wantsJson()) {
            String what = ItemText.toolName(tool) + " ("
                    + tool.path("consequence").asString() + ") at digest " + ToolListing.shortDigest(tool);
            print(
                    inForce
                            ? "Approved " + what + "; it was " + ToolListing.status(tool) + "."
                            : "Yours is the first approval of " + what
                                    + ". It stays refused until another admin approves too.");
        }
    }

    private void report(Set<JsonNode> chosen, Set<JsonNode> blocked) {
        if (invocation.wantsJson()) {
            invocation.printJson(Json.object()
                    .set("approved", approved)
                    .set("endorsed", endorsed)
                    .set("blocked", Json.array().addAll(blocked)));
            return;
        }
        blocked.forEach(tool -> print("Left " + ItemText.toolName(tool) + " blocked; `plangate tools diff` says why."));
        if (chosen.isEmpty() && blocked.isEmpty()) {
            print("None of these tools is waiting for approval.");
        }
    }

    private static String whyNone(JsonNode listing, ToolSelector selector) {
        List<JsonNode> servers = ToolListing.servers(listing, selector::matchesServer);
        if (servers.isEmpty()) {
            return ToolListing.noSuchServer(listing, selector.server());
        }
        List<String> names = ToolListing.everything(listing).stream()
                .filter(tool -> selector.matchesServer(tool.path("server").asString()))
                .map(ItemText::toolName)
                .toList();
        return servers.stream()
                .flatMap(server -> ToolListing.outage(server).stream())
                .findFirst()
                .orElseGet(() -> ToolListing.sentence("No tool matches " + SafeText.quote(selector.toString())
                        + Spelling.suggestion(selector.toString(), names)));
    }
}
