package dev.plangate.catalog;

import dev.plangate.advice.Screener;
import dev.plangate.audit.AuditRecords;
import dev.plangate.config.Configuration;
import dev.plangate.config.FoundTool;
import dev.plangate.config.Lock;
import dev.plangate.config.PinSettings;
import dev.plangate.config.ServerSettings;
import dev.plangate.contract.Tool;
import dev.plangate.grant.PolicyRules;
import dev.plangate.io.Futures;
import dev.plangate.io.Workers;
import dev.plangate.store.PinStore;
import dev.plangate.store.StoreException;
import dev.plangate.store.StoredPins;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks what servers list against the pins, and publishes the result as snapshots. All changes happen on one thread
 * of its own; reading takes no lock.
 */
public final class Catalog implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Catalog.class);

    private record Setup(
            Collection<ServerSettings> servers,
            PinSettings pins,
            @Nullable PolicyRules rules,
            @Nullable String admin,
            @Nullable Screener screener) {}

    private final Workers thread = new Workers("catalog", 1, 4096);
    private final PinStore store;
    private final AuditRecords records;
    private final Announcer announcer = new Announcer();
    private final Intake intake;
    private final Function<Configuration, Optional<Screener>> screeners;

    private volatile Edition edition = Edition.NONE;
    private boolean secondReview = true;

    /**
     * It has no servers until it is revised.
     *
     * @param screeners gives the screener, if a configuration has one, that reads what nobody has approved
     */
    public Catalog(
            int toolLimit,
            PinStore store,
            AuditRecords records,
            Function<Configuration, Optional<Screener>> screeners) {
        this.store = store;
        this.records = records;
        this.intake = new Intake(() -> edition, announcer, toolLimit);
        this.screeners = screeners;
    }

    /**
     * Goes over to this configuration. The {@code kept} servers keep their listings; the others begin with their pins
     * alone. Blocks.
     *
     * @param adopt is given the new edition, while nothing else changes. If it throws, the catalog stays as it was.
     */
    public void revise(Configuration next, Set<String> kept, Consumer<Edition> adopt) {
        String admin = PinSettings.admins(next.people()).stream().findFirst().orElse(null);
        revise(
                new Setup(
                        next.servers().values(),
                        next.pins(),
                        next.policy().rules(),
                        admin,
                        screeners.apply(next).orElse(null)),
                kept,
                adopt);
    }

    /** For servers alone: with no lock, and no grants for review to judge by. */
    public void revise(Collection<ServerSettings> servers, Set<String> kept, Consumer<Edition> adopt) {
        revise(new Setup(servers, PinSettings.DEFAULT, null, null, null), kept, adopt);
    }

    private void revise(Setup next, Set<String> kept, Consumer<Edition> adopt) {
        thread.run(() -> {
                    Edition before = edition;
                    Edition drafted = draft(next, kept);
                    recordSecondReview(next);
                    adopt.accept(drafted);
                    before.feeds().forEach((server, feed) -> {
                        if (!kept.contains(server)) {
                            feed.end();
                        }
                    });
                    edition = drafted;
                    next.servers().forEach(server -> adopt(server, next, before));
                    return drafted;
                })
                .join();
    }

    /** Reads the pins again, for when someone else has written to the store. */
    public CompletableFuture<?> refresh() {
        return thread.run(() -> {
            StoredPins stored = store.load().join();
            edition.feeds().forEach((server, feed) -> {
                feed.pins().follow(stored);
                restate(server);
            });
            return stored;
        });
    }

    /** Takes in the versions that each other replica is offered of a server, and gives this one's own, by server. */
    CompletableFuture<Map<String, Set<String>>> besideOffers(Function<String, List<Set<String>>> elsewhere) {
        return thread.run(() -> {
            Map<String, Set<String>> own = new HashMap<>();
            for (ServerTools offered : snapshot().servers()) {
                String server = offered.server();
                own.put(server, ForeignOffers.versions(offered.here()));
                ForeignOffers.beside(offered, elsewhere.apply(server), edition.pinsOf(server), store)
                        .ifPresent(entries -> {
                            edition.put(offered.withElsewhere(entries));
                            announcer.announceWaiting();
                        });
            }
            return own;
        });
    }

    public CatalogSnapshot snapshot() {
        return edition.snapshot();
    }

    /** As {@link Edition#settled}, for every server, and with its prompts. */
    public CompletableFuture<Void> allSettled() {
        Edition now = edition;
        return Futures.whenAll(now.feeds().keySet().stream().map(now::settledWithPrompts));
    }

    /** The listener hears a server's name and the {@code list_changed} notification to send for it. It must be brief. */
    public void onChange(BiConsumer<String, String> listener) {
        announcer.onChange(listener);
    }

    /** The listener runs whenever what waits for an admin may have changed. It must be brief. */
    public void onWaitingChange(Runnable listener) {
        announcer.onWaitingChange(listener);
    }

    /** Rules on the version with this {@link CatalogEntry#id}. Empty when no server offers that version any more. */
    public CompletableFuture<Optional<Ruling.Result>> rule(String id, Ruling ruling) {
        return thread.run(() -> snapshot()
                .everything()
                .filter(entry -> entry.id().equals(id))
                .findFirst()
                .map(entry ->
                        rule(entry.tool().server(), List.of(entry), ruling).get(0)));
    }

    /**
     * Approves all of a server that waits and is not blocked, in one transaction. Empty, and nothing is approved, unless
     * {@code shown} is the {@link CatalogEntry#digestOf digest of} exactly those versions.
     */
    public CompletableFuture<Optional<List<Ruling.Result>>> approveAll(String server, String shown, String person) {
        return thread.run(() -> Optional.ofNullable(snapshot().server(server))
                .map(offered -> offered.everything()
                        .filter(CatalogEntry::awaitsPlainApproval)
                        .toList())
                .filter(waiting -> CatalogEntry.digestOf(waiting.stream().map(CatalogEntry::id))
                        .equals(shown))
                .map(waiting -> rule(server, waiting, new Ruling(true, person, null))));
    }

    /** Every kept version of one name, offered or not. Empty when there is none. Completes on any thread. */
    public CompletableFuture<Optional<History>> history(String server, String name) {
        Edition now = edition;
        Feed feed = now.feeds().get(server);
        return feed == null
                ? CompletableFuture.completedFuture(Optional.empty())
                : store.load()
                        .thenApply(stored -> stored.pins().stream()
                                .filter(pin -> pin.server().equals(server)
                                        && pin.tool().equals(name))
                                .findFirst()
                                .map(pin -> new History(
                                        pin,
                                        now.offersOf(server),
                                        feed.pins().judge().screen())));
    }

    /** All that is approved. Names that a server no longer lists are left out, unless it cannot be reached. */
    public CompletableFuture<Lock> lock() {
        return thread.run(() -> {
            Map<String, Map<String, List<Lock.Entry>>> servers = new HashMap<>();
            snapshot().servers().forEach(offered -> servers.put(offered.server(), lockOf(offered)));
            servers.keySet().removeIf(FoundTool::isServer);
            return new Lock(servers);
        });
    }

    @Override
    public void close() {
        thread.close();
    }

    private Map<String, List<Lock.Entry>> lockOf(ServerTools offered) {
        ServerPins pins = edition.pinsOf(offered.server());
        Set<String> names = new HashSet<>();
        offered.everything().forEach(entry -> names.add(entry.tool().name()));
        if (!offered.isAvailable()) {
            names.addAll(pins.names());
            names.addAll(pins.judge().settings().lock().of(offered.server()).keySet());
        }
        Map<String, List<Lock.Entry>> locked = new HashMap<>();
        names.forEach(name -> locked.put(name, pins.judge().lockEntries(name, pins.of(name))));
        locked.values().removeIf(List::isEmpty);
        return locked;
    }

    private List<Ruling.Result> rule(String server, List<CatalogEntry> entries, Ruling ruling) {
        Map<String, Set<String>> stillOffered = edition.offersOf(server)
                .everything()
                .map(CatalogEntry::tool)
                .collect(Collectors.groupingBy(
                        Tool::name, Collectors.mapping(tool -> tool.definition().digest(), Collectors.toSet())));
        List<Ruling.Result> results = edition.pinsOf(server).rule(entries, ruling, stillOffered);
        restate(server);
        return results;
    }

    private void restate(String server) {
        ServerTools before = edition.offersOf(server);
        ServerPins pins = edition.pinsOf(server);
        edition.put(Entries.restated(before, pins, pins.judge()));
        announcer.announceStatuses(before, edition.offersOf(server));
    }

    private Edition draft(Setup next, Set<String> kept) {
        StoredPins stored = store.load().join();
        Map<String, Feed> feeds = new LinkedHashMap<>();
        CatalogSnapshot drafted = CatalogSnapshot.EMPTY;
        for (ServerSettings server : next.servers()) {
            String name = server.name();
            if (kept.contains(name)) {
                ServerPins pins = edition.pinsOf(name);
                Judge judge = new Judge(server, next.pins(), pins.judge().screen());
                feeds.put(name, Objects.requireNonNull(edition.feeds().get(name)));
                drafted = drafted.with(Entries.restated(edition.offersOf(name), pins, judge));
            } else {
                Judge judge = new Judge(
                        server, next.pins(), new Screen(name, () -> toolsBeside(name)).consulting(next.screener()));
                feeds.put(name, new Feed(intake, thread, new ServerPins(judge, stored, store, records)));
                drafted = drafted.with(ServerTools.starting(name));
            }
        }
        return new Edition(feeds, drafted);
    }

    private void adopt(ServerSettings server, Setup next, Edition earlier) {
        ServerPins pins = edition.pinsOf(server.name());
        Judge was = pins.judge();
        pins.adopt(new Judge(server, next.pins(), was.screen()));
        was.screen().consulting(next.screener()).adopt(server.contracts(), next.rules());
        ServerTools now = edition.offersOf(server.name());
        ServerTools before = earlier.snapshot().server(server.name());
        try {
            pins.seeAgain(now.everything().map(CatalogEntry::tool).toList());
        } catch (CompletionException | StoreException e) {
            // The configuration is in force by now, and what it holds back does not depend on this note.
            LOG.warn("The pins of {} will be noted at its next listing: {}", server.name(), Futures.describe(e));
        }
        if (before != null && now.isAvailable()) {
            announcer.announceStatuses(before, now);
            if (!server.contracts().equals(was.server().contracts())) {
                Entries.report(now, server.contracts());
            }
        }
    }

    /** Before it takes effect, and at each start while it is off. */
    private void recordSecondReview(Setup next) {
        boolean wanted = next.pins().secondReview();
        if (wanted != secondReview) {
            String admin = wanted ? null : next.admin();
            store.write(List.of(), List.of(records.secondReview(wanted, admin))).join();
            secondReview = wanted;
        }
    }

    private List<String> toolsBeside(String server) {
        return snapshot().servers().stream()
                .filter(other -> !other.server().equals(server))
                .flatMap(other -> other.tools(null).keySet().stream())
                .toList();
    }
}
