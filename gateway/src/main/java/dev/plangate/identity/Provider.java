package dev.plangate.identity;

import dev.plangate.config.KeySource;
import dev.plangate.config.Route;
import dev.plangate.config.TokenIssuer;
import dev.plangate.document.Document;
import dev.plangate.document.SafeText;
import dev.plangate.document.TextFile;
import dev.plangate.io.Futures;
import dev.plangate.io.Pause;
import dev.plangate.io.Workers;
import dev.plangate.oauth.OAuthClient;
import dev.plangate.oauth.OAuthHttp;
import dev.plangate.oauth.ServerMetadata;
import dev.plangate.telemetry.Metrics;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One issuer's keys and metadata, as they were last fetched. A failed fetch changes nothing. There is one fetch at a
 * time, and a pause after each, however many tokens with unknown keys come. Thread-safe.
 */
final class Provider {
    static final Duration PAUSE = Duration.ofSeconds(5);
    static final Duration RETRY = Duration.ofSeconds(30);

    private static final Logger LOG = LoggerFactory.getLogger(Provider.class);

    private final OAuthHttp http;
    private final OAuthClient client;
    private final Workers workers;
    private final Clock clock;
    private final LongAdder succeeded;
    private final LongAdder failed;

    private volatile TokenIssuer settings;
    private volatile KeySet keys = KeySet.NONE;
    private volatile @Nullable ServerMetadata metadata;
    private volatile @Nullable String problem;
    private volatile Instant fetched;

    // Guarded by this.
    private CompletableFuture<Void> fetching = Futures.done();
    private Instant tried = Instant.EPOCH;

    Provider(TokenIssuer settings, OAuthHttp http, Workers workers, Clock clock) {
        this.settings = settings;
        this.http = http;
        this.client = new OAuthClient(http, clock);
        this.workers = workers;
        this.clock = clock;
        this.fetched = clock.instant();
        var fetches = Metrics.counter(
                "plangate_oidc_key_fetches_total", "Fetches of an issuer's signing keys.", "issuer", "result");
        this.succeeded = fetches.of(settings.name(), "ok");
        this.failed = fetches.of(settings.name(), "failed");
    }

    /** Whether the keys that it holds are also those of an issuer with these settings. */
    boolean serves(TokenIssuer other) {
        return settings.id().equals(other.id())
                && Objects.equals(settings.keys().url(), other.keys().url())
                && Objects.equals(settings.keys().file(), other.keys().file());
    }

    /** The reload may have been for a new key file or CA, so a fetch is due. */
    synchronized void adopt(TokenIssuer next) {
        settings = next;
        tried = Instant.EPOCH;
    }

    boolean holds(String key) {
        return keys.holds(key);
    }

    /** Since the last fetch that worked, or since it was configured. */
    Duration age() {
        return Duration.between(fetched, clock.instant());
    }

    /** Keys that an issuer has withdrawn must stop working even if no unknown one is ever seen. */
    CompletableFuture<Void> keepFresh() {
        return fetchAfter(problem == null ? settings.keys().refresh() : RETRY);
    }

    /** The key that signed it. Call it on a worker. Fails with a {@link TokenRefusal}. */
    CompletableFuture<String> signerOf(SignedToken token) {
        KeySet known = keys;
        var signer = known.signerOf(token);
        if (signer.isPresent()) {
            return CompletableFuture.completedFuture(signer.get());
        }
        // Also when the id is known, since some issuers give each new key the old one's id.
        return fetchAfter(PAUSE)
                .thenCompose(done -> workers.run(() -> {
                    KeySet now = keys;
                    return (now.equals(known) ? signer : now.signerOf(token)).orElseThrow(() -> unsigned(token, now));
                }));
    }

    /** Fails with a {@link TokenRefusal} when it has never been fetched and cannot be now. */
    CompletableFuture<ServerMetadata> metadata() {
        return (metadata == null ? fetchAfter(PAUSE) : Futures.done()).thenApply(done -> {
            ServerMetadata known = metadata;
            if (known == null) {
                throw unavailable("its issuer " + settings.name() + " cannot be reached");
            }
            return known;
        });
    }

    OAuthClient client() {
        return client;
    }

    private TokenRefusal unsigned(SignedToken token, KeySet now) {
        if (now.knowsIdOf(token)) {
            return new TokenRefusal("its signature is wrong");
        }
        return problem == null
                ? new TokenRefusal("it is not signed with any key that its issuer publishes")
                : unavailable("its key is not known, and its issuer " + settings.name() + " cannot be reached");
    }

