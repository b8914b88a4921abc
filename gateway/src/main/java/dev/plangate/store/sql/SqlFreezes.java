package dev.plangate.store.sql;

import dev.plangate.document.WireNames;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.CallBounds;
import dev.plangate.store.Freeze;
import dev.plangate.store.FreezeStore;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Freezes. The table is read at the start and after each change, whichever replica made it. */
public final class SqlFreezes implements FreezeStore, Buffered {
    private final Writes writer;
    private final Chain chain;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

    /** As the open transaction has them, if it has read them. Only the writer sets it. */
    private @Nullable List<Freeze> inTransaction;

    // Guarded by this.
    private long ownChanges;
    private long ownChangesAtRefresh;

    private volatile List<Freeze> standing = List.of();

    SqlFreezes(Writes writer, Chain chain) {
        this.writer = writer.holding(Locks.EVERYTHING);
        this.chain = chain;
    }

    public void load(Sql sql) throws SQLException {
        inTransaction = read(sql);
    }

    /**
     * Takes in other replicas' changes. It races with this replica's own, either of which may have read the older
     * table, so it also reads after each of those.
     */
    public void refresh(Sql sql, boolean announced) throws SQLException {
        long changes;
        synchronized (this) {
            if (!announced && ownChanges == ownChangesAtRefresh) {
                return;
            }
            changes = ownChanges;
        }
        List<Freeze> read = read(sql);
        boolean grew;
        synchronized (this) {
            if (changes != ownChanges) {
                return;
            }
            grew = !standing.containsAll(read);
            standing = read;
            ownChangesAtRefresh = changes;
        }
        if (grew) {
            listeners.forEach(Runnable::run);
        }
    }

    static List<Freeze> read(Sql sql) throws SQLException {
        return List.copyOf(sql.list(
                "SELECT scope, name, person, reason, frozen_at FROM freezes ORDER BY frozen_at, scope, name",
                row -> new Freeze(
                        new Freeze.Target(
                                WireNames.parse(Freeze.Scope.class, row.getString(1))
                                        .orElseThrow(),
                                row.getString(2)),
                        row.getString(3),
                        row.getString(4),
                        Instant.ofEpochMilli(row.getLong(5)))));
    }

    /** For admission, which must see a freeze that is earlier in its own batch. */
    public Optional<Freeze> covering(CallBounds call) {
        return Freeze.covering(inTransaction == null ? standing : inTransaction, call.agent(), call.server());
    }

    @Override
    public List<Freeze> standing() {
        return standing;
    }

    @Override
    public CompletableFuture<Boolean> freeze(Freeze freeze, AuditEntry record) {
        Freeze.Target target = freeze.target();
        Sql.Work<Boolean> work = sql -> {
            boolean first = !delete(sql, target);
            sql.update(
                    "INSERT INTO freezes VALUES (?, ?, ?, ?, ?)",
                    WireNames.of(target.scope()),
                    target.name(),
                    freeze.person(),
                    freeze.reason(),
                    freeze.since());
            chain.append(sql, record);
            sql.tell(Notice.FREEZES);
            load(sql);
            return first;
        };
        return writer.submit(record.sync(), record.body().length, work, first -> listeners.forEach(Runnable::run));
    }

    @Override
    public CompletableFuture<Boolean> lift(Freeze.Target target, AuditEntry record) {
        return writer.submit(record, sql -> {
            if (!delete(sql, target)) {
                return false;
            }
            chain.append(sql, record);
            sql.tell(Notice.FREEZES);
            load(sql);
            return true;
        });
    }

    @Override
    public void onFreeze(Runnable listener) {
        listeners.add(listener);
    }

    @Override
    public boolean isDue() {
        return false;
    }

    @Override
    public void flush(Sql sql) {}

    @Override
    public void committed() {
        List<Freeze> read = inTransaction;
        inTransaction = null;
        if (read != null) {
            synchronized (this) {
                standing = read;
                ownChanges++;
            }
        }
    }

    @Override
    public void rolledBack() {
        inTransaction = null;
    }

    private static boolean delete(Sql sql, Freeze.Target target) throws SQLException {
        return sql.update(
                        "DELETE FROM freezes WHERE scope = ? AND name = ?", WireNames.of(target.scope()), target.name())
                > 0;
    }
}
