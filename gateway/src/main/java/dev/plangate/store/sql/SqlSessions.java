package dev.plangate.store.sql;

import dev.plangate.store.SessionStore;
import dev.plangate.store.StoredSession;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** MCP sessions. */
final class SqlSessions implements SessionStore {
    private static final String DELETE_USES = "DELETE FROM run_sessions WHERE session = ?";
    private static final String DELETE_GRANTS = "DELETE FROM session_grants WHERE session = ?";
    private static final String DELETE_SESSION = "DELETE FROM sessions WHERE id = ?";

    private final Writes writer;
    private final Reader reader;
    private final Touches touches;
    private final Clock clock;
    private final List<Consumer<String>> listeners = new CopyOnWriteArrayList<>();

    SqlSessions(Writes writer, Reader reader, Touches touches, Clock clock) {
        this.writer = writer.holding(Locks.SESSIONS);
        this.reader = reader;
        this.touches = touches;
        this.clock = clock;
    }

    @Override
    public CompletableFuture<Boolean> create(StoredSession session, int agentLimit) {
        Sql.Work<Boolean> insert =
                sql -> sql.number("SELECT count(*) FROM sessions WHERE agent = ?", session.agent()) < agentLimit
                        && sql.update(
                                        "INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?)",
                                        session.id(),
                                        session.agent(),
                                        session.endpoint(),
                                        session.revision(),
                                        session.created(),
                                        session.lastSeen(),
                                        session.capabilities())
                                == 1;
        return writer.submit(false, session.capabilities().length(), insert, created -> {});
    }

    @Override
    public CompletableFuture<Optional<StoredSession>> find(String id) {
        long touched = touches.unwritten(id);
        return reader.read(sql -> sql.first(
                "SELECT agent, endpoint, revision, capabilities, created_at, seen_at FROM sessions WHERE id = ?",
                row -> new StoredSession(
                        id,
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getString(4),
                        Instant.ofEpochMilli(row.getLong(5)),
                        Instant.ofEpochMilli(Math.max(touched, row.getLong(6)))),
                id));
    }

    @Override
    public void touch(String id) {
        touches.add(id, clock.millis());
    }

    @Override
    public CompletableFuture<Boolean> end(String id) {
        Sql.Work<Boolean> end = sql -> {
            sql.tell(Notice.SESSION_ENDED, id);
            return delete(sql, id);
        };
        return writer.holding(Locks.QUESTIONS).submit(false, 0, end, existed -> announce(id));
    }

    @Override
    public CompletableFuture<List<String>> expireIdle(Duration idle) {
        Sql.Work<List<String>> expire = sql -> {
            touches.writeNow(sql);
            // Or a clock that ran ahead would keep its sessions, and their places in the limit, until that time came.
            sql.update(
                    "UPDATE sessions SET seen_at = ? WHERE seen_at > ?",
                    clock.instant(),
                    clock.instant().plus(idle));
            List<String> ids = sql.list(
                    "SELECT id FROM sessions WHERE seen_at < ?",
                    row -> row.getString(1),
                    clock.instant().minus(idle));
            List<Object[]> rows = ids.stream().map(id -> new Object[] {id}).toList();
            for (String deletion : List.of(DELETE_USES, DELETE_GRANTS, DELETE_SESSION)) {
                sql.updateEach(deletion, rows);
            }
            ids.forEach(id -> sql.tell(Notice.SESSION_ENDED, id));
            return ids;
        };
        return writer.holding(Locks.QUESTIONS).submit(false, 0, expire, ids -> ids.forEach(this::announce));
    }

    @Override
    public void onEnded(Consumer<String> listener) {
        listeners.add(listener);
    }

    static boolean delete(Sql sql, String id) throws SQLException {
        sql.update(DELETE_USES, id);
        sql.update(DELETE_GRANTS, id);
        return sql.update(DELETE_SESSION, id) == 1;
    }

    void announce(String id) {
        listeners.forEach(listener -> listener.accept(id));
    }
}
