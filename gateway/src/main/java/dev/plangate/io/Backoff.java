package dev.plangate.io;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** Pauses between retries that double up to a ceiling. */
public final class Backoff {
    private static final Duration FIRST = Duration.ofMillis(250);
    private static final Duration LONGEST = Duration.ofSeconds(15);

    private final AtomicInteger failures = new AtomicInteger();

    public Duration next() {
        Duration pause = FIRST.multipliedBy(1L << failures.getAndUpdate(count -> Math.min(count + 1, 16)));
        return pause.compareTo(LONGEST) < 0 ? pause : LONGEST;
    }

    public void reset() {
        failures.set(0);
    }
}
