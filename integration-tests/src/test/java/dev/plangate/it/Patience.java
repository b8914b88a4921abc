package dev.plangate.it;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Waiting for conditions. The limit suits a loaded machine, and only a failing test ever reaches it. */
public final class Patience {
    public static final Duration LIMIT = Duration.ofSeconds(60);

    private Patience() {}

    public static void eventually(ThrowingRunnable assertion) {
        polling().untilAsserted(assertion);
    }

    /** The first value that fits. */
    public static <T> T until(Callable<T> value, Predicate<? super T> fits) {
        return polling().until(value, fits);
    }

    private static ConditionFactory polling() {
        return Awaitility.await()
                .atMost(LIMIT)
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20));
    }
}
