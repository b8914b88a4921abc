package dev.plangate.plan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plangate.decision.Agent;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Durations;
import dev.plangate.document.Field;
import dev.plangate.document.InvalidFieldException;
import dev.plangate.document.SafeText;
import dev.plangate.key.VerifyingKey;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a token is a plan for this agent now. What cannot change about a token is checked once and cached;
 * time and the agent are checked on every use. Thread-safe. A change of keys or issuers takes a new verifier.
 */
public final class PlanVerifier {
    /** How far a signer's clock may run ahead. Expiry gets no such grace. */
    private static final Duration CLOCK_SKEW = Duration.ofSeconds(60);

    /** The end of the year 9999. */
    private static final double LAST_SECOND = 253_402_300_799d;

    private static final long CACHED_BYTES = 64L << 20;
    /** A rough measure of the heap that a parsed plan takes, patterns aside. */
    private static final int BYTES_PER_CHARACTER = 8;

    private record Authentic(SignedPlan plan, TrustedIssuer issuer, Instant notBefore) {}

    /** Equal by the whole token, but hashed by the end of its signature, so that a long plan costs little more. */
    private record CacheKey(String token) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof CacheKey key && token.equals(key.token);
        }

        @Override
        public int hashCode() {
            int hash = 0;
            for (int i = Math.max(0, token.length() - 16); i < token.length(); i++) {
                hash = 31 * hash + token.charAt(i);
            }
            return hash;
        }
    }

    private final String gatewayName;
    private final PlanLimits limits;
    private final Instant restored;
    private final Map<String, TrustedIssuer> issuers = new HashMap<>();
    private final Cache<CacheKey, Authentic> verified;

    /**
     * Throws {@link IllegalArgumentException} when an outside issuer has the gateway's name, or another's.
     *
     * @param restored when the store was last restored from a backup, and so forgot what became of earlier plans
     */
    public PlanVerifier(
            String gatewayName,
            List<VerifyingKey> gatewayKeys,
            List<TrustedIssuer> outside,
            PlanLimits limits,
            Instant restored) {
        this(gatewayName, gatewayKeys, outside, limits, restored, CACHED_BYTES);
    }

    PlanVerifier(
            String gatewayName,
            List<VerifyingKey> gatewayKeys,
            List<TrustedIssuer> outside,
            PlanLimits limits,
            Instant restored,
            long cachedBytes) {
        this.gatewayName = gatewayName;
        this.limits = limits;
        this.restored = restored;
        issuers.put(gatewayName, TrustedIssuer.gateway(gatewayName, gatewayKeys));
        for (TrustedIssuer issuer : outside) {
            if (issuers.putIfAbsent(issuer.name(), issuer) != null) {
                throw new IllegalArgumentException("the issuer " + SafeText.quote(issuer.name())
                        + (issuer.name().equals(gatewayName) ? " has the gateway's own name" : " is listed twice"));
            }
        }
        this.verified = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(cachedBytes)
                .weigher(PlanVerifier::weight)
                .build();
    }

    /** May check a signature and compile patterns, so it does not belong on an event loop. */
    public Verification verify(String token, Agent agent, Instant now) {
        try {
            CacheKey key = new CacheKey(token);
            Authentic authentic = verified.getIfPresent(key);
            if (authentic == null) {
                authentic = authenticate(token);
                verified.put(key, authentic);
            }
            return admit(authentic, agent, now);
        } catch (InvalidTokenException | InvalidFieldException e) {
            return invalid(String.valueOf(e.getMessage()));
        }
    }

    /** What {@link #verify} would say, or null when that takes more than a look-up. Never blocks. */
    public @Nullable Verification verifyIfCached(String token, Agent agent, Instant now) {
        Authentic authentic = verified.getIfPresent(new CacheKey(token));
        return authentic == null ? null : admit(authentic, agent, now);
    }

    private Authentic authenticate(String text) throws InvalidTokenException {
        PlanToken token = PlanToken.parse(text);
        Field claims = token.claims();
        String issuerName = claims.get("iss").text();
        TrustedIssuer issuer = issuers.get(issuerName);
        if (issuer == null) {
            throw new InvalidTokenException(
                    "its issuer " + SafeText.quote(issuerName) + " is neither this gateway nor in plans.issuers");
        }
        token.checkSignedBy(issuer);

        if (!claims.get("aud").texts().contains(gatewayName)) {
            throw new InvalidTokenException("its aud does not name this gateway, " + SafeText.quote(gatewayName));
        }
        Instant issuedAt = time(claims.get("iat"));
        if (issuedAt.isBefore(restored)) {
            throw new InvalidTokenException("it was signed before the gateway's store was restored from a backup, at "
                    + restored + ", so its uses are no longer known");
        }
        Instant notBefore = claims.get("nbf").or(issuedAt, PlanVerifier::time);
        Instant expiry = time(claims.get("exp"));
        if (expiry.isAfter(issuedAt.plus(limits.longestLife()))) {
            throw new InvalidTokenException("it lives from " + issuedAt + " to " + expiry + ", and the limit is "
                    + Durations.format(limits.longestLife()));
        }
        SignedPlan plan = new SignedPlan(
                issuerName,
                Names.read(claims.get("jti")),
                claims.get("sub").text(),
                claims.get("approver").orNull(approver -> SafeText.excerpt(approver.text())),
                expiry,
                Plan.read(claims, limits));
        return new Authentic(plan, issuer, notBefore.isAfter(issuedAt) ? notBefore : issuedAt);
    }

    private static Verification admit(Authentic authentic, Agent agent, Instant now) {
        SignedPlan plan = authentic.plan;
        if (!plan.agent().equals(agent.name())) {
            return invalid("it was issued to another agent than " + SafeText.quote(agent.name()));
        }
        if (!authentic.issuer.signsFor(agent)) {
            return invalid("plans.issuers does not let " + SafeText.quote(plan.issuer()) + " sign for the agent "
                    + SafeText.quote(agent.name()));
        }
        if (!now.isBefore(plan.expiry())) {
            return invalid("it expired at " + plan.expiry());
        }
        if (now.plus(CLOCK_SKEW).isBefore(authentic.notBefore)) {
            return invalid("it is not valid before " + authentic.notBefore);
        }
        return new Verification.Valid(plan);
    }

    private static Instant time(Field claim) {
        double seconds = claim.number().doubleValue();
        if (seconds < 0 || seconds > LAST_SECOND) {
            throw claim.error("expected a time in seconds since 1970");
        }
        return Instant.ofEpochMilli(Math.round(seconds * 1000));
    }

    private static int weight(CacheKey key, Authentic authentic) {
        long bytes = (long) BYTES_PER_CHARACTER * key.token.length();
        for (Step step : authentic.plan.steps()) {
            bytes += step.patternBytes();
        }
        return (int) Math.min(bytes, Integer.MAX_VALUE);
    }

    private static Verification invalid(String cause) {
        return new Verification.Invalid(ReasonCode.PLAN_INVALID.because("The plan token is not valid: " + cause
                + (cause.endsWith("?") ? "" : ".") + " Get a newly signed plan from whoever approves this work."));
    }
}