    private static TokenRefusal unavailable(String cause) {
        return new TokenRefusal(TokenRefusal.Kind.UNAVAILABLE, cause);
    }

    /** Joins the fetch that runs, or starts one if the last ended that long ago. Never fails. */
    private synchronized CompletableFuture<Void> fetchAfter(Duration pause) {
        Duration least = Collections.min(List.of(pause, settings.keys().refresh()));
        if (fetching.isDone() && !Pause.of(tried, least).lastsAt(clock.instant())) {
            TokenIssuer issuer = settings;
            fetching = workers.compose(() -> fetch(issuer)).handle((found, failure) -> {
                note(issuer, found, failure);
                return null;
            });
        }
        return fetching;
    }

    private synchronized void note(TokenIssuer issuer, @Nullable KeySet found, @Nullable Throwable failure) {
        tried = clock.instant();
        if (found != null) {
            if (found.keys().isEmpty() && (!keys.keys().isEmpty() || succeeded.sum() == 0)) {
                LOG.warn("The issuer {} publishes no usable signing key, so all its tokens are refused", issuer.name());
            } else if (problem != null) {
                LOG.info("The keys of the issuer {} can be fetched again", issuer.name());
            }
            keys = found;
            fetched = tried;
            problem = null;
            succeeded.increment();
            return;
        }
        String cause = SafeText.visible(Futures.describe(Objects.requireNonNull(failure)));
        if (!cause.equals(problem)) {
            LOG.warn(
                    "The keys of the issuer {} cannot be fetched, and the {} known ones stay in use: {}",
                    issuer.name(),
                    keys.keys().size(),
                    cause);
        }
        problem = cause;
        failed.increment();
    }

    /** Blocks on the disk. */
    private CompletableFuture<KeySet> fetch(TokenIssuer issuer) {
        KeySource source = issuer.keys();
        Path tokenFile = source.tokenFile();
        Map<String, String> headers = tokenFile == null ? Map.of() : bearer(tokenFile);
        URI url = source.url();
        Path file = source.file();
        if (url == null && file == null) {
            URI home = URI.create(issuer.id());
            // The metadata may name any host, and the token is not for that one.
            return discover(issuer, headers).thenCompose(found -> {
                URI named = found.jwksUri();
                return download(named, source, sameOrigin(named, home) ? headers : Map.of());
            });
        }
        CompletableFuture<?> forLogin = issuer.login() == null
                ? Futures.done()
                : discover(issuer, Map.of()).exceptionally(failure -> {
                    LOG.warn("Nobody can sign in at {}: {}", issuer.name(), Futures.describe(failure));
                    return null;
                });
        CompletableFuture<KeySet> given = url != null
                ? download(url, source, headers)
                : CompletableFuture.completedFuture(
                        KeySet.read(Document.load(Objects.requireNonNull(file)).root()));
        return forLogin.thenCompose(done -> given);
    }

    /** Earlier metadata serves when there is no new. */
    private CompletableFuture<ServerMetadata> discover(TokenIssuer issuer, Map<String, String> headers) {
        return client.discoverOpenId(issuer.id(), routeOf(issuer.keys()), headers)
                .thenApply(found -> {
                    metadata = found;
                    return found;
                })
                .exceptionallyCompose(failure -> {
                    ServerMetadata earlier = metadata;
                    return earlier == null
                            ? CompletableFuture.failedFuture(failure)
                            : CompletableFuture.completedFuture(earlier);
                });
    }

    private CompletableFuture<KeySet> download(URI url, KeySource source, Map<String, String> headers) {
        return http.get(url, routeOf(source), headers)
                .thenCompose(reply -> workers.run(() -> KeySet.read(reply.json())));
    }

    private static Map<String, String> bearer(Path file) {
        String token = TextFile.read(file).strip();
        if (token.isEmpty() || !token.chars().allMatch(c -> c > ' ' && c <= '~')) {
            throw new IllegalArgumentException(file + " does not hold a token on one line");
        }
        return Map.of("authorization", "Bearer " + token);
    }

    private static boolean sameOrigin(URI one, URI other) {
        return one.getScheme().equals(other.getScheme())
                && one.getRawAuthority().equalsIgnoreCase(other.getRawAuthority());
    }

    static Route routeOf(KeySource source) {
        return Objects.requireNonNull(source.route());
    }
}
