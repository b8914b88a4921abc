package dev.plangate.bench;

import java.time.Duration;

/** How long a run takes. In each round every target is {@code loaded} on all connections, then called serially. */
record Schedule(Duration longestWarmUp, int rounds, Duration loaded, Duration serial) {
    static final Schedule FULL = new Schedule(Duration.ofSeconds(120), 5, Duration.ofSeconds(4), Duration.ofSeconds(2));
    static final Schedule QUICK =
            new Schedule(Duration.ofSeconds(45), 3, Duration.ofSeconds(1), Duration.ofMillis(500));

    /** A run still going after this has hung. It allows for three targets, and as long again to check the log. */
    Duration limit() {
        Duration calling = longestWarmUp.plus(loaded.plus(serial).multipliedBy(3L * rounds));
        return calling.multipliedBy(2).plusMinutes(3);
    }
}
