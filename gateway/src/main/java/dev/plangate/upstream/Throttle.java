package dev.plangate.upstream;

import dev.plangate.io.EventLoops;
import io.netty.channel.EventLoop;
import java.time.Duration;

/**
 * Runs an action whenever it is asked to, up to a burst, and past that once a second for all who asked meanwhile. Safe
 * for any thread.
 */
final class Throttle {
    private static final long INTERVAL = Duration.ofSeconds(1).toNanos();
    private static final long BURST = 20 * INTERVAL;

    private final EventLoop timer;
    private final Runnable action;
    private long nextTurn = System.nanoTime() - BURST;
    private boolean deferred;

    Throttle(EventLoop timer, Runnable action) {
        this.timer = timer;
        this.action = action;
    }

    void ask() {
        synchronized (this) {
            if (deferred) {
                return;
            }
            long now = System.nanoTime();
            long wait = Math.max(nextTurn - now, -BURST);
            nextTurn = now + wait + INTERVAL;
            if (wait > 0) {
                deferred = true;
                EventLoops.after(timer, Duration.ofNanos(wait), this::runDeferred);
                return;
            }
        }
        action.run();
    }

    private void runDeferred() {
        synchronized (this) {
            deferred = false;
        }
        action.run();
    }
}
