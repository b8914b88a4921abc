package dev.plangate.credential;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plangate.document.SafeText;
import dev.plangate.io.Futures;
import dev.plangate.io.Pause;
import dev.plangate.key.KeyRing;
import dev.plangate.oauth.OAuthException;
import dev.plangate.store.SharedStore;
import dev.plangate.telemetry.Family;
import dev.plangate.telemetry.Metrics;
import dev.plangate.upstream.UpstreamException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The tokens of all servers and holders: sealed in the store, and at hand in memory until the store says that they have
 * changed. Callers who need a new one share one {@link Renewal}. Safe for any thread.
 */
final class Vault {
    static final SharedStore.Space TOKENS = new SharedStore.Space("server tokens", 200_000);

    private static final Logger LOG = LoggerFactory.getLogger(Vault.class);

    /** How long calls wait for a renewal while the old token is still good. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private static final Duration LONGEST_WAIT = Duration.ofSeconds(15);

    /** After a failure, so that an authorization server in trouble is not asked once for each call. */
    private static final Duration PAUSE = Duration.ofSeconds(2);

    /** A server that refuses every token gets a new one only this often. */
    private static final Duration BETWEEN_REFUSALS = Duration.ofSeconds(30);

    private final SealedSpace tokens;
    private final SharedStore store;
    private final ScheduledExecutorService timer;
    private final Clock clock;
    private final Family<LongAdder> renewals = Metrics.counter(
            "plangate_server_token_renewals_total", "Tries to get a token for a server.", "server", "result");
    private final Cache<String, Slot> slots = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(20_000)
            .expireAfterAccess(Duration.ofHours(1))
            .build();

    Vault(SharedStore store, KeyRing keys, ScheduledExecutorService timer, Clock clock) {
        this.tokens = new SealedSpace(store, TOKENS, keys);
        this.store = store;
        this.timer = timer;
        this.clock = clock;
        tokens.onChange(key -> {
            if (key.isEmpty()) {
                slots.asMap().values().forEach(Slot::forget);
            }
            key.map(slots::getIfPresent).ifPresent(Slot::forget);
        });
    }

    SealedSpace space() {
        return tokens;
    }

    /** What is stored for this supply, however old. */
    CompletableFuture<Optional<Token>> held(Supply supply) {
        return slotOf(supply).stored().thenApply(token -> bound(token, supply));
    }

    /** A token with some time left. Fails with {@link UpstreamException}, or as the store does. */
    CompletableFuture<Token> fresh(Supply supply) {
        Slot slot = slotOf(supply);
        return slot.stored()
                .thenCompose(stored -> slot.freshen(bound(stored, supply).orElse(null), supply));
    }

    /** The server said 401 to this token, so the next caller renews it. */
    void refuse(Supply supply, String access) {
        slotOf(supply).refuse(access);
    }

    private Slot slotOf(Supply supply) {
        return slots.get(supply.key(), Slot::new);
    }

    private static Optional<Token> bound(Optional<Token> token, Supply supply) {
        return token.filter(stored -> stored.binding().equals(supply.binding()));
    }

    /** One renewal as its callers see it. {@code patience} never fails; {@code result} has a time limit. */
    private record Wait(CompletableFuture<Token> result, CompletableFuture<?> patience) {}

    /** One key's state on this replica. No future is completed while its lock is held. */
    private final class Slot {
        private final String key;
        private final AtomicReference<@Nullable CompletableFuture<Optional<Token>>> stored = new AtomicReference<>();
        private volatile @Nullable String refused;
        private @Nullable String lastGot;
        private Pause ignoresRefusals = Pause.NONE;
        private @Nullable Wait wait;
        private Pause waitStands = Pause.NONE;

        Slot(String key) {
            this.key = key;
        }

        void forget() {
            stored.set(null);
        }

