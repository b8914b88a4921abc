package dev.plangate.identity;

import dev.plangate.config.KeyDigest;
import dev.plangate.config.OidcSettings;
import dev.plangate.config.TokenIssuer;
import dev.plangate.decision.Agent;
import dev.plangate.document.SafeText;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An agent's access token whose signature has been checked, and what it meant under one configuration. Immutable. */
public final class AccessToken {
    private final String text;
    private final SignedToken signed;
    private final Provider provider;
    private final String signer;
    private final OidcSettings oidc;
    private final TokenIssuer settings;
    private final Principal principal;
    private final Instant expires;
    private final List<String> audience;
    private final Caller caller;

    /** Throws a {@link TokenRefusal} for claims that these settings do not accept, time and audience aside. */
    AccessToken(
            String text,
            SignedToken signed,
            Provider provider,
            String signer,
            OidcSettings oidc,
            TokenIssuer settings) {
        signed.requireFrom(settings);
        if (signed.claims().has("cnf")) {
            throw new TokenRefusal("it is bound to its holder's key, which the gateway does not check");
        }
        this.text = text;
        this.signed = signed;
        this.provider = provider;
        this.signer = signer;
        this.oidc = oidc;
        this.settings = settings;
        this.principal = signed.claims().asAgent(settings);
        this.expires = signed.claims().expiry();
        List<String> named = signed.claims().texts("aud");
        this.audience = settings.audience().isEmpty()
                ? named.stream().map(OidcSettings::canonical).toList()
                : named;
        this.caller = new Caller(principal.agentOf(settings), KeyDigest.of(text), settings.sharedRuns(), this);
    }

    /** The compact JWT, which is a secret. */
    public String text() {
        return text;
    }

    /** SHA-256, in hex. */
    public String digest() {
        return caller.key().sha256();
    }

    /** The issuer's name in the configuration. */
    public String issuer() {
        return settings.name();
    }

    public Instant expires() {
        return expires;
    }

    /**
     * Its agent as these settings have it, whether or not it has expired. Empty when its key has been withdrawn, or
     * they no longer accept it as the same agent. Checks no signature.
     */
    public Optional<Agent> agentUnder(@Nullable OidcSettings now) {
        if (now == null || !isStillSigned()) {
            return Optional.empty();
        }
        if (wasJudgedBy(now)) {
            return Optional.of(caller.agent());
        }
        TokenIssuer current = now.issuers().get(settings.name());
        if (current == null || !current.agents() || !provider.serves(current) || !keepsItsAudience(now, current)) {
            return Optional.empty();
        }
        try {
            return Optional.of(new AccessToken(text, signed, provider, signer, now, current).caller.agent())
                    .filter(agent -> agent.name().equals(caller.agent().name()));
        } catch (TokenRefusal e) {
            return Optional.empty();
        }
    }

    private boolean keepsItsAudience(OidcSettings now, TokenIssuer current) {
        return current.audience().isEmpty()
                ? settings.audience().isEmpty() && Objects.equals(oidc.resource(), now.resource())
                : current.audience().stream().anyMatch(audience::contains);
    }

    @SuppressWarnings("ReferenceEquality") // Each reload makes a new one.
    boolean wasJudgedBy(OidcSettings now) {
        return oidc == now;
    }

    boolean isStillSigned() {
        return provider.holds(signer);
    }

    String agentName() {
        return caller.agent().name();
    }

    Principal principal() {
        return principal;
    }

    /** What is checked at each use. {@code ownAudiences} name the endpoint that it was sent to. */
    Caller admit(List<String> ownAudiences, Instant now) {
        Claims.requireUnexpired(expires, now);
        requireAudience(audience, settings, ownAudiences);
        List<String> scopes = caller.agent().scopes();
        if (scopes != null && scopes.isEmpty()) {
            throw new TokenRefusal(
                    TokenRefusal.Kind.NO_SCOPE,
                    "it has no scope that counts under oidc.issuers." + settings.name() + ".scopes");
        }
        return caller;
    }

    private static void requireAudience(List<String> given, TokenIssuer issuer, List<String> ownAudiences) {
        List<String> accepted = issuer.audience().isEmpty() ? ownAudiences : issuer.audience();
        for (String one : given) {
            if (accepted.contains(one)) {
                return;
            }
        }
        throw new TokenRefusal("its audience is " + SafeText.quote(String.join(" ", given)) + ", not "
                + SafeText.quote(accepted.get(0)));
    }

    @Override
    public String toString() {
        return "AccessToken[" + caller.agent().name() + "]";
    }
}
