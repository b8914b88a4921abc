package dev.plangate.approval;

import dev.plangate.catalog.Catalog;
import dev.plangate.catalog.CatalogEntry;
import dev.plangate.io.Futures;
import dev.plangate.replica.Turns;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one place to hear that a call, a plan or a tool now waits for a person. Joining an item is no arrival. */
public final class Arrivals {
    private static final Logger LOG = LoggerFactory.getLogger(Arrivals.class);
    private static final Duration TOLD_FOR = Duration.ofHours(1);

    private final List<Consumer<Arrival>> listeners = new CopyOnWriteArrayList<>();
    private final Catalog catalog;
    private Set<String> waitingTools = Set.of();
    private volatile Function<String, CompletableFuture<Boolean>> isOursToTell =
            id -> CompletableFuture.completedFuture(true);

    public Arrivals(CallApprovals calls, PlanApprovals plans, Catalog catalog) {
        this.catalog = catalog;
        calls.onArrival(this::announce);
        plans.onArrival(this::announce);
        catalog.onWaitingChange(this::lookForTools);
    }

    /**
     * The listener runs on the store's or the catalog's thread, after the commit, and must be brief. The first listener
     * also hears of the tools that wait already, as they do after a restart.
     */
    public void listen(Consumer<Arrival> listener) {
        listeners.add(listener);
        lookForTools();
    }

    /** Every replica finds the same tool waiting, and one should say so. Call it before anyone listens. */
    public void takeTurns(Turns turns) {
        isOursToTell = id -> turns.isFirst(id, TOLD_FOR).exceptionally(betterTwiceThanNever -> true);
    }

    private synchronized void lookForTools() {
        if (listeners.isEmpty()) {
            return;
        }
        Set<String> before = waitingTools;
        waitingTools = catalog.snapshot()
                .everything()
                .filter(entry -> entry.status().awaitsPerson())
                .map(CatalogEntry::id)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        waitingTools.stream()
                .filter(id -> !before.contains(id))
                .forEach(id -> Futures.then(
                        isOursToTell.apply(id),
                        ours -> {
                            if (ours) {
                                announce(new Arrival(id, ItemKind.TOOL, null));
                            }
                        },
                        never -> {}));
    }

    private void announce(Arrival arrival) {
        for (Consumer<Arrival> listener : listeners) {
            try {
                listener.accept(arrival);
            } catch (RuntimeException e) {
                LOG.error("A listener failed to take {}", arrival.id(), e);
            }
        }
    }
}
