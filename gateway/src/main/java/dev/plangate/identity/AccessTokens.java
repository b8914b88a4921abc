package dev.plangate.identity;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plangate.config.OidcSettings;
import dev.plangate.config.TokenIssuer;
import dev.plangate.document.SafeText;
import dev.plangate.io.Futures;
import dev.plangate.telemetry.Family;
import dev.plangate.telemetry.Metrics;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Finds the agent that an access token stands for. A signature is checked once, on a worker; expiry, audience and the
 * key's standing at every use. Thread-safe.
 */
public final class AccessTokens {
    private static final long CACHED_BYTES = 64L << 20;

    /** A rough measure of the heap that a token takes once it is parsed. */
    private static final int BYTES_PER_CHARACTER = 6;

    private final Cache<String, AccessToken> verified = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(CACHED_BYTES)
            .<String, AccessToken>weigher((text, token) -> BYTES_PER_CHARACTER * text.length())
            .build();
    private final Family<LongAdder> checked =
            Metrics.counter("plangate_oidc_tokens_total", "Access tokens that were not in the cache.", "result");
    private final Providers providers;
    private final Roster roster;
    private final Clock clock;

    public AccessTokens(Providers providers, Roster roster) {
        this.providers = providers;
        this.roster = roster;
        this.clock = providers.clock();
    }

    /**
     * Never blocks. Null when it takes {@link #verify}; throws a {@link TokenRefusal} when it is known and refused.
     *
     * @param audiences the names of the endpoint that it was sent to, the usual one first
     */
    public @Nullable Caller known(String text, OidcSettings oidc, List<String> audiences) {
        AccessToken token = verified.getIfPresent(text);
        return token != null && token.wasJudgedBy(oidc) && token.isStillSigned()
                ? token.admit(audiences, clock.instant())
                : null;
    }

    /** Fails with a {@link TokenRefusal}, or as a full queue does. Completes on any thread. */
    public CompletableFuture<Caller> verify(String text, OidcSettings oidc, List<String> audiences) {
        return providers
                .workers()
                .compose(() -> authenticate(text, oidc))
                .thenCompose(token -> {
                    Caller caller = token.admit(audiences, clock.instant());
                    verified.put(text, token);
                    return roster.note(token).thenApply(noted -> caller);
                })
                .whenComplete((caller, failure) -> checked.of(resultOf(failure)).increment());
    }

    private CompletableFuture<AccessToken> authenticate(String text, OidcSettings oidc) {
        SignedToken signed = SignedToken.parse(text);
        String id = Objects.toString(signed.claims().text("iss"), "");
        TokenIssuer issuer = oidc.forAgents().stream()
                .filter(each -> each.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new TokenRefusal(
                        "its issuer " + SafeText.quote(id) + " is not one that identifies agents here"));
        signed.requireFrom(issuer);
        signed.claims().requireCurrent(clock.instant());
        Provider provider = providers.of(issuer);
        return provider.signerOf(signed).thenApply(key -> new AccessToken(text, signed, provider, key, oidc, issuer));
    }

    private static String resultOf(@Nullable Throwable failure) {
        if (failure == null) {
            return "accepted";
        }
        return Futures.cause(failure) instanceof TokenRefusal refusal && refusal.kind() != TokenRefusal.Kind.UNAVAILABLE
                ? "refused"
                : "unavailable";
    }
}
