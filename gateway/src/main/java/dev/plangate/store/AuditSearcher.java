package dev.plangate.store;

import dev.plangate.io.Futures;
import dev.plangate.io.Threads;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * {@link AuditSearch} for any database, on threads of its own. The index is made in the background, a block at a time,
 * and stands aside while the log grows fast and nobody searches. What it lacks is read from the log itself.
 */
public final class AuditSearcher implements AuditSearch, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AuditSearcher.class);
    private static final int AT_ONCE = 2;
    private static final int QUEUED = 32;
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration LOOK_EVERY = Duration.ofSeconds(1);
    private static final long BUSY_RECORDS_A_LOOK = 2_000;
    private static final long BUSY_RECORDS_A_BLOCK = 128;
    private static final Duration INTEREST = Duration.ofMinutes(15);

    private final Supplier<AuditBlocks> database;
    private final ThreadPoolExecutor searches = new ThreadPoolExecutor(
            AT_ONCE, AT_ONCE, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(QUEUED), task -> daemon("search", task));
    private final ScheduledExecutorService indexer =
            Executors.newSingleThreadScheduledExecutor(task -> daemon("index", task));
    private volatile long wantedUntil = System.nanoTime();
    private volatile boolean closed;

    // The indexer's own.
    private long seen = -1;
    private boolean failing;

    /** {@code database} opens a connection for one job. */
    public AuditSearcher(Supplier<AuditBlocks> database) {
        this.database = database;
    }

    /** Begins to index in the background. Call it once the store can write. */
    public void start() {
        long period = LOOK_EVERY.toMillis();
        var unused = indexer.scheduleWithFixedDelay(this::look, period, period, TimeUnit.MILLISECONDS);
    }

    @Override
    public CompletableFuture<Page> find(AuditQuery query, long before, int limit) {
        return search(query, scan -> scan.find(before, limit));
    }

    @Override
    public CompletableFuture<Counts> count(AuditQuery query, int mostBuckets) {
        return search(query, scan -> scan.count(mostBuckets));
    }

    @Override
    public CompletableFuture<Void> catchUp() {
        return submit(indexer, log -> index(log, Long.MAX_VALUE)).thenAccept(saved -> {});
    }

    /** Close it before the store stops writing. Whatever is under way ends after its current block. */
    @Override
    public void close() {
        closed = true;
        searches.shutdown();
        indexer.shutdown();
        try {
            if (!searches.awaitTermination(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                    || !indexer.awaitTermination(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
                LOG.warn("A search of the audit log did not end in time.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private <T> CompletableFuture<T> search(AuditQuery query, Function<AuditScan, T> work) {
        long now = System.nanoTime();
        wantedUntil = now + INTEREST.toNanos();
        BooleanSupplier outOfTime = () -> closed || System.nanoTime() - now > PATIENCE.toNanos();
        return submit(searches, log -> work.apply(new AuditScan(log, query, outOfTime)));
    }

    private <T> CompletableFuture<T> submit(Executor threads, Function<AuditBlocks, T> work) {
        try {
            return CompletableFuture.supplyAsync(
                    () -> {
                        try (AuditBlocks log = database.get()) {
                            log.awaitCommitted();
                            return work.apply(log);
                        }
                    },
                    threads);
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(
                    closed
                            ? new StoreException("the store is closed")
                            : new StoreOverloadedException(QUEUED + " searches of the audit log are waiting already"));
        }
    }

    private void look() {
        try (AuditBlocks log = database.get()) {
            long newest = log.newest();
            boolean busy = seen >= 0 && newest - seen > BUSY_RECORDS_A_LOOK;
            seen = newest;
            if (wantedUntil - System.nanoTime() > 0) {
                index(log, Long.MAX_VALUE);
            } else if (!busy) {
                index(log, BUSY_RECORDS_A_BLOCK);
            }
            failing = false;
        } catch (RuntimeException e) {
            if (!failing) {
                LOG.info("The audit log is not being indexed, so searches will slow down: {}", Futures.describe(e));
            }
            failing = true;
        }
    }

    /** Stands aside once the log grows by more than {@code busy} records during one block. Gives the blocks saved. */
    private long index(AuditBlocks log, long busy) {
        long block = Math.max(log.saved(), log.oldest() / AuditBlock.SIZE);
        long whole = (log.settled() + 1) / AuditBlock.SIZE;
        long newest = block < whole ? log.newest() : 0;
        for (long before = newest; block < whole && !closed && newest - before <= busy; block++) {
            log.save(block, AuditBlock.index(log, block));
            before = newest;
            newest = log.newest();
        }
        return block;
    }

    private static Thread daemon(String role, Runnable task) {
        return Threads.daemon("plangate-audit-" + role, task);
    }
}
