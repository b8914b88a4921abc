package dev.plangate.io;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Threads for work that must stay off the event loops: large bodies, signatures, files and DNS. */
public final class Workers implements Executor, AutoCloseable {
    /** Work on a body up to this size takes less time than handing it to another thread and back. */
    public static final int SMALL_BODY_BYTES = 64 * 1024;

    private final ThreadPoolExecutor pool;
    private final String full;

    public Workers(String name, int threads, int queued) {
        pool = new ThreadPoolExecutor(
                threads,
                threads,
                30,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(queued),
                new DefaultThreadFactory(name, true));
        pool.allowCoreThreadTimeOut(true);
        full = "the gateway's " + name + " queue is full (" + queued + " tasks)";
    }

    /** Fails with {@link OverloadedException} when the queue is full. */
    public <T> CompletableFuture<T> run(Supplier<T> work) {
        try {
            return CompletableFuture.supplyAsync(work, pool);
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(new OverloadedException(full));
        }
    }

    /** Runs on a worker only when {@code slow}, and otherwise on this thread. */
    public <T> CompletableFuture<T> runIf(boolean slow, Supplier<T> work) {
        if (slow) {
            return run(work);
        }
        try {
            return CompletableFuture.completedFuture(work.get());
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Throws {@link RejectedExecutionException} when the queue is full. */
    @Override
    public void execute(Runnable task) {
        pool.execute(task);
    }

    /** Like {@link #runIf}, for work that begins something asynchronous. */
    public <T> CompletableFuture<T> composeIf(boolean slow, Supplier<CompletableFuture<T>> work) {
        return slow ? compose(work) : Futures.attempt(work);
    }

    /** Like {@link #run}, for work that begins something asynchronous. */
    public <T> CompletableFuture<T> compose(Supplier<CompletableFuture<T>> work) {
        return run(() -> Optional.of(work.get())).thenCompose(Optional::orElseThrow);
    }

    public int queued() {
        return pool.getQueue().size();
    }

    @Override
    public void close() {
        pool.shutdownNow();
    }
}
