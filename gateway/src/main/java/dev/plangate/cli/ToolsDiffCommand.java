package dev.plangate.cli;

import dev.plangate.console.ConsoleClient;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
        name = "diff",
        description = "Print what is new or changed, with findings; or compare two versions of one tool.",
        footer = "Exits with 1 while any of it waits for an admin.")
final class ToolsDiffCommand extends PersonCommand {
    @Parameters(
            arity = "0..2",
            paramLabel = "SERVER[/TOOL]",
            description = "A server, a glob, or one tool, whose versions are listed too (default: all that waits).")
    private List<String> words = new ArrayList<>();

    @Option(names = "--from", paramLabel = "DIGEST", description = "The earlier version, or the start of its digest.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "DIGEST", description = "The later version (default: the one on offer).")
    private @Nullable String to;

    ToolsDiffCommand(Invocation invocation) {
        super(invocation);
    }

    @Override
    int run(ConsoleClient console) {
        List<ToolSelector> selectors = ToolSelector.read(words.isEmpty() ? List.of("*") : words);
        if (selectors.size() > 1) {
            throw new BadInputException("name one server, glob or tool");
        }
        ToolSelector selector = selectors.get(0);
        if (!selector.isExact() && (from != null || to != null)) {
            throw new BadInputException("--from and --to are for one tool, named in full as SERVER/TOOL");
        }
        return selector.isExact() ? one(console, selector) : waiting(console, selector);
    }

    private int waiting(ConsoleClient console, ToolSelector selector) {
        JsonNode listing = console.tools();
        List<JsonNode> servers = ToolListing.servers(listing, selector::matchesServer);
        if (servers.isEmpty() && !words.isEmpty()) {
            return refuse(ToolListing.noSuchServer(listing, selector.server()));
        }
        List<JsonNode> waiting = servers.stream()
                .flatMap(server -> console.pins(server.path("name").asString())
                        .path("waiting")
                        .valueStream())
                .filter(selector::matches)
                .toList();
        List<JsonNode> approvable = waiting.stream().filter(ToolListing::waits).toList();
        servers.forEach(server -> ToolListing.outage(server).ifPresent(this::warn));
        if (invocation.wantsJson()) {
            invocation.printJson(Json.object()
                    .put("shown", ToolListing.shown(approvable))
                    .set("waiting", Json.array().addAll(waiting)));
        } else {
            waiting.forEach(this::printItem);
            if (waiting.isEmpty()) {
                print("Nothing is waiting.");
            }
            printNextStep(approvable);
        }
        return waiting.isEmpty() ? ExitCode.FINE : ExitCode.REFUSED;
    }

    private int one(ConsoleClient console, ToolSelector selector) {
        JsonNode history = console.versions(selector.server(), selector.tool(), from, to);
        List<JsonNode> unapproved = history.path("offered")
                .valueStream()
                .filter(item -> !ToolListing.status(item).equals("approved"))
                .toList();
        if (invocation.wantsJson()) {
            invocation.printJson(history.asObject().put("shown", ToolListing.shown(unapproved)));
        } else {
            boolean chosen = from != null || to != null;
            if (!chosen) {
                history.path("offered").forEach(this::printItem);
            }
            if (history.has("diff")
                    && (chosen || history.path("offered").valueStream().noneMatch(item -> item.has("diff")))) {
                PinText.ofDiff(history.path("diff")).forEach(this::print);
                print("");
            }
            print("Versions, oldest first:");
            history.path("versions").forEach(version -> print(line(version)));
            printNextStep(chosen ? List.of() : unapproved);
        }
        return unapproved.stream().anyMatch(item -> ToolListing.waits(item) || ToolListing.isBlocked(item))
                ? ExitCode.REFUSED
                : ExitCode.FINE;
    }

    private void printItem(JsonNode item) {
        PinText.of(item).forEach(this::print);
        print("");
    }

    /** The command repeats the admin's own words, never a name that a server chose. */
    private void printNextStep(List<JsonNode> approvable) {
        if (!approvable.isEmpty()) {
            String what = words.isEmpty() ? "*" : String.join("/", words);
            print("To approve exactly this: plangate tools approve '" + what.replace("'", "'\\''") + "' --shown "
                    + ToolListing.shown(approvable)
                    + (approvable.stream().anyMatch(ToolListing::isBlocked) ? " --despite-block REASON" : ""));
        }
    }

    private static String line(JsonNode version) {
        String state = version.path("was_in_use").asBoolean() ? "no longer approved" : "not approved";
        if (version.path("approved_by").isString()) {
            state = "approved by " + version.path("approved_by").asString();
        } else if (version.path("denied_by").isString()) {
            state = "denied by " + version.path("denied_by").asString();
        }
        return "  " + ToolListing.shortDigest(version) + "  "
                + version.path("first_seen").asString() + "  " + state
                + (version.path("offered").asBoolean() ? ", on offer" : "");
    }
}
