package dev.plangate.gate;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plangate.catalog.Catalog;
import dev.plangate.catalog.CatalogEntry;
import dev.plangate.catalog.CatalogSnapshot;
import dev.plangate.catalog.ServerTools;
import dev.plangate.catalog.ToolStatus;
import dev.plangate.config.Configuration;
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
import dev.plangate.grant.Mode;
import dev.plangate.io.Workers;
import dev.plangate.protocol.RawArray;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The catalog as one agent sees it. Listing and resolving share one rule, so that what is unlisted cannot be called. */
public final class Toolbox {
    private static final int CACHED_ACCESSES = 50_000;

    /** A tool that the agent may try to call. {@code waived} is what only {@code observe} lets pass. */
    record Resolved(ServerSettings server, Access access, List<Reason> waived) {
        Tool tool() {
            return access.tool();
        }
    }

    private record Key(Agent agent, String entryId) {}

    private final Configuration configuration;
    private final Catalog catalog;
    private final Workers workers;
    private final Cache<Key, Access> accesses = Caffeine.newBuilder()
            .maximumSize(CACHED_ACCESSES)
            .executor(Runnable::run)
            .build();

    public Toolbox(Configuration configuration, Catalog catalog, Workers workers) {
        this.configuration = configuration;
        this.catalog = catalog;
        this.workers = workers;
    }

    /** The result of {@code tools/list}, in one page. Completes on any thread. */
    public CompletableFuture<RawObject> list(Sender sender) {
        String only = sender.server();
        return (only == null ? catalog.allSettled() : catalog.settled(only))
                .thenCompose(settled -> workers.run(() -> {
                    List<RawJson> listed = catalog.snapshot().servers().stream()
                            .filter(server -> server.isAvailable() && (only == null || only.equals(server.server())))
                            .flatMap(server -> server.tools().values().stream())
                            .filter(entry -> isUsable(entry)
                                    && access(sender.agent(), entry).listed())
                            .map(entry -> only == null ? entry.sharedListing() : entry.ownListing())
                            .toList();
                    return RawObject.EMPTY.with("tools", new RawArray(listed));
                }));
    }

    /** Completes, on any thread, once the catalog can say whether this name is a tool. */
    CompletableFuture<Void> ready(Sender sender, String name) {
        CatalogSnapshot.Address address = address(catalog.snapshot(), sender, name);
        return address == null ? CompletableFuture.completedFuture(null) : catalog.settled(address.server());
    }

    /** Throws a {@link Refusal} unless the tool is pinned and granted. */
    Resolved resolve(Passage passage) {
        Sender sender = passage.sender();
        CatalogSnapshot snapshot = catalog.snapshot();
        CatalogSnapshot.Address address = address(snapshot, sender, passage.toolName());
        if (address == null) {
            throw unknown(passage.toolName());
        }
        passage.record().tool(address.server(), address.tool());
        ServerSettings settings = Objects.requireNonNull(configuration.servers().get(address.server()));
        ServerTools server = Objects.requireNonNull(snapshot.server(address.server()));
        CatalogEntry entry = server.tools().get(address.tool());
        if (entry == null) {
            throw server.problem() != null && wouldBeListed(sender.agent(), settings, address.tool())
                    ? Refusal.deny(Servers.unavailable(address.server(), server.problem()))
                    : unknown(passage.toolName());
        }
        passage.record()
                .pinned(
                        entry.tool().definition().digest(),
                        entry.tool().contract().consequence());
        Access access = access(sender.agent(), entry);
        if (!access.listed()) {
            throw Refusal.unlisted(ReasonCode.NOT_GRANTED.because("The tool " + SafeText.quote(passage.toolName())
                    + " is not available to this agent. Use one from tools/list, or ask an admin to grant it."));
        }
        if (entry.status() == ToolStatus.APPROVED) {
            return new Resolved(settings, access, List.of());
        }
        Reason unpinned = unpinned(entry);
        if (!isUsable(entry)) {
            throw Refusal.deny(unpinned);
        }
        return new Resolved(settings, access, List.of(unpinned));
    }

    private static CatalogSnapshot.@Nullable Address address(CatalogSnapshot snapshot, Sender sender, String name) {
        return sender.server() == null ? snapshot.address(name) : new CatalogSnapshot.Address(sender.server(), name);
    }

    private boolean isUsable(CatalogEntry entry) {
        return entry.status() == ToolStatus.APPROVED
                || (entry.status() == ToolStatus.PENDING
                        && configuration.policy().rules().mode() == Mode.OBSERVE);
    }

    private Access access(Agent agent, CatalogEntry entry) {
        return accesses.get(
                new Key(agent, entry.id()),
                key -> configuration.policy().rules().access(agent, entry.tool()));
    }

    /** An agent learns that a server is down only if it could have used the tool. */
    private boolean wouldBeListed(Agent agent, ServerSettings server, String name) {
        try {
            ToolDefinition bare =
                    ToolDefinition.of(Json.object().put("name", name).set("inputSchema", Json.object()));
            Tool tool = Tool.of(server.name(), bare, server.contracts().contractFor(server.name(), name));
            return configuration.policy().rules().access(agent, tool).listed();
        } catch (InvalidToolException e) {
            return false;
        }
    }

    private static Refusal unknown(String name) {
        return Refusal.unlisted(
                ReasonCode.TOOL_UNKNOWN.because("Unknown tool " + SafeText.quote(name) + ". Use one from tools/list."));
    }

    private static Reason unpinned(CatalogEntry entry) {
        String name = SafeText.quote(entry.tool().server() + "/" + entry.tool().name());
        String state = entry.pinned() == null ? "has not been approved" : "has changed since it was approved";
        String next = entry.status() == ToolStatus.DENIED
                ? ", and an admin has refused it. Use another tool."
                : ". An admin can review it in the console, or with `plangate tools approve`.";
        return (entry.pinned() == null ? ReasonCode.TOOL_PENDING : ReasonCode.TOOL_CHANGED)
                .because("The tool " + name + " " + state + next);
    }
}
