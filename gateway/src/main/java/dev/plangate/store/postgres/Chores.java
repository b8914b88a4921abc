package dev.plangate.store.postgres;

import dev.plangate.io.Pause;
import dev.plangate.store.ChainHead;
import dev.plangate.store.sql.Buffered;
import dev.plangate.store.sql.Locks;
import dev.plangate.store.sql.Notice;
import dev.plangate.store.sql.Sql;
import dev.plangate.store.sql.SqlStore;
import dev.plangate.store.sql.Write;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** The writes that nobody asks for. Each is a transaction of its own, so that no call's batch holds their locks. */
final class Chores {
    /** The step of the sequence {@code call_ranges}. */
    private static final long CALL_RANGE = 1L << 38;

    private static final Duration SWEEP_EVERY = Duration.ofMinutes(1);

    private record Dead(ChainHead head, long firstCall) {}

    private final String self;
    private final SqlStore.Parts parts;
    private final Clock clock;
    private final AtomicBoolean orphans = new AtomicBoolean();
    private Pause untilNextSweep = Pause.NONE;

    Chores(String self, SqlStore.Parts parts, Clock clock) {
        this.self = self;
        this.parts = parts;
        this.clock = clock;
    }

    /** From any thread: a replica that has gone has left a chain behind. */
    void noteOrphans() {
        orphans.set(true);
    }

    /** {@code budgets} is whether a budget is about to be spent. */
    List<Write<?>> due(boolean budgets) {
        List<Write<?>> due = new ArrayList<>();
        if (orphans.getAndSet(false)) {
            due.add(chore(Locks.EVERYTHING, this::buryTheDead));
        }
        if (parts.openCalls().hasNews()) {
            due.add(chore(Locks.OPEN_CALLS, parts.openCalls()::flush));
        }
        for (Buffered uses : parts.lastUses()) {
            if (uses.isDue()) {
                due.add(chore(Locks.SESSIONS, uses::flush));
            }
        }
        if (budgets && parts.budgets().needsTidying()) {
            due.add(chore(Locks.EVERYTHING, parts.budgets()::tidyIfDue));
        }
        Instant now = clock.instant();
        if (!untilNextSweep.lastsAt(now)) {
            untilNextSweep = Pause.of(now, SWEEP_EVERY);
            due.add(chore(Locks.NONE, sql -> {
                if (PostgresLedgers.sweep(sql, now.toEpochMilli())) {
                    untilNextSweep = Pause.NONE;
                }
            }));
        }
        return due;
    }

    /**
     * Signs for the ends of the chains of replicas that have gone. One that was only cut off finds its row missing, and
     * starts another chain. Needs {@link Locks#EVERYTHING}.
     */
    void buryTheDead(Sql sql) throws SQLException {
        for (Dead dead : sql.list(
                "DELETE FROM writers WHERE replica != ? AND replica NOT IN (SELECT unnest(living_replicas()))"
                        + " RETURNING chain, seq, hash, first_call",
                row -> new Dead(new ChainHead(row.getString(1), row.getLong(2), row.getString(3)), row.getLong(4)),
                self)) {
            parts.chain().vouchForEnd(sql, dead.head());
            markUndelivered(sql, dead.firstCall());
        }
        sql.update("DELETE FROM replicas WHERE seen_at < clock_timestamp() - interval '1 minute'");
    }

    /** Part of this replica's last transaction. */
    void leave(Sql sql) throws SQLException {
        markUndelivered(sql, sql.number("SELECT first_call FROM writers WHERE replica = ?", self));
    }

    /** The calls that were in flight on one replica. This one learns of them from its own notices. */
    private void markUndelivered(Sql sql, long firstCall) throws SQLException {
        String now = Long.toString(clock.millis());
        for (String[] words : sql.list(
                "UPDATE open_calls SET undelivered_at = ? WHERE id > ? AND id < ? AND undelivered_at IS NULL"
                        + " RETURNING call_key, id",
                row -> new String[] {row.getString(1), row.getString(2), now},
                Long.parseLong(now),
                firstCall,
                firstCall + CALL_RANGE)) {
            sql.tell(Notice.ORPHANED, words);
        }
    }

    private static Write<?> chore(Locks locks, Sql.Action action) {
        return Write.chore(locks, action, () -> {});
    }
}
