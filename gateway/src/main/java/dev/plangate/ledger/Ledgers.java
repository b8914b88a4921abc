package dev.plangate.ledger;

import dev.plangate.config.Configuration;
import dev.plangate.document.Sha256;
import dev.plangate.io.Futures;
import dev.plangate.io.Workers;
import dev.plangate.key.KeyRing;
import dev.plangate.provenance.Ledger;
import dev.plangate.provenance.Notes;
import dev.plangate.provenance.Origin;
import dev.plangate.provenance.Said;
import dev.plangate.store.LedgerStore;
import dev.plangate.store.LedgerStore.Append;
import dev.plangate.store.LedgerStore.Head;
import dev.plangate.store.RunRef;
import dev.plangate.store.StateReader;
import dev.plangate.store.Store;
import dev.plangate.store.StoredRun;
import java.time.Clock;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * The ledgers of the runs that were busy last. The store is the truth: a copy is dropped when memory is short or its
 * run ends, and is read again when next needed. Futures complete on any thread.
 */
public final class Ledgers {
    private static final int QUICK_TEXT_BYTES = 32 << 10;

    /** Pages up to this size are added by the thread that committed them, so that admissions seldom find memory behind. */
    private static final int QUICK_PAGE_BYTES = 16 << 10;

    /** How much of a ledger is kept, and for how long after its run's last result. */
    public record Keeping(long bytes, Duration idle) {
        /** A token that an orchestrator holds is in no store, so no ledger ends sooner than a plan could. */
        public static Keeping of(Configuration configuration) {
            Duration idle = configuration.provenance().idle();
            Duration plan = configuration.plans().maxLifetime();
            return new Keeping(configuration.limits().ledgerBytes(), idle.compareTo(plan) > 0 ? idle : plan);
        }
    }

    /** The pages for a text, which the caller commits, and then passes to {@link #committed}. */
    public record Draft(RunLedger against, Origin origin, Said text, Keeping keeping, Append pages) {}

    private enum Read {
        ALL,
        MORE,
        ENDED
    }

    private final LedgerStore store;
    private final String secret;
    private final Workers workers;
    private final Clock clock;
    private final long heapBudget;
    private final Map<RunRef, RunLedger> oldestFirst = new LinkedHashMap<>(16, 0.75f, true);
    private long heapBytes;

    /** The end of the line of copies that lack more than a slice. */
    private CompletableFuture<Void> lastLongRead = Futures.done();

    /** {@code heapBudget} is for all copies together. The one in use stays even if it alone is larger. */
    public Ledgers(Store store, KeyRing key, Workers workers, Clock clock, long heapBudget) {
        this.store = store.ledgers();
        this.secret = secretOf(key);
        this.workers = workers;
        this.clock = clock;
        this.heapBudget = heapBudget;
    }

    /** For a command that judges with no gateway. Blocks. */
    public static Ledger read(RunRef run, StateReader state, KeyRing key) {
        while (true) {
            RunLedger copy = empty(run, secretOf(key));
            LedgerStore.Slice slice = state.ledger(run, Head.NONE);
            while (copy.add(slice.head().epoch(), slice.first(), slice.pages())) {
                if (slice.pages().isEmpty() || copy.reaches(slice.head())) {
                    return copy.ledger();
                }
                slice = state.ledger(run, copy.head());
            }
        }
    }

    /** Complete at once, unless the run is not in memory. */
    public CompletableFuture<RunLedger> of(RunRef run) {
        RunLedger copy;
        synchronized (this) {
            copy = oldestFirst.get(run);
            if (copy != null) {
                return copy.loaded;
            }
            copy = empty(run, secret);
            oldestFirst.put(run, copy);
        }
        RunLedger fresh = copy;
        Futures.then(Futures.attempt(() -> catchUp(fresh)), fresh.loaded::complete, failure -> {
            drop(fresh);
            fresh.loaded.completeExceptionally(failure);
        });
        return fresh.loaded;
    }

    /** Gives a copy that has all that was committed before this was called: another, if that ledger has ended. */
    public CompletableFuture<RunLedger> catchUp(RunLedger copy) {
        return readSlice(copy)
                .thenCompose(read -> read == Read.MORE ? readOnInTurn(copy) : CompletableFuture.completedFuture(read))
                .thenCompose(read -> read == Read.ENDED ? of(copy.run) : CompletableFuture.completedFuture(copy));
    }

