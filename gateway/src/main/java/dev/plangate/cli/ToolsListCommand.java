package dev.plangate.cli;

import dev.plangate.console.ConsoleClient;
import dev.plangate.document.Json;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
        name = "list",
        description = "Print the tools by tier, where their contracts come from, and what each agent holds.")
final class ToolsListCommand extends PersonCommand {
    @Parameters(arity = "0..1", paramLabel = "SERVER", description = "Only this server's tools.")
    private @Nullable String server;

    ToolsListCommand(Invocation invocation) {
        super(invocation);
    }

    @Override
    int run(ConsoleClient console) {
        JsonNode listing = console.inventory();
        Predicate<String> wanted = name -> server == null || server.equals(name);
        List<JsonNode> servers = ToolListing.servers(listing, wanted);
        List<JsonNode> tools = ToolListing.tools(listing, wanted);
        if (server != null && servers.isEmpty()) {
            return refuse(ToolListing.noSuchServer(listing, server));
        }
        narrow(listing.path("tiers"));
        listing.path("agents").forEach(agent -> narrow(agent.path("holds")));
        if (invocation.wantsJson()) {
            invocation.printJson(listing.asObject()
                    .set("tools", Json.array().addAll(tools))
                    .set("servers", Json.array().addAll(servers)));
            return ExitCode.FINE;
        }
        printTools(tools);
        printUnapprovedTexts(console.tools(), wanted);
        servers.forEach(one -> ToolListing.outage(one).ifPresent(this::print));
        if (!tools.isEmpty() && !listing.path("agents").isEmpty()) {
            print("");
            InventoryText.agents(listing.path("agents")).forEach(this::print);
        }
        printNextStep(tools);
        return ExitCode.FINE;
    }

    private void printTools(List<JsonNode> tools) {
        (tools.isEmpty() ? List.of("No tools are offered.") : InventoryText.tools(tools)).forEach(this::print);
        for (JsonNode tool : tools) {
            tool.path("notes").forEach(note -> print("Schema of " + ItemText.toolName(tool) + ": " + note.asString()));
        }
    }

    private void printUnapprovedTexts(JsonNode offered, Predicate<String> wanted) {
        offered.path("texts")
                .valueStream()
                .filter(text -> wanted.test(text.path("server").asString())
                        && !ToolListing.status(text).equals("approved"))
                .forEach(
                        text -> print("The text " + ItemText.toolName(text) + " is " + ToolListing.status(text) + "."));
    }

    private void printNextStep(List<JsonNode> tools) {
        long waiting = tools.stream().filter(ToolsListCommand::needsAnAdmin).count();
        if (waiting > 0) {
            print("");
            print("Waiting for an admin: " + waiting + ". Read the definitions with `plangate tools diff`,"
                    + " then run `plangate tools approve SERVER/TOOL`.");
        }
    }

    private static boolean needsAnAdmin(JsonNode tool) {
        return ToolListing.isBlocked(tool)
                || (ToolListing.waits(tool) && tool.path("awaits_declaration").isEmpty());
    }

    /** Each tier's list of {@code SERVER/TOOL} names, cut down to the server asked for. */
    private void narrow(JsonNode byTier) {
        byTier.forEach(names -> names.asArray()
                .removeIf(name -> server != null && !name.asString().startsWith(server + "/")));
    }
}
