package dev.plangate.inbound;

import dev.plangate.io.OverloadedException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Counts the POSTs under way, to bound each agent's and to let them finish when the gateway stops. */
public final class Traffic {
    /** A call runs on after its host has left, so connections alone do not bound them. */
    private static final int MOST_FOR_AN_AGENT = 4096;

    private final Map<String, AtomicInteger> byAgent = new ConcurrentHashMap<>();
    private volatile boolean stopping;

    public void stopTaking() {
        stopping = true;
    }

    public boolean isStopping() {
        return stopping;
    }

    /** Blocks until nothing is under way, or for {@code longest}. */
    public void awaitQuiet(Duration longest) {
        long start = System.nanoTime();
        while (byAgent.values().stream().anyMatch(count -> count.get() > 0)
                && System.nanoTime() - start < longest.toNanos()) {
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
    }

    /** Gives what to run when the request is over, or throws {@link OverloadedException}. */
    Runnable enter(String agent) {
        AtomicInteger count = byAgent.computeIfAbsent(agent, name -> new AtomicInteger());
        if (count.incrementAndGet() > MOST_FOR_AN_AGENT || stopping) {
            count.decrementAndGet();
            throw new OverloadedException(
                    stopping
                            ? "the gateway is stopping"
                            : "this agent has " + MOST_FOR_AN_AGENT + " requests under way");
        }
        return count::decrementAndGet;
    }
}