    public CompletableFuture<Draft> draft(RunRef run, Origin origin, Said text, Keeping keeping) {
        CompletableFuture<RunLedger> copy = of(run);
        // A copy that is being read completes on the store's thread, where no scanning belongs.
        boolean slow = text.bytes() > QUICK_TEXT_BYTES || !copy.isDone();
        return copy.thenCompose(against -> workers.runIf(slow, () -> {
            List<byte[]> pages = Notes.of(against.ledger(), origin, text, keeping.bytes);
            return new Draft(
                    against,
                    origin,
                    text,
                    keeping,
                    new Append(run, pages, clock.instant().plus(keeping.idle)));
        }));
    }

    /**
     * Once this succeeds the text may be shown. A draft leaves out what its copy had, so if that ledger ended meanwhile
     * the text is noted again.
     */
    public CompletableFuture<Void> committed(Draft draft, Head head) {
        List<byte[]> pages = draft.pages.pages();
        return add(draft.against, head.epoch(), head.version() - pages.size() + 1, pages)
                .thenCompose(added ->
                        added ? Futures.done() : note(draft.pages.run(), draft.origin, draft.text, draft.keeping));
    }

    /** For text that comes with no outcome. */
    public CompletableFuture<Void> note(RunRef run, Origin origin, Said text, Keeping keeping) {
        return draft(run, origin, text, keeping)
                .thenCompose(draft -> store.append(draft.pages).thenCompose(head -> committed(draft, head)));
    }

    public synchronized void forget(RunRef run) {
        RunLedger copy = oldestFirst.remove(run);
        heapBytes -= copy == null ? 0 : copy.countedBytes;
    }

    synchronized int runsInMemory() {
        return oldestFirst.size();
    }

    /** Long reads take turns, or many full runs that came back at once would all be in memory together. */
    private CompletableFuture<Read> readOnInTurn(RunLedger copy) {
        CompletableFuture<Void> mine = new CompletableFuture<>();
        CompletableFuture<Void> before;
        synchronized (this) {
            before = lastLongRead;
            lastLongRead = mine;
        }
        CompletableFuture<Read> read = before.thenCompose(turn -> readOn(copy));
        // Elsewhere, so that a long line of failures does not unwind on one stack.
        Futures.always(read, () -> mine.completeAsync(() -> null));
        return read;
    }

    private CompletableFuture<Read> readOn(RunLedger copy) {
        return readSlice(copy)
                .thenCompose(read -> read == Read.MORE ? readOn(copy) : CompletableFuture.completedFuture(read));
    }

    private CompletableFuture<Read> readSlice(RunLedger copy) {
        return store.read(copy.run, copy.head())
                .thenCompose(slice -> add(copy, slice.head().epoch(), slice.first(), slice.pages())
                        .thenApply(added -> {
                            if (!added) {
                                return Read.ENDED;
                            }
                            return slice.pages().isEmpty() || copy.reaches(slice.head()) ? Read.ALL : Read.MORE;
                        }));
    }

    private CompletableFuture<Boolean> add(RunLedger copy, long epoch, long first, List<byte[]> pages) {
        long bytes = 0;
        for (byte[] page : pages) {
            bytes += page.length;
        }
        return workers.runIf(bytes > QUICK_PAGE_BYTES, () -> {
            boolean added = copy.add(epoch, first, pages);
            if (added) {
                count(copy, copy.ledger().heapBytes());
            } else {
                drop(copy);
            }
            return added;
        });
    }

    private synchronized void count(RunLedger copy, long bytes) {
        if (!copy.equals(oldestFirst.get(copy.run))) {
            return;
        }
        heapBytes += bytes - copy.countedBytes;
        copy.countedBytes = bytes;
        if (heapBytes > heapBudget) {
            Iterator<RunLedger> coldest = oldestFirst.values().iterator();
            while (heapBytes > heapBudget && coldest.hasNext()) {
                RunLedger cold = coldest.next();
                // One that is being read would stay in memory all the same, and be read a second time.
                if (!cold.equals(copy) && cold.loaded.isDone()) {
                    heapBytes -= cold.countedBytes;
                    coldest.remove();
                }
            }
        }
    }

    private synchronized void drop(RunLedger copy) {
        if (oldestFirst.remove(copy.run, copy)) {
            heapBytes -= copy.countedBytes;
        }
    }

    private static String secretOf(KeyRing key) {
        return HexFormat.of().formatHex(key.keys().digests().ledgers());
    }

    /** Each run has its own key, so the store does not show that two runs read the same thing. */
    private static RunLedger empty(RunRef run, String secret) {
        return new RunLedger(run, new Ledger(HexFormat.of().parseHex(Sha256.hex(secret + StoredRun.idOf(run)))));
    }
}