        /** The future is in place before the store is asked, so a change during the read drops it. */
        CompletableFuture<Optional<Token>> stored() {
            CompletableFuture<Optional<Token>> known = stored.get();
            if (known != null) {
                return known;
            }
            CompletableFuture<Optional<Token>> read = new CompletableFuture<>();
            known = stored.compareAndExchange(null, read);
            if (known != null) {
                return known;
            }
            Futures.then(
                    Futures.attempt(() -> tokens.get(key)).thenApply(row -> {
                        // Its key may be on its way to this replica, and the store will not announce that.
                        if (row.filter(SealedSpace.Row::isUnreadable).isPresent()) {
                            stored.compareAndSet(read, null);
                        }
                        return row.map(SealedSpace.Row::value).map(Token::read);
                    }),
                    read::complete,
                    failure -> {
                        stored.compareAndSet(read, null);
                        read.completeExceptionally(failure);
                    });
            return read;
        }

        synchronized void refuse(String access) {
            Instant now = clock.instant();
            if (!access.equals(refused) && (!access.equals(lastGot) || !ignoresRefusals.lastsAt(now))) {
                refused = access;
            }
        }

        CompletableFuture<Token> freshen(@Nullable Token held, Supply supply) {
            if (held == null) {
                supply.requireFirstIsObtainable();
                return renewal(null, supply).result();
            }
            Instant now = clock.instant();
            boolean isRefused = held.isRenewable() && held.access().equals(refused);
            if (!isRefused && !held.isDue(now)) {
                return CompletableFuture.completedFuture(held);
            }
            Wait renewal = renewal(held, supply);
            if (isRefused || held.hasExpired(now)) {
                return renewal.result();
            }
            return renewal.patience()
                    .thenCompose(over -> standsIn(held, renewal.result())
                            ? CompletableFuture.completedFuture(held)
                            : renewal.result());
        }

        /** A token that is merely due serves until it expires, unless its grant has ended. */
        private boolean standsIn(Token held, CompletableFuture<Token> next) {
            return !held.hasExpired(clock.instant())
                    && next.handle((token, failure) -> failure != null
                                    && UpstreamException.tokenFault(failure)
                                            != UpstreamException.TokenFault.NOT_CONNECTED)
                            .getNow(true);
        }

        private Wait renewal(@Nullable Token stale, Supply supply) {
            Wait mine;
            synchronized (this) {
                if (wait != null && waitStands.lastsAt(clock.instant())) {
                    return wait;
                }
                CompletableFuture<Token> result = new CompletableFuture<>();
                mine = new Wait(
                        result,
                        result.handle((token, failure) -> true)
                                .completeOnTimeout(true, PATIENCE.toMillis(), TimeUnit.MILLISECONDS));
                wait = mine;
                waitStands = Pause.ENDLESS;
            }
            Future<?> limit = timer.schedule(
                    () -> mine.result()
                            .completeExceptionally(UpstreamException.noToken("getting one is taking too long")),
                    LONGEST_WAIT.toMillis(),
                    TimeUnit.MILLISECONDS);
            Futures.always(mine.result(), () -> limit.cancel(false));
            Futures.then(
                    Futures.attempt(() -> new Renewal(tokens, store, supply, stale, timer, clock).run()),
                    token -> {
                        onRenewed(stale, token);
                        renewals.of(supply.server(), "renewed").increment();
                        mine.result().complete(token);
                    },
                    failure -> mine.result().completeExceptionally(onFailed(supply, failure)));
            return mine;
        }

        private synchronized void onRenewed(@Nullable Token stale, Token token) {
            if (stale != null && stale.access().equals(refused)) {
                lastGot = token.access();
                ignoresRefusals = Pause.of(clock.instant(), BETWEEN_REFUSALS);
                refused = null;
            }
            // Another replica's write may not have been announced yet.
            forget();
            wait = null;
        }

        private Throwable onFailed(Supply supply, Throwable failure) {
            boolean ended = UpstreamException.tokenFault(failure) == UpstreamException.TokenFault.NOT_CONNECTED;
            synchronized (this) {
                waitStands = ended ? Pause.NONE : Pause.of(clock.instant(), PAUSE);
            }
            forget();
            renewals.of(supply.server(), ended ? "lapsed" : "failed").increment();
            if (failure instanceof OAuthException) {
                LOG.warn(
                        "No token could be got for server {}: {}",
                        supply.server(),
                        SafeText.visible(Futures.describe(failure)));
                return UpstreamException.noToken("its authorization server gave none: " + failure.getMessage());
            }
            return failure;
        }
    }
}
