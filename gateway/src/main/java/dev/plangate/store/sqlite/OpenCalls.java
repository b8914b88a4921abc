package dev.plangate.store.sqlite;

import dev.plangate.store.CallKey;
import dev.plangate.store.Delivery;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Mutating calls whose answer is not known to have reached the host. Admission inserts a row under a growing id, and
 * a later batch deletes it, so the rows that a start finds are the calls that were in flight.
 */
final class OpenCalls implements Buffered {
    static final Duration REMEMBERED = Duration.ofHours(1);

    /** Only a call admitted after {@code lastAdmitted} is a repeat of this one; an earlier one merely ran beside it. */
    private record Undelivered(long id, long since, long lastAdmitted) {}

    /** A row to mark as undelivered, or with no time to delete. */
    private record Change(long id, @Nullable Long undeliveredAt) {}

    private final Clock clock;
    private final int capacity;
    private final AtomicLong lastId = new AtomicLong();

    // Guarded by this.
    private final Map<CallKey, Undelivered> oldestFirst = new LinkedHashMap<>();
    private List<Change> unwritten = new ArrayList<>();

    // Confined to the writer.
    private List<Change> flushing = List.of();

    OpenCalls(Clock clock, int capacity) {
        this.clock = clock;
        this.capacity = capacity;
    }

    /** The hour of a call that was in flight starts now, since its host could not retry while the gateway was down. */
    synchronized void load(Sql sql) throws SQLException {
        sql.update("UPDATE open_calls SET undelivered_at = ? WHERE undelivered_at IS NULL", clock.millis());
        lastId.set(sql.number("SELECT max(id) FROM open_calls"));
        try (ResultSet rows =
                sql.query("SELECT id, call_key, undelivered_at FROM open_calls ORDER BY undelivered_at, id")) {
            while (rows.next()) {
                remember(
                        new CallKey(rows.getString(2)),
                        new Undelivered(rows.getLong(1), rows.getLong(3), lastId.get()));
            }
        }
    }

    Delivery open(Sql sql, CallKey key) throws SQLException {
        long id = lastId.incrementAndGet();
        sql.update("INSERT INTO open_calls (id, call_key) VALUES (?, ?)", id, key.digest());
        AtomicBoolean settled = new AtomicBoolean();
        return fate -> {
            if (settled.compareAndSet(false, true)) {
                settle(id, key, fate);
            }
        };
    }

    synchronized boolean isUndelivered(CallKey key) {
        Undelivered entry = oldestFirst.get(key);
        return entry != null && !hasLapsed(entry);
    }

    @Override
    public synchronized boolean isDue() {
        return !unwritten.isEmpty();
    }

    @Override
    public void flush(Sql sql) throws SQLException {
        synchronized (this) {
            if (unwritten.isEmpty()) {
                return;
            }
            flushing = unwritten;
            unwritten = new ArrayList<>();
        }
        for (Change change : flushing) {
            if (change.undeliveredAt() == null) {
                sql.update("DELETE FROM open_calls WHERE id = ?", change.id());
            } else {
                sql.update(
                        "UPDATE open_calls SET undelivered_at = ? WHERE id = ?", change.undeliveredAt(), change.id());
            }
        }
    }

    @Override
    public void committed() {
        flushing = List.of();
    }

    @Override
    public synchronized void rolledBack() {
        unwritten.addAll(0, flushing);
        flushing = List.of();
    }

    private synchronized void settle(long id, CallKey key, Delivery.Fate fate) {
        if (fate == Delivery.Fate.UNDELIVERED) {
            long now = clock.millis();
            unwritten.add(new Change(id, now));
            remember(key, new Undelivered(id, now, lastId.get()));
            return;
        }
        unwritten.add(new Change(id, null));
        Undelivered earlier = oldestFirst.get(key);
        if (fate == Delivery.Fate.DELIVERED && earlier != null && id > earlier.lastAdmitted()) {
            forget(key);
        }
    }

    private void remember(CallKey key, Undelivered entry) {
        forget(key);
        oldestFirst.put(key, entry);
        while (!oldestFirst.isEmpty()) {
            Map.Entry<CallKey, Undelivered> oldest =
                    oldestFirst.entrySet().iterator().next();
            if (oldestFirst.size() <= capacity && !hasLapsed(oldest.getValue())) {
                return;
            }
            forget(oldest.getKey());
        }
    }

    private void forget(CallKey key) {
        Undelivered entry = oldestFirst.remove(key);
        if (entry != null) {
            unwritten.add(new Change(entry.id(), null));
        }
    }

    private boolean hasLapsed(Undelivered entry) {
        return clock.millis() - entry.since() >= REMEMBERED.toMillis();
    }
}
