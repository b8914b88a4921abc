package dev.plangate.io;

import io.netty.channel.EventLoop;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.internal.ThreadExecutorMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Wakes a thread once for many tasks. A woken thread often takes the core from its waker, does its one task and sleeps
 * again, which costs more than the task and keeps batches from forming. Nothing here waits for more work to come.
 */
public final class Wakeups {
    private static final Logger LOG = LoggerFactory.getLogger(Wakeups.class);
    private static final ThreadLocal<Map<EventLoop, List<Runnable>>> GATHERED = new ThreadLocal<>();

    private Wakeups() {}

    /** On an event loop, runs {@code wake} after the sockets and tasks that are ready now; elsewhere, at once. */
    public static void afterThisTurn(Runnable wake) {
        EventExecutor loop = ThreadExecutorMap.currentExecutor();
        if (loop == null || loop.isShuttingDown()) {
            wake.run();
        } else {
            loop.execute(wake);
        }
    }

    /** What {@code work} hands to loops through {@link EventLoops#runOn} reaches them when it ends, in order. */
    public static void together(Runnable work) {
        Map<EventLoop, List<Runnable>> outer = GATHERED.get();
        Map<EventLoop, List<Runnable>> gathered = new HashMap<>();
        GATHERED.set(gathered);
        try {
            work.run();
        } finally {
            GATHERED.set(outer);
            gathered.forEach((loop, tasks) -> handOver(loop, () -> runEach(tasks)));
        }
    }

    /** Does not let what this thread has gathered wait for the end, because another thread may send what follows it. */
    public static void handOverNow() {
        Map<EventLoop, List<Runnable>> gathered = GATHERED.get();
        if (gathered != null) {
            gathered.forEach((loop, tasks) -> execute(loop, () -> runEach(tasks)));
            gathered.clear();
        }
    }

    /** A loop that has stopped drops the task. */
    static void handOver(EventLoop loop, Runnable task) {
        Map<EventLoop, List<Runnable>> gathered = GATHERED.get();
        if (gathered != null) {
            gathered.computeIfAbsent(loop, first -> new ArrayList<>()).add(task);
        } else {
            execute(loop, task);
        }
    }

    private static void execute(EventLoop loop, Runnable task) {
        try {
            loop.execute(task);
        } catch (RejectedExecutionException stopped) {
            LOG.debug("A task came after its event loop had stopped");
        }
    }

    private static void runEach(List<Runnable> tasks) {
        for (Runnable task : tasks) {
            try {
                task.run();
            } catch (RuntimeException | Error e) {
                LOG.error("A task failed", e);
            }
        }
    }
}
