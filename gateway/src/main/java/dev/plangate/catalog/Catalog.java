package dev.plangate.catalog;

import dev.plangate.audit.AuditRecords;
import dev.plangate.config.ServerSettings;
import dev.plangate.contract.Tool;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.io.Futures;
import dev.plangate.io.OverloadedException;
import dev.plangate.io.Workers;
import dev.plangate.store.PinStore;
import dev.plangate.store.StoredPins;
import dev.plangate.upstream.ListingObserver;
import dev.plangate.upstream.Upstream;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks what servers list against the pins, and publishes the result as snapshots. All changes happen on one thread
 * of its own; reading takes no lock.
 */
public final class Catalog implements ListingObserver, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Catalog.class);

    /** Names that a server no longer lists keep their pins, up to this multiple of {@code limits.tools}. */
    private static final int REMEMBERED_PER_LISTED = 2;

    private final Workers thread = new Workers("catalog", 1, 4096);
    private final Map<String, ServerPins> pins = new LinkedHashMap<>();
    private final Map<String, CompletableFuture<Void>> settled = new LinkedHashMap<>();
    private final List<Consumer<String>> listeners = new CopyOnWriteArrayList<>();
    private final int toolLimit;
    private volatile CatalogSnapshot snapshot;

    /** Blocks while the pins are loaded. */
    public Catalog(Collection<ServerSettings> servers, int toolLimit, PinStore store, AuditRecords records) {
        this.toolLimit = toolLimit;
        StoredPins stored = store.load().join();
        Map<String, ServerTools> starting = new LinkedHashMap<>();
        for (ServerSettings server : servers) {
            pins.put(server.name(), new ServerPins(server, stored, store, records));
            settled.put(server.name(), new CompletableFuture<>());
            starting.put(server.name(), ServerTools.starting(server.name()));
        }
        snapshot = new CatalogSnapshot(starting);
    }

    public CatalogSnapshot snapshot() {
        return snapshot;
    }

    /**
     * Completes, on any thread, when the server has been listed or has failed. The first to ask starts a bounded wait;
     * once that is over nobody waits again, so a hung server slows only the first lists.
     */
    public CompletableFuture<Void> settled(String server) {
        CompletableFuture<Void> first = Objects.requireNonNull(settled.get(server));
        return first.completeOnTimeout(null, Upstream.OPENING_WAIT.toMillis(), TimeUnit.MILLISECONDS);
    }

    public CompletableFuture<Void> allSettled() {
        return CompletableFuture.allOf(
                settled.keySet().stream().map(this::settled).toArray(CompletableFuture<?>[]::new));
    }

    /** The listener hears a server's name when its tools have changed. It must be brief. */
    public void onChange(Consumer<String> listener) {
        listeners.add(listener);
    }

    /**
     * Records an admin's ruling on the version with this {@link CatalogEntry#id}, and gives the entry as it was before.
     * Empty when no server offers that version any more. Repeating the ruling that stands changes nothing.
     */
    public CompletableFuture<Optional<CatalogEntry>> rule(String id, boolean approve, String person) {
        return thread.run(() -> {
            Optional<CatalogEntry> found =
                    snapshot.entries().filter(entry -> entry.id().equals(id)).findFirst();
            found.filter(entry -> entry.status() != (approve ? ToolStatus.APPROVED : ToolStatus.DENIED))
                    .ifPresent(entry -> {
                        String server = entry.tool().server();
                        pinsOf(server).rule(entry.tool().definition(), approve, person);
                        ServerTools before = current(server);
                        List<ToolDefinition> offered = before.tools().values().stream()
                                .map(sibling -> sibling.tool().definition())
                                .toList();
                        publish(new ServerTools(
                                server, describe(server, offered).tools(), before.problem()));
                    });
            return found;
        });
    }

    @Override
    public CompletableFuture<?> onListed(String server, List<ToolDefinition> tools) {
        return thread.run(() -> {
            requireRoom(server, tools);
            pinsOf(server).see(tools);
            ServerTools listed = describe(server, tools);
            if (publish(listed)) {
                report(listed);
            }
            return listed;
        });
    }

    @Override
    public void onUnavailable(String server, String why) {
        Futures.logFailure(thread.run(() -> publish(current(server).unavailable(why))), "Noting a server's failure");
    }

    @Override
    public void close() {
        thread.close();
    }

    private void requireRoom(String server, List<ToolDefinition> tools) {
        long others = snapshot.entries()
                .filter(entry -> !entry.tool().server().equals(server))
                .count();
        if (others + tools.size() > toolLimit
                || pinsOf(server).countWith(tools) > (long) REMEMBERED_PER_LISTED * toolLimit) {
            throw new OverloadedException("its tools would take the gateway past limits.tools (" + toolLimit + ")");
        }
    }

    /** An entry that has not changed stays the same object, and so keeps its compiled schema and cached grants. */
    private ServerTools describe(String server, List<ToolDefinition> offered) {
        ServerPins known = pinsOf(server);
        Map<String, CatalogEntry> before = current(server).tools();
        return ServerTools.listed(
                server,
                offered.stream()
                        .map(definition -> {
                            Pin pin = known.of(definition.name());
                            ToolStatus status = pin.statusOf(definition);
                            CatalogEntry old = before.get(definition.name());
                            if (old != null
                                    && old.status() == status
                                    && old.tool().definition().digest().equals(definition.digest())) {
                                return old;
                            }
                            Tool tool = Tool.of(
                                    server,
                                    definition,
                                    known.settings().contracts().contractFor(server, definition.name()));
                            return CatalogEntry.of(tool, status, pin.approved());
                        })
                        .toList());
    }

    /** Tells whether anything that a host can see has changed. */
    private boolean publish(ServerTools next) {
        ServerTools before = current(next.server());
        boolean changed =
                before.isAvailable() != next.isAvailable() || !before.tools().equals(next.tools());
        if (changed || !Objects.equals(before.problem(), next.problem())) {
            snapshot = snapshot.with(next);
        }
        Objects.requireNonNull(settled.get(next.server())).complete(null);
        if (changed) {
            listeners.forEach(listener -> listener.accept(next.server()));
        }
        return changed;
    }

    private void report(ServerTools listed) {
        Collection<CatalogEntry> entries = listed.tools().values();
        long waiting =
                entries.stream().filter(entry -> entry.status().awaitsPerson()).count();
        LOG.info(
                "Server {} offers {} tools{}",
                listed.server(),
                entries.size(),
                waiting == 0 ? "" : "; " + waiting + " wait for an admin (see `plangate tools list`)");
        pinsOf(listed.server())
                .settings()
                .contracts()
                .warnings(entries.stream().map(CatalogEntry::tool).toList())
                .forEach(warning -> LOG.warn("servers.{}.tools: {}", listed.server(), warning));
    }

    private ServerTools current(String server) {
        return Objects.requireNonNull(snapshot.server(server));
    }

    private ServerPins pinsOf(String server) {
        return Objects.requireNonNull(pins.get(server));
    }
}
