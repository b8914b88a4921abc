package dev.plangate.store.sqlite;

import dev.plangate.document.Durations;
import dev.plangate.store.StoreException;
import dev.plangate.store.StoreOverloadedException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Reads on a thread and a connection of their own, so that neither a read nor a locked writer holds up the other. */
final class Reader {
    private static final int QUEUED_READS = 4_096;

    private final Sql connection;
    private final Path file;
    private final Duration patience;
    private final ThreadPoolExecutor thread = new ThreadPoolExecutor(
            1, 1, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(QUEUED_READS), task -> Writer.daemon("reader", task));

    Reader(Sql connection, Path file, Duration patience) {
        this.connection = connection;
        this.file = file;
        this.patience = patience;
    }

    <T> CompletableFuture<T> read(Sql.Work<T> work) {
        try {
            return CompletableFuture.supplyAsync(() -> run(work), thread)
                    .orTimeout(patience.toNanos(), TimeUnit.NANOSECONDS)
                    .exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                            failure instanceof TimeoutException
                                    ? new StoreException(
                                            file + " could not be read within " + Durations.format(patience))
                                    : failure));
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(
                    thread.isShutdown()
                            ? new StoreException("the store is closed")
                            : new StoreOverloadedException(
                                    "the store's queue is at its limit of " + QUEUED_READS + " reads"));
        }
    }

    /** False if a read is stuck, and so still owns the connection. */
    boolean stop() {
        thread.shutdown();
        try {
            return thread.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private <T> T run(Sql.Work<T> work) {
        try {
            return work.run(connection);
        } catch (SQLException e) {
            connection.forgetStatements();
            throw StoreFiles.explain(file, e);
        }
    }
}
