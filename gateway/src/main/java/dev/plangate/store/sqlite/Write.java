package dev.plangate.store.sqlite;

import dev.plangate.store.StoreException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One queued operation. Its work may be rolled back and run again, so it must change nothing but the database and
 * the {@link Buffered} state, and it refuses before it writes.
 */
final class Write<T> {
    private final Sql.Work<T> work;
    private final boolean sync;
    private final long bytes;
    private final Consumer<T> afterCommit;
    private final long queuedAt = System.nanoTime();
    private final CompletableFuture<T> future = new CompletableFuture<>();
    private @Nullable T result;

    /** {@code afterCommit} runs even if the caller has cancelled the future. */
    Write(boolean sync, long bytes, Sql.Work<T> work, Consumer<T> afterCommit) {
        this.sync = sync;
        this.bytes = bytes;
        this.work = work;
        this.afterCommit = afterCommit;
    }

    boolean sync() {
        return sync;
    }

    long bytes() {
        return bytes;
    }

    CompletableFuture<T> future() {
        return future;
    }

    boolean hasWaited(Duration patience) {
        return System.nanoTime() - queuedAt >= patience.toNanos();
    }

    void run(Sql sql) throws SQLException {
        result = work.run(sql);
    }

    void committed() {
        T value = Objects.requireNonNull(result);
        try {
            afterCommit.accept(value);
        } finally {
            future.complete(value);
        }
    }

    void fail(StoreException failure) {
        future.completeExceptionally(failure);
    }
}
