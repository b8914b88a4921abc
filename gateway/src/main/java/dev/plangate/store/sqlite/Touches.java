package dev.plangate.store.sqlite;

import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** When sessions were last used, gathered in memory and written now and then. */
final class Touches implements Buffered {
    /** A touch beyond this is dropped, which at worst lets a session expire that has been used once. */
    private static final int MOST_UNWRITTEN = 100_000;

    private final long periodNanos;
    private final Map<String, Long> unwritten = new ConcurrentHashMap<>();

    // Confined to the writer.
    private Map<String, Long> flushing = Map.of();
    private long flushedAt = System.nanoTime();

    Touches(Duration period) {
        this.periodNanos = period.toNanos();
    }

    void add(String session, long millis) {
        if (unwritten.replace(session, millis) == null && unwritten.size() < MOST_UNWRITTEN) {
            unwritten.put(session, millis);
        }
    }

    /** Zero when there is none. Ask before reading the row: a touch leaves memory only after its commit. */
    long unwritten(String session) {
        return unwritten.getOrDefault(session, 0L);
    }

    void writeNow(Sql sql) throws SQLException {
        flushing = new HashMap<>(unwritten);
        flushedAt = System.nanoTime();
        for (Map.Entry<String, Long> touch : flushing.entrySet()) {
            sql.update("UPDATE sessions SET seen_at = max(seen_at, ?) WHERE id = ?", touch.getValue(), touch.getKey());
        }
    }

    @Override
    public boolean isDue() {
        return !unwritten.isEmpty() && System.nanoTime() - flushedAt >= periodNanos;
    }

    @Override
    public void flush(Sql sql) throws SQLException {
        if (isDue()) {
            writeNow(sql);
        }
    }

    @Override
    public void committed() {
        flushing.forEach(unwritten::remove);
        flushing = Map.of();
    }

    @Override
    public void rolledBack() {
        flushing = Map.of();
    }
}
