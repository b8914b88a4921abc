package dev.plangate.host.bridge;

import dev.plangate.io.Backoff;

/** The waits between attempts to reach the gateway. They stay short, because a person is waiting. */
final class Pauses {
    private static final long LONGEST_MILLIS = 1_000;

    private final Backoff backoff = new Backoff();

    void take() throws InterruptedException {
        Thread.sleep(Math.min(LONGEST_MILLIS, backoff.next().toMillis()));
    }
}
