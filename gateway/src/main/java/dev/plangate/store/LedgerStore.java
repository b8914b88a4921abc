package dev.plangate.store;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * Each run's provenance ledger, as opaque pages that are numbered from 1 with no gaps and never change. A ledger goes
 * whole or not at all: with {@link RunStore#end}, or some time after its {@code keepUntil} once the run has no session
 * and no plan that waits or is in force.
 */
public interface LedgerStore {
    /** A {@link Slice} ends with the page that reaches this size. */
    int SLICE_BYTES = 128 << 10;

    /**
     * How far a ledger has come.
     *
     * @param epoch tells a ledger from an earlier one of the same run; 0 only when there is none
     * @param version the number of its last page
     */
    record Head(long epoch, long version) {
        public static final Head NONE = new Head(0, 0);
    }

    /**
     * Pages to add in a row. With none, it only keeps a ledger that exists for longer.
     *
     * @param keepUntil never shortens what an earlier one asked for
     */
    record Append(RunRef run, List<byte[]> pages, Instant keepUntil) {
        public long bytes() {
            long bytes = 0;
            for (byte[] page : pages) {
                bytes += page.length;
            }
            return bytes;
        }
    }

    /** Pages in a row, of which the first has the number {@code first}. All belong to {@code head}'s epoch. */
    record Slice(Head head, long first, List<byte[]> pages) {}

    /**
     * What admission asks of a call's judging.
     *
     * @param holdsAt is given a head no older than the last commit before the admission's own transaction. It is brief,
     *     and may be asked more than once, on any thread.
     */
    record Check(RunRef run, Predicate<Head> holdsAt) {}

    /** Gives the head just after these pages. For a result's pages, see {@link CallStore#finishNoting}. */
    CompletableFuture<Head> append(Append pages);

    /** The pages after {@code known}, or from the first if that is of another epoch. */
    CompletableFuture<Slice> read(RunRef run, Head known);
}
