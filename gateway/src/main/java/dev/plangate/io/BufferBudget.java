package dev.plangate.io;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Bounds all bodies in memory together. Requests cannot take the part reserved for results, so a call that was
 * forwarded can still be answered. Each agent has a share for its requests and one for its results, so that neither a
 * greedy host nor one that reads slowly can crowd out the others.
 */
public final class BufferBudget {
    /** What each agent may hold of one kind. */
    private static final class Share {
        final long bytes;
        final String whenFull;

        /** Leases hold their agent's counter, so it goes when the last of them has: tokens can name ever more agents. */
        final LoadingCache<String, AtomicLong> usedBy =
                Caffeine.newBuilder().weakValues().executor(Runnable::run).build(agent -> new AtomicLong());

        Share(long bytes, String whenFull) {
            this.bytes = bytes;
            this.whenFull = whenFull;
        }
    }

    private final long total;
    private final long forRequests;
    private final String whenFull;
    private final Share requests;
    private final Share results;
    private final AtomicLong used = new AtomicLong();

    public BufferBudget(long total, long largestRequest, long largestResult) {
        this.total = total;
        this.forRequests = Math.max(largestRequest, total - Math.max(largestResult, total / 4));
        this.whenFull = "the gateway's memory for messages is in use (limits.buffered_bytes is " + total + ")";
        this.requests = share("running calls", Math.max(largestRequest, forRequests / 3), total);
        this.results = share("unread results", Math.max(largestResult, forRequests / 2), total);
    }

    private BufferBudget(long total, long forEachAgent, String forWhat) {
        this.total = total;
        this.forRequests = total;
        this.whenFull = "its " + total + " bytes of memory for " + forWhat + " are in use";
        this.requests = new Share(
                forEachAgent, "this agent's share of the memory for " + forWhat + " is " + forEachAgent + " bytes");
        this.results = requests;
    }

    /** A budget of its own, for bodies whose senders are not yet known. Take its leases with {@link #forAnyone}. */
    public static BufferBudget apart(long total, String forWhat) {
        return new BufferBudget(total, total, forWhat);
    }

    /** A budget of its own, with no reserve. Take its leases with {@link #forRequestOf}. */
    public static BufferBudget apart(long total, long forEachAgent, String forWhat) {
        return new BufferBudget(total, forEachAgent, forWhat);
    }

    public Lease forAnyone() {
        return new Lease(forRequests, requests);
    }

    public Lease forRequestOf(String agent) {
        Lease lease = forAnyone();
        lease.countFor(agent);
        return lease;
    }

    /** It is in no agent's share until {@link Lease#countFor} says whose it is. */
    public Lease forResult() {
        return new Lease(total, results);
    }

    public long used() {
        return used.get();
    }

    private static Share share(String what, long bytes, long total) {
        return new Share(
                bytes,
                "this agent's " + what + " fill its share of limits.buffered_bytes (" + bytes + " of " + total + ")");
    }

    private static boolean take(AtomicLong counter, long bytes, long ceiling) {
        if (counter.addAndGet(bytes) <= ceiling) {
            return true;
        }
        counter.addAndGet(-bytes);
        return false;
    }

    /** The bytes that one body holds. Whoever holds the body last closes it; closing twice is harmless. */
    public final class Lease implements AutoCloseable {
        private final long ceiling;
        private final Share share;
        private @Nullable AtomicLong agentUsed;
        private long held;

        private Lease(long ceiling, Share share) {
            this.ceiling = ceiling;
            this.share = share;
        }

        /** Puts it in this agent's share, unless it is in one already, or throws {@link OverloadedException}. */
        public synchronized void countFor(String agent) {
            if (agentUsed == null) {
                AtomicLong counter = share.usedBy.get(agent);
                if (held > 0 && !take(counter, held, share.bytes)) {
                    throw new OverloadedException(share.whenFull);
                }
                agentUsed = counter;
            }
        }

        /** Holds at least this many bytes from now on, or throws {@link OverloadedException}. */
        public synchronized void growTo(long bytes) {
            long more = bytes - held;
            if (more <= 0) {
                return;
            }
            // The share first, so that an agent that is over it does not take the others' room even for a moment.
            if (agentUsed != null && !take(agentUsed, more, share.bytes)) {
                throw new OverloadedException(share.whenFull);
            }
            if (!take(used, more, ceiling)) {
                if (agentUsed != null) {
                    agentUsed.addAndGet(-more);
                }
                throw new OverloadedException(whenFull);
            }
            held = bytes;
        }

        @Override
        public synchronized void close() {
            used.addAndGet(-held);
            if (agentUsed != null) {
                agentUsed.addAndGet(-held);
            }
            held = 0;
        }
    }
}
