package dev.plangate.store.sqlite;

import dev.plangate.io.Wakeups;
import dev.plangate.store.StoreException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteErrorCode;

/**
 * Commits a batch as one transaction. Savepoints would tax every call, so a batch that fails is rolled back instead,
 * and each of its writes then gets a transaction of its own. Confined to the writer's thread.
 */
final class Transactions {
    private static final Logger LOG = LoggerFactory.getLogger(SqliteStore.class);
    private static final long LOCK_RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private final Sql sql;
    private final StoreFiles files;
    private final Health health;
    private final List<Buffered> buffers;
    private boolean syncing;
    private boolean filesInPlace = true;

    Transactions(Sql sql, StoreFiles files, Health health, List<Buffered> buffers) throws SQLException {
        this.sql = sql;
        this.files = files;
        this.health = health;
        this.buffers = buffers;
        // Waiting for a lock is done here, where each write's own deadline is known.
        sql.execute("PRAGMA busy_timeout = 0");
        sql.execute("PRAGMA synchronous = NORMAL");
    }

    boolean isAnyBufferDue() {
        return buffers.stream().anyMatch(Buffered::isDue);
    }

    void checkFiles() {
        filesInPlace = files.areStillInPlace();
    }

    /** Completes every write's future, one way or the other. */
    void commit(List<Write<?>> batch) {
        List<Write<?>> live = batch;
        try {
            live = begin(batch);
            if (live.isEmpty()) {
                return;
            }
            for (Write<?> write : live) {
                write.run(sql);
            }
            for (Buffered buffer : buffers) {
                buffer.flush(sql);
            }
            sql.update("COMMIT");
        } catch (SQLException | RuntimeException | Error e) {
            rollBack();
            retryAlone(live, e);
            return;
        }
        buffers.forEach(Buffered::committed);
        List<Write<?>> committed = live;
        Wakeups.together(() -> committed.forEach(Transactions::announce));
    }

    /** Empties the write-ahead log, which holds old copies of pages. False while a reader still needs them. */
    boolean emptyLog() {
        try {
            return sql.number("PRAGMA wal_checkpoint(TRUNCATE)") == 0;
        } catch (SQLException e) {
            sql.forgetStatements();
            return false;
        }
    }

    /** Gives the writes that had the patience to wait for the lock. When that is none, no transaction is open. */
    private List<Write<?>> begin(List<Write<?>> batch) throws SQLException {
        if (!filesInPlace) {
            return dropFailed(
                    batch,
                    write -> true,
                    new StoreException(files.database()
                            + " was removed or replaced while in use. Put it back, or restart the gateway."));
        }
        boolean sync = false;
        for (Write<?> write : batch) {
            sync |= write.sync();
        }
        if (sync != syncing) {
            sql.execute(sync ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
            syncing = sync;
        }
        List<Write<?>> live = batch;
        while (!live.isEmpty()) {
            try {
                sql.update("BEGIN IMMEDIATE");
                break;
            } catch (SQLException e) {
                if (Sql.code(e) != SQLiteErrorCode.SQLITE_BUSY) {
                    throw e;
                }
                sql.forgetStatements();
                live = dropFailed(
                        live, write -> write.hasWaited(health.patience()), StoreFiles.explain(files.database(), e));
                LockSupport.parkNanos(LOCK_RETRY_NANOS);
            }
        }
        return live;
    }

    private static void announce(Write<?> write) {
        try {
            write.committed();
        } catch (RuntimeException e) {
            LOG.error("A listener failed after its write was committed", e);
        }
    }

    private List<Write<?>> dropFailed(List<Write<?>> writes, Predicate<Write<?>> failing, StoreException failure) {
        List<Write<?>> rest = new ArrayList<>();
        for (Write<?> write : writes) {
            if (failing.test(write)) {
                health.failed(failure);
                write.fail(failure);
            } else {
                rest.add(write);
            }
        }
        return rest;
    }

    private void rollBack() {
        sql.forgetStatements();
        buffers.forEach(Buffered::rolledBack);
        try {
            sql.execute("ROLLBACK");
        } catch (SQLException e) {
            // After most faults SQLite has rolled back already. If not, the next BEGIN fails and leads here again.
            LOG.trace("Nothing was rolled back", e);
        }
    }

    private void retryAlone(List<Write<?>> writes, Throwable cause) {
        if (writes.size() == 1) {
            writes.get(0).fail(report(cause));
            return;
        }
        for (Write<?> write : writes) {
            if (write.hasWaited(health.patience())) {
                write.fail(report(cause));
            } else {
                commit(List.of(write));
            }
        }
    }

    /** A write that is itself wrong says nothing about the store's health. */
    private StoreException report(Throwable cause) {
        if (cause instanceof SQLException failure && Sql.code(failure) != SQLiteErrorCode.SQLITE_CONSTRAINT) {
            StoreException fault = StoreFiles.explain(files.database(), failure);
            health.failed(fault);
            return fault;
        }
        LOG.warn("The store refused a write: {}", cause.toString());
        return cause instanceof StoreException known
                ? known
                : new StoreException("the store refused the write: " + cause, cause);
    }
}
