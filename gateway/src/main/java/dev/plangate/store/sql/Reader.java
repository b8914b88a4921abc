package dev.plangate.store.sql;

import dev.plangate.document.Durations;
import dev.plangate.store.StoreException;
import dev.plangate.store.StoreOverloadedException;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Reads on threads and connections of their own, so that no read holds up the writer. */
public final class Reader {
    private static final int QUEUED_READS = 4_096;

    /** Lends a connection to some work. */
    public interface Source {
        /** Blocks, and throws {@link StoreException}. */
        <T> T read(Sql.Work<T> work);
    }

    /** The database, with its name as errors show it. */
    public record Connections(Source source, int count, String name) {}

    private final Source source;
    private final Runnable catchUp;
    private final String name;
    private final Duration patience;
    private final ThreadPoolExecutor pool;

    Reader(Connections connections, Runnable catchUp, Duration patience) {
        this.source = connections.source();
        this.catchUp = catchUp;
        this.name = connections.name();
        this.patience = patience;
        this.pool = new ThreadPoolExecutor(
                connections.count(),
                connections.count(),
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(QUEUED_READS),
                task -> SqlStore.daemon("reader", task));
    }

    /** Sees all that has been committed. */
    public <T> CompletableFuture<T> read(Sql.Work<T> work) {
        return onThread(() -> {
            catchUp.run();
            return source.read(work);
        });
    }

    /** Does not wait for the writer, so it is only for rows that no {@link Shortcut} changes. */
    public <T> CompletableFuture<T> readAtOnce(Sql.Work<T> work) {
        return onThread(() -> source.read(work));
    }

    private <T> CompletableFuture<T> onThread(Supplier<T> read) {
        try {
            return CompletableFuture.supplyAsync(read, pool)
                    .orTimeout(patience.toNanos(), TimeUnit.NANOSECONDS)
                    .exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                            failure instanceof TimeoutException
                                    ? new StoreException(
                                            name + " could not be read within " + Durations.format(patience))
                                    : failure));
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(
                    pool.isShutdown()
                            ? new StoreException("the store is closed")
                            : new StoreOverloadedException(
                                    "the store's queue is at its limit of " + QUEUED_READS + " reads"));
        }
    }

    /** False if a read is stuck, and so still owns the connection. */
    boolean stop() {
        pool.shutdown();
        try {
            return pool.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
