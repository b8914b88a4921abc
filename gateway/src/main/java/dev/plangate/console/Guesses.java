package dev.plangate.console;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.net.InetAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Slows down an address that sends wrong keys. Right keys from it wait as well, or a guesser could take silence for
 * "wrong" and hang up. The wait is short and nothing is refused, because an agent or a proxy may share the address
 * with honest people. Those already signed in never wait. Thread-safe.
 */
final class Guesses {
    static final int FREE = 10;
    static final Duration STEP = Duration.ofMillis(100);
    static final Duration LONGEST_DELAY = Duration.ofSeconds(2);
    static final Duration MEMORY = Duration.ofMinutes(5);

    private static final Logger LOG = LoggerFactory.getLogger(Guesses.class);
    private static final int MOST_ADDRESSES = 10_000;
    private static final int IPV6_NETWORK_BYTES = 8;

    private final Cache<String, Long> wrongByNetwork;

    Guesses(Clock clock) {
        wrongByNetwork = Caffeine.newBuilder()
                .maximumSize(MOST_ADDRESSES)
                .expireAfterWrite(MEMORY)
                .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
                .executor(Runnable::run)
                .build();
    }

    /** Completes when a key from this address may be looked at. */
    CompletableFuture<Void> turn(InetAddress address) {
        Duration delay = delay(address);
        return delay.isZero()
                ? CompletableFuture.completedFuture(null)
                : new CompletableFuture<Void>().completeOnTimeout(null, delay.toMillis(), TimeUnit.MILLISECONDS);
    }

    Duration delay(InetAddress address) {
        long wrong = Objects.requireNonNullElse(wrongByNetwork.getIfPresent(network(address)), 0L);
        Duration delay = STEP.multipliedBy(Math.max(0, wrong - FREE));
        return delay.compareTo(LONGEST_DELAY) < 0 ? delay : LONGEST_DELAY;
    }

    /** Gives how many this address has sent without a pause of {@link #MEMORY}. */
    long countWrong(InetAddress address) {
        long wrong = wrongByNetwork.asMap().merge(network(address), 1L, Long::sum);
        if (wrong == FREE + 1) {
            LOG.warn("{} keeps sending wrong keys to the console, and is slowed down", address.getHostAddress());
        }
        return wrong;
    }

    /** One IPv6 host has a whole /64 to choose from. */
    private static String network(InetAddress address) {
        byte[] bytes = address.getAddress();
        return HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, IPV6_NETWORK_BYTES));
    }
}
