package dev.plangate.console;

import dev.plangate.config.Configuration;
import dev.plangate.config.OidcSettings;
import dev.plangate.config.TokenIssuer;
import dev.plangate.document.SafeText;
import dev.plangate.identity.Principal;
import dev.plangate.identity.ProviderLogin;
import dev.plangate.identity.TokenRefusal;
import dev.plangate.io.Futures;
import dev.plangate.oauth.OAuthException;
import dev.plangate.oauth.Pkce;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Sends a browser to an issuer, and takes it back. Futures fail with a {@link Problem} for the sign-in page. */
final class IssuerSignIn {
    static final String CALLBACK = "/login/callback";

    private static final Duration PATIENCE = Duration.ofMinutes(15);

    /** What the browser's cookie holds while it is away. */
    record Away(ProviderLogin.Attempt attempt, String next) {}

    private final Supplier<Configuration> configuration;
    private final Supplier<Site> site;
    private final Supplier<ProviderLogin> providers;
    private final Cookies cookie;

    /** {@code providers} is asked only while the configuration has {@code oidc}. */
    IssuerSignIn(Supplier<Configuration> configuration, Supplier<Site> site, Supplier<ProviderLogin> providers) {
        this.configuration = configuration;
        this.site = site;
        this.providers = providers;
        this.cookie = new Cookies(site, "-sign-in");
    }

    /** Their labels, by their names. */
    Map<String, String> offered() {
        Map<String, String> labels = new LinkedHashMap<>();
        for (TokenIssuer issuer : issuers()) {
            labels.put(
                    issuer.name(),
                    Objects.requireNonNullElse(
                            Objects.requireNonNull(issuer.login()).label(), issuer.name()));
        }
        return labels;
    }

    /** {@code next} holds no dot. */
    CompletableFuture<Response> leave(Request request, String name, String next) {
        ProviderLogin.Attempt attempt = attempt(request, name, Pkce.secret())
                .orElseThrow(() -> Problem.notFound("People do not sign in at an issuer of that name."));
        return explained(() -> providers.get().begin(attempt))
                .thenApply(url -> Response.redirect(url)
                        .withCookie(cookie.set(String.join(".", name, attempt.secret(), next), PATIENCE)));
    }

    /** Empty unless this browser began the very sign-in that it has come back from, and came to its issuer's address. */
    Optional<Away> comeBack(Request request) {
        byte[] state = request.query().get("state", "").getBytes(StandardCharsets.UTF_8);
        return cookie.valuesIn(request)
                .map(value -> value.split("\\.", 3))
                .filter(parts -> parts.length == 3)
                .flatMap(parts ->
                        attempt(request, parts[0], parts[1]).map(attempt -> new Away(attempt, parts[2])).stream())
                .filter(away -> callbackOf(away.attempt().issuer()).equals(request.path()))
                .filter(away -> MessageDigest.isEqual(away.attempt().state().getBytes(StandardCharsets.UTF_8), state))
                .findFirst();
    }

    CompletableFuture<Principal> identify(Request request, Away away) {
        Parameters answer = request.query();
        String code = answer.get("code");
        String iss = answer.get("iss");
        if (code == null) {
            String why = iss == null || iss.equals(away.attempt().issuer().id())
                    ? "the issuer answered " + SafeText.quote(answer.get("error", "nothing"))
                    : "the answer is not from the issuer that was asked";
            return CompletableFuture.failedFuture(Problem.unauthorized("You were not signed in: " + why + "."));
        }
        return explained(() -> providers.get().finish(away.attempt(), code, iss));
    }

    Response forget(Response response) {
        return response.withCookie(cookie.clear());
    }

    private Optional<ProviderLogin.Attempt> attempt(Request request, String name, String secret) {
        return issuers().stream()
                .filter(issuer -> issuer.name().equals(name))
                .findFirst()
                .map(issuer -> new ProviderLogin.Attempt(
                        issuer, site.get().addressFor(request.headers()) + callbackOf(issuer), secret));
    }

    /**
     * Each issuer has its own, since many send no {@code iss}: with one for all, an issuer could send a person on to
     * another, and be handed that other's code (OAuth 2.1's mix-up).
     */
    private String callbackOf(TokenIssuer issuer) {
        return issuers().indexOf(issuer) == 0 ? CALLBACK : CALLBACK + "/" + issuer.name();
    }

    private List<TokenIssuer> issuers() {
        OidcSettings oidc = configuration.get().oidc();
        return oidc == null ? List.of() : oidc.forPeople();
    }

    private static <T> CompletableFuture<T> explained(Supplier<CompletableFuture<T>> step) {
        return Futures.attempt(step).exceptionallyCompose(failure -> {
            Throwable cause = Futures.cause(failure);
            if (cause instanceof TokenRefusal refusal) {
                throw refusal.kind() == TokenRefusal.Kind.UNAVAILABLE
                        ? Problem.issuerFailed("The issuer cannot be reached just now. Try again shortly.")
                        : Problem.unauthorized("The issuer's ID token was refused: " + refusal.getMessage() + ".");
            }
            if (cause instanceof OAuthException refused) {
                throw Problem.issuerFailed("The issuer did not complete the sign-in: " + refused.getMessage() + ".");
            }
            return CompletableFuture.failedFuture(cause);
        });
    }
}
