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
import dev.plangate.upstream.Client;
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
    record Resolved(ServerSettings server, Client client, CatalogEntry entry, Access access, List<Reason> waived) {
        Tool tool() {
            return entry.tool();
        }
    }

    /** Where a name leads in one snapshot of the catalog, and the host as that server is shown it. */
    private record Target(CatalogSnapshot catalog, String server, String tool, Client client) {}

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
                        .map(server -> view(rules, server, clients.of(rules, sender, server)))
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
        String text = offered.texts().instructions(view, rules.observes());
        return text != null && offered.entries().anyMatch(entry -> isListed(rules, sender, entry)) ? text : null;
    }

    /** Throws, or fails with, a {@link Refusal} unless the tool is pinned and granted. */
    CompletableFuture<Resolved> resolve(Passage passage, String name) {
        Rules rules = passage.rules();
        Agent agent = passage.sender().agent();
        Target target = targetOf(passage, name);
        if (!rules.grants().on(agent, target.server).any()) {
            // No session is opened for an agent that has no grant on the server.
            return CompletableFuture.completedFuture(find(passage, name, target, null));
        }
        if (!rules.upstream(target.server).takesTokens()
                || !wouldBeListed(rules, agent, rules.settings(target.server), target.tool)) {
            return onceListed(passage, name, target);
        }
        passage.record().tool(target.server, target.tool);
        return new ConnectionPrompts(passage, target.server, target.client)
                .requireToken()
                .thenCompose(token -> onceListed(passage, name, target));
    }

    private Target targetOf(Passage passage, String name) {
        Sender sender = passage.sender();
        CatalogSnapshot catalog = passage.rules().catalog().snapshot();
        CatalogSnapshot.Address address = catalog.address(sender.server(), name);
        if (address == null) {
            throw unknown(sender, name);
        }
        return new Target(
                catalog, address.server(), address.tool(), clients.of(passage.rules(), sender, address.server()));
    }

    /** A listing that comes meanwhile may give the name another meaning, since some names are reshaped. */
    private CompletableFuture<Resolved> onceListed(Passage passage, String name, Target target) {
        return passage.resume(view(passage.rules(), target.server, target.client))
                .thenApply(view -> {
                    boolean current =
                            target.catalog.equals(passage.rules().catalog().snapshot());
                    return find(passage, name, current ? target : targetOf(passage, name), view.orElse(null));
                });
    }

    private static CompletableFuture<Optional<View>> view(Rules rules, String server, Client client) {
        return rules.catalog()
                .settled(server)
                .thenCompose(settled -> rules.upstream(server).view(client));
    }

    private static Resolved find(Passage passage, String name, Target target, @Nullable View view) {
        Sender sender = passage.sender();
        Rules rules = passage.rules();
        if (!rules.isOpenTo(sender, target.server)) {
            throw unknown(sender, name);
        }
        passage.record().tool(target.server, target.tool);
        ServerSettings settings = rules.settings(target.server);
        ServerTools server = Objects.requireNonNull(target.catalog.server(target.server));
        CatalogEntry entry = server.tools(view).get(target.tool);
        if (entry == null || !fitsRevision(sender, entry)) {
            throw server.problem() != null && wouldBeListed(rules, sender.agent(), settings, target.tool)
                    ? Refusal.deny(Relay.unavailable(target.server, server.problem()))
                    : unknown(sender, name);
        }
        Tool tool = entry.tool();
        passage.record().pinned(tool.definition().digest(), tool.contract().consequence());
        Access access = rules.grants().on(sender.agent(), entry);
        return new Resolved(settings, target.client, entry, access, Checks.requireUsable(name, entry, access));
    }

    private static boolean isListed(Rules rules, Sender sender, CatalogEntry entry) {
        Access access = rules.grants().on(sender.agent(), entry);
        // The gateway's own tools keep their names. A server's tool of such a name is reached at /mcp.
        boolean shadowed =
                !sender.seesManyServers() && PlanTools.has(entry.tool().name());
        return access.listed() && Checks.isUsable(entry, access) && fitsRevision(sender, entry) && !shadowed;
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
