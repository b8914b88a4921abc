package dev.plangate.gate;

import dev.plangate.catalog.CatalogEntry;
import dev.plangate.catalog.CatalogSnapshot;
import dev.plangate.catalog.ServerTools;
import dev.plangate.catalog.SharedNames;
import dev.plangate.config.ServerSettings;
import dev.plangate.contract.InvalidToolException;
import dev.plangate.contract.Tool;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.decision.Agent;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.grant.Access;
import dev.plangate.io.Futures;
import dev.plangate.io.Workers;
import dev.plangate.protocol.RawJson;
import dev.plangate.upstream.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The catalog as one host sees it. Listing and resolving share one rule, so that what is unlisted cannot be called. */
final class Toolbox {
    /** A tool that the agent may try to call. {@code waived} is what only {@code observe} lets pass. */
    record Resolved(ServerSettings server, CatalogEntry entry, Access access, List<Reason> waived) {
        Tool tool() {
            return entry.tool();
        }
    }

    private final Clients clients;
    private final Workers workers;

    Toolbox(Clients clients, Workers workers) {

        this.clients = clients;
        this.workers = workers;
    }

    /** The definitions that this host is shown. Completes on any thread. */
    CompletableFuture<List<RawJson>> list(Rules rules, Sender sender) {
        List<String> servers = rules.serversFor(sender).toList();
        return Futures.all(servers.stream()
                        .map(server -> view(rules, sender, server))
                        .toList())
                .thenCompose(views -> workers.run(() -> {
                    CatalogSnapshot snapshot = rules.catalog().snapshot();
                    List<RawJson> listed = new ArrayList<>();
                    for (int i = 0; i < servers.size(); i++) {
                        ServerTools server = Objects.requireNonNull(snapshot.server(servers.get(i)));
                        server.tools(views.get(i).orElse(null)).values().stream()
                                .filter(entry -> server.isAvailable() && isListed(rules, sender, entry))
                                .forEach(entry -> listed.add(
                                        Eras.listing(entry, sender.isStateless(), sender.seesManyServers())));
                    }
                    listed.addAll(PlanTools.listings());
                    return listed;
                }));
    }

    /** The server's instructions for this host: the pinned ones, and only once it is shown one of the tools. */
    @Nullable
    String instructions(Rules rules, Sender sender, String server) {
        ServerTools offered = rules.catalog().offersOf(server);
        View view = rules.upstream(server).knownView(clients.of(rules, sender, server));
        String text = offered.texts().instructions(view, PinnedPrompts.observes(rules));
        return text != null && offered.entries().anyMatch(entry -> isListed(rules, sender, entry)) ? text : null;
    }

    /** Fails with a {@link Refusal} unless the tool is pinned and granted. */
    CompletableFuture<Resolved> resolve(Passage passage, String name) {
        Sender sender = passage.sender();
        CatalogSnapshot.Address address = address(passage.rules(), sender, name);
        if (address == null
                || !passage.rules()
                        .grants()
                        .on(sender.agent(), address.server())
                        .any()) {
            return CompletableFuture.completedFuture(name).thenApply(unlisted -> find(passage, name, null));
        }
        Rules rules = passage.rules();
        String server = address.server();
        if (!rules.upstream(server).takesTokens()
                || !wouldBeListed(rules, sender.agent(), rules.settings(server), address.tool())) {
            return resolveOn(server, passage, name);
        }
        passage.record().tool(server, address.tool());
        return new ConnectionPrompts(passage, server, clients.of(rules, sender, server))
                .requireToken()
                .thenCompose(token -> resolveOn(server, passage, name));
    }

    private CompletableFuture<Resolved> resolveOn(String server, Passage passage, String name) {
        return passage.resume(view(passage.rules(), passage.sender(), server))
                .thenApply(view -> find(passage, name, view.orElse(null)));
    }

    private CompletableFuture<Optional<View>> view(Rules rules, Sender sender, String server) {
        return rules.catalog()
                .settled(server)
                .thenCompose(settled -> rules.upstream(server).view(clients.of(rules, sender, server)));
    }

    private Resolved find(Passage passage, String name, @Nullable View view) {
        Sender sender = passage.sender();
        Rules rules = passage.rules();
        CatalogSnapshot.Address address = address(rules, sender, name);
        if (address == null || !rules.isOpenTo(sender, address.server())) {
            throw unknown(sender, name);
        }
        passage.record().tool(address.server(), address.tool());
        ServerSettings settings = rules.settings(address.server());
        ServerTools server = Objects.requireNonNull(rules.catalog().snapshot().server(address.server()));
        CatalogEntry entry = server.tools(view).get(address.tool());
        if (entry == null || !fitsRevision(sender, entry)) {
            throw server.problem() != null && wouldBeListed(rules, sender.agent(), settings, address.tool())
                    ? Refusal.deny(Relay.unavailable(address.server(), server.problem()))
                    : unknown(sender, name);
        }
        passage.record()
                .pinned(
                        entry.tool().definition().digest(),
                        entry.tool().contract().consequence());
        Access access = rules.grants().on(sender.agent(), entry);
        return new Resolved(settings, entry, access, Stages.requireUsable(name, entry, access));
    }

    private static CatalogSnapshot.@Nullable Address address(Rules rules, Sender sender, String name) {
        return sender.server() == null
                ? rules.catalog().snapshot().address(name)
                : new CatalogSnapshot.Address(sender.server(), name);
    }

    private static boolean isListed(Rules rules, Sender sender, CatalogEntry entry) {
        Access access = rules.grants().on(sender.agent(), entry);
        // The gateway's own tools keep their names. A server's tool of such a name is reached at /mcp.
        boolean shadowed =
                !sender.seesManyServers() && PlanTools.has(entry.tool().name());
        return access.listed() && Stages.isUsable(entry, access) && fitsRevision(sender, entry) && !shadowed;
    }

    private static boolean fitsRevision(Sender sender, CatalogEntry entry) {
        return !sender.isStateless() || entry.mirrored().problem() == null;
    }

    /** An agent learns that a server is down only if it could have used the tool. */
    private static boolean wouldBeListed(Rules rules, Agent agent, ServerSettings server, String name) {
        try {
            ToolDefinition bare =
                    ToolDefinition.of(Json.object().put("name", name).set("inputSchema", Json.object()));
            Tool tool = Tool.of(server.name(), bare, server.contracts().contractFor(server.name(), name));
            return rules.configuration().policy().rules().access(agent, tool).listed();
        } catch (InvalidToolException e) {
            return false;
        }
    }

    private static Refusal unknown(Sender sender, String name) {
        // A host that has moved from a server's own entry still sends its bare names.
        boolean bare = sender.seesManyServers() && !name.contains(SharedNames.SEPARATOR);
        return Refusal.unlisted(ReasonCode.TOOL_UNKNOWN.because("Unknown tool " + SafeText.quote(name)
                + ". Use one from tools/list" + (bare ? "; at /mcp they are named SERVER__TOOL." : ".")));
    }
}
