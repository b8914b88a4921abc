package dev.plangate.store.sql;

import dev.plangate.store.CallKey;
import dev.plangate.store.Delivery;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Mutating calls whose answer is not known to have reached the host. Admission inserts a row under a growing id, and
 * a later batch deletes it, so the rows that a gateway leaves behind are the calls that were in flight.
 */
public final class OpenCalls implements Buffered {
    static final Duration REMEMBERED = Duration.ofHours(1);
    public static final String DELETE = "DELETE FROM open_calls WHERE id = ?";

    /** Only a call admitted after {@code lastAdmitted} is a repeat of this one; an earlier one merely ran beside it. */
    private record Undelivered(long id, long since, long lastAdmitted) {}

    /** A row to mark as undelivered, or with no time to delete. */
    private record Change(long id, CallKey key, @Nullable Long undeliveredAt) {}

    private final Clock clock;
    private final int capacity;
    private final AtomicLong lastId = new AtomicLong();
    private volatile long idsAbove;

    // Guarded by this.
    private final Map<CallKey, Undelivered> oldestFirst = new LinkedHashMap<>();
    private final List<Change> unwritten = new ArrayList<>();
    private final List<Long> ended = new ArrayList<>();

    // The open transaction's, on whichever thread that runs.
    private final List<Change> flushing = new ArrayList<>();
    private final List<Long> deleting = new ArrayList<>();

    OpenCalls(Clock clock, int capacity) {
        this.clock = clock;
        this.capacity = capacity;
    }

    /** Ids above this one are this process's. */
    public void countFrom(long id) {
        idsAbove = id;
        lastId.set(id);
    }

    public long nextId() {
        return lastId.incrementAndGet();
    }

    /** Makes memory agree with the table, but for what has still to be written. */
    public void load(Sql sql) throws SQLException {
        adopt(sql.list(
                "SELECT id, call_key, undelivered_at FROM open_calls WHERE undelivered_at IS NOT NULL"
                        + " ORDER BY undelivered_at, id",
                row -> new Change(row.getLong(1), new CallKey(row.getString(2)), row.getLong(3))));
    }

    private synchronized void adopt(List<Change> rows) {
        Set<Long> changing = unwritten.stream().map(Change::id).collect(Collectors.toSet());
        Set<Long> stored = rows.stream().map(Change::id).collect(Collectors.toSet());
        // This process's own mark may have been committed just after the rows were read.
        oldestFirst
                .values()
                .removeIf(entry ->
                        !stored.contains(entry.id()) && !(entry.id() > idsAbove && entry.id() <= lastId.get()));
        for (Change row : rows) {
            if (!changing.contains(row.id())) {
                heard(row.key(), row.id(), Objects.requireNonNull(row.undeliveredAt()));
            }
        }
    }

    /** A row is marked as undelivered. Of two for the same call, every replica keeps the same one. */
    public synchronized void heard(CallKey key, long id, long since) {
        Undelivered known = oldestFirst.get(key);
        if (known == null
                || hasLapsed(known)
                || (known.id() != id && (since == known.since() ? id > known.id() : since > known.since()))) {
            remember(key, new Undelivered(id, since, lastId.get()));
        }
    }

    synchronized void heardCleared(CallKey key, long id) {
        oldestFirst.computeIfPresent(key, (same, entry) -> entry.id() == id ? null : entry);
    }

    /** For the row with this id, once it is inserted. */
    public Delivery track(long id, CallKey key) {
        AtomicBoolean settled = new AtomicBoolean();
        return fate -> {
            if (settled.compareAndSet(false, true)) {
                settle(id, key, fate);
            }
        };
    }

    public synchronized boolean isUndelivered(CallKey key) {
        Undelivered entry = oldestFirst.get(key);
        return entry != null && !hasLapsed(entry);
    }

    /** Whether rows of calls that ended as usual wait to be deleted. */
    public synchronized boolean hasEnded() {
        return !ended.isEmpty();
    }

    /** Their ids, for the open transaction to delete. */
    public synchronized List<Long> takeEnded() {
        deleting.addAll(ended);
        ended.clear();
        return List.copyOf(deleting);
    }

    /** Whether something waits that the other replicas must hear of. */
    public synchronized boolean hasNews() {
        return !unwritten.isEmpty();
    }

    @Override
    public boolean isDue() {
        return hasEnded() || hasNews();
    }

    @Override
    public void flush(Sql sql) throws SQLException {
        if (!isDue()) {
            return;
        }
        List<Object[]> ids = new ArrayList<>();
        takeEnded().forEach(id -> ids.add(new Object[] {id}));
        sql.updateEach(DELETE, ids);
        synchronized (this) {
            flushing.addAll(unwritten);
            unwritten.clear();
        }
        for (Change change : flushing) {
            String key = change.key().digest();
            String id = Long.toString(change.id());
            Long since = change.undeliveredAt();
            if (since == null) {
                if (sql.update(DELETE, change.id()) > 0) {
                    sql.tell(Notice.UNDELIVERED_CLEARED, key, id);
                }
            } else if (sql.update("UPDATE open_calls SET undelivered_at = ? WHERE id = ?", since, change.id()) > 0) {
                sql.tell(Notice.UNDELIVERED, key, id, since.toString());
            }
        }
    }

    @Override
    public void committed() {
        flushing.clear();
        deleting.clear();
    }

    @Override
    public synchronized void rolledBack() {
        unwritten.addAll(0, flushing);
        ended.addAll(deleting);
        committed();
    }

    private synchronized void settle(long id, CallKey key, Delivery.Fate fate) {
        if (fate == Delivery.Fate.UNDELIVERED) {
            long now = clock.millis();
            unwritten.add(new Change(id, key, now));
            // Another replica may have taken this one for dead, and marked the same row.
            heardCleared(key, id);
            remember(key, new Undelivered(id, now, lastId.get()));
            return;
        }
        ended.add(id);
        Undelivered earlier = oldestFirst.get(key);
        if (earlier != null
                && (earlier.id() == id || (fate == Delivery.Fate.DELIVERED && id > earlier.lastAdmitted()))) {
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
            unwritten.add(new Change(entry.id(), key, null));
        }
    }

    private boolean hasLapsed(Undelivered entry) {
        return clock.millis() - entry.since() >= REMEMBERED.toMillis();
    }
}
