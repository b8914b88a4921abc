package dev.plangate.store.sqlite;

import dev.plangate.document.Durations;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.StoreException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one thread that writes. Whatever gathers in the queue during a commit becomes the next batch, so a lone call
 * never waits for company and a crowd shares one commit.
 */
final class Writer {
    private static final Logger LOG = LoggerFactory.getLogger(SqliteStore.class);

    /** Buffers do not wake the writer, to spare each call a system call. It looks soon after a batch, then seldom. */
    private static final long SHORTEST_NAP = TimeUnit.MILLISECONDS.toNanos(2);

    private static final long LONGEST_NAP = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int PROBE_BYTES = 64 * 1024;
    private static final Duration CLOSING_WAIT = Duration.ofSeconds(10);

    private final Tuning tuning;
    private final boolean syncAlways;
    private final Health health;
    private final WriteQueue queue;
    private final ScheduledExecutorService watchdog =
            Executors.newSingleThreadScheduledExecutor(task -> daemon("watchdog", task));
    private final CountDownLatch stopped = new CountDownLatch(1);
    private boolean logHoldsErasedData = true;

    Writer(Tuning tuning, boolean syncAlways, Health health) {
        this.tuning = tuning;
        this.syncAlways = syncAlways;
        this.health = health;
        this.queue = new WriteQueue(tuning);
    }

    static Thread daemon(String role, Runnable task) {
        Thread thread = new Thread(task, "plangate-store-" + role);
        thread.setDaemon(true);
        return thread;
    }

    /** {@code last} is written after the queue has closed and drained. */
    @SuppressWarnings("FutureReturnValueIgnored") // The watchdog runs until it is shut down.
    void start(Transactions transactions, Sql.Work<?> last) {
        daemon("writer", () -> run(transactions, last)).start();
        long period = tuning.patience().toNanos() / 10;
        watchdog.scheduleWithFixedDelay(this::failOverdue, period, period, TimeUnit.NANOSECONDS);
    }

    CompletableFuture<Void> execute(boolean sync, long bytes, Sql.Action action) {
        Sql.Work<Boolean> work = sql -> {
            action.run(sql);
            return true;
        };
        return submit(sync, bytes, work, done -> {}).thenAccept(done -> {});
    }

    <T> CompletableFuture<T> submit(AuditEntry entry, Sql.Work<T> work) {
        return submit(entry.sync(), entry.body().length, work, result -> {});
    }

    <T> CompletableFuture<T> submit(boolean sync, long bytes, Sql.Work<T> work, Consumer<T> afterCommit) {
        Write<T> write = new Write<>(sync || syncAlways, bytes, work, afterCommit);
        queue.offer(write);
        return write.future();
    }

    /** Called from a write's work: what it deleted should soon leave the write-ahead log too. */
    void erased() {
        logHoldsErasedData = true;
    }

    /** False if the writer is stuck in the file system, and so still owns its connection. */
    boolean stop() {
        queue.close();
        try {
            return stopped.await(CLOSING_WAIT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private void run(Transactions transactions, Sql.Work<?> last) {
        try {
            serve(transactions);
            transactions.commit(List.of(chore(true, last)));
        } catch (InterruptedException | RuntimeException | Error e) {
            LOG.error("The store's writer stopped", e);
            health.failed(new StoreException("the store's writer stopped; restart the gateway", e));
        } finally {
            queue.close();
            queue.takeOlderThan(Duration.ZERO).forEach(write -> write.fail(new StoreException("the store is closed")));
            watchdog.shutdown();
            stopped.countDown();
        }
    }

    private void serve(Transactions transactions) throws InterruptedException {
        long nap = SHORTEST_NAP;
        long keptHouseAt = System.nanoTime();
        while (true) {
            boolean closed = queue.isClosed();
            List<Write<?>> batch = queue.takeBatch(nap);
            if (!batch.isEmpty()) {
                transactions.commit(batch);
                nap = SHORTEST_NAP;
            } else if (closed) {
                return;
            } else {
                if (!queue.isClosed() && transactions.isAnyBufferDue()) {
                    transactions.commit(List.of(chore(false, sql -> true)));
                }
                nap = Math.min(2 * nap, LONGEST_NAP);
            }
            long period = health.fault().isPresent()
                    ? LONGEST_NAP
                    : tuning.housekeeping().toNanos();
            if (System.nanoTime() - keptHouseAt >= period && !queue.isClosed()) {
                keepHouse(transactions);
                keptHouseAt = System.nanoTime();
            }
        }
    }

    /** Only a write that needs room shows a recovery, since a small one may succeed in a store that is full. */
    private void keepHouse(Transactions transactions) {
        transactions.checkFiles();
        Sql.Work<?> probe = sql -> health.fault().isEmpty()
                || sql.update("INSERT INTO probe VALUES (zeroblob(?))", PROBE_BYTES) == sql.update("DELETE FROM probe");
        transactions.commit(List.of(new Write<>(false, 0, probe, result -> health.recovered())));
        if (logHoldsErasedData && health.fault().isEmpty()) {
            logHoldsErasedData = !transactions.emptyLog();
        }
    }

    /** The writer cannot do this itself while the disk has it stuck. */
    private void failOverdue() {
        for (Write<?> write : queue.takeOlderThan(health.patience())) {
            StoreException failure = new StoreException(health.fault()
                    .orElse("the store took no write for " + Durations.format(tuning.patience())
                            + "; it is locked or its disk is slow"));
            health.failed(failure);
            write.fail(failure);
        }
    }

    private static Write<?> chore(boolean sync, Sql.Work<?> work) {
        return new Write<>(sync, 0, work, result -> {});
    }
}
