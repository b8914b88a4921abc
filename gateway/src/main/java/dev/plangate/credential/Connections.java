package dev.plangate.credential;

import dev.plangate.config.ServerSettings;
import dev.plangate.io.Futures;
import dev.plangate.oauth.ClientAuthentication;
import dev.plangate.oauth.Forms;
import dev.plangate.oauth.OAuthException;
import dev.plangate.oauth.ServerMetadata;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.SharedStore;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * People's own grants: the code flow with PKCE that makes one, and its end. An attempt is kept in the store under its
 * person and server, so any replica can finish it, and nobody else. Futures fail with {@link OAuthException}, or as the
 * store does. Each server given has the {@code auth} type {@code personal}.
 */
public final class Connections {
    static final SharedStore.Space ATTEMPTS = new SharedStore.Space("connection attempts", 50_000);

    public static final int MOST_LISTED = 1_000;

    private static final Duration ATTEMPT = Duration.ofMinutes(10);
    private static final String OFFLINE = "offline_access";

    /** A grant, without its tokens. {@code ends} is null while it can be renewed, or has no known end. */
    public record Connection(
            String server,
            String person,
            String issuer,
            List<String> scopes,
            Instant since,
            @Nullable Instant ends) {}

    /** Where a person's browser goes next, and what it will ask for there. */
    public record Departure(String url, String host, List<String> scopes) {}

    /** What a browser brings back. {@code error} stands in place of {@code code}. */
    public record Return(
            String state,
            @Nullable String code,
            @Nullable String error,
            @Nullable String iss) {
        @Override
        public String toString() {
            return "Return[hidden]";
        }
    }

    public enum Ending {
        WAS_NOT_CONNECTED,
        REVOKED,
        /** The gateway has forgotten the tokens, but their issuer could not be told. */
        FORGOTTEN
    }

    private final Keeper keeper;
    private final SealedSpace attempts;
    private final Registrations registrations;

    Connections(Keeper keeper, SealedSpace attempts, Registrations registrations) {
        this.keeper = keeper;
        this.attempts = attempts;
        this.registrations = registrations;
    }

    public CompletableFuture<Optional<Connection>> find(ServerSettings settings, String person) {
        Protected server = protectedOf(settings);
        return keeper.vault()
                .space()
                .get(PersonalGrant.keyOf(server.name(), person))
                .thenApply(row -> row.flatMap(found -> describe(found, server, server.binding())));
    }

    /** The first {@link #MOST_LISTED}, by person. Reading the stream decrypts them, which belongs on a worker. */
    public CompletableFuture<Stream<Connection>> all(ServerSettings settings) {
        Protected server = protectedOf(settings);
        String binding = server.binding();
        return keeper.vault()
                .space()
                .list(PersonalGrant.keyOf(server.name(), ""), MOST_LISTED)
                .thenApply(rows -> rows.flatMap(row -> describe(row, server, binding).stream()));
    }

    /** Each server has its own, so that one authorization server's answer cannot pass for another's. */
    public String redirectUri(String server) {
        return keeper.consoleLink().get() + "/connections/" + server + "/callback";
    }

    /** Replaces any attempt that the person has not finished. A connection that stands is left until this one is made. */
    public CompletableFuture<Departure> begin(ServerSettings settings, String person) {
        Protected server = protectedOf(settings);
        String key = PersonalGrant.keyOf(server.name(), person);
        String redirect = redirectUri(server.name());
        return keeper.authorities().of(server).thenCompose(authority -> {
            URI page = pageOf(server, authority);
            return scopesFor(settings, person, authority)
                    .thenCompose(scopes -> clientFor(server, authority, key, redirect, scopes)
                            .thenApply(client -> Attempt.of(
                                    server,
                                    authority,
                                    client,
                                    scopes,
                                    redirect,
                                    keeper.clock().instant())))
                    .thenCompose(attempt -> attempts.put(
                                    key,
                                    SharedStore.ANY,
                                    attempt.toJson(),
                                    keeper.clock().instant().plus(ATTEMPT),
                                    null)
                            .thenApply(kept -> new Departure(
                                    Forms.withQuery(
                                            page,
                                            attempt.request(
                                                    authority, server.auth().parameters())),
                                    page.getRawAuthority(),
                                    attempt.consent().scopes())));
        });
    }

    /** Only the person who began an attempt can finish it, and only once. */
    public CompletableFuture<Void> finish(ServerSettings settings, String person, Return back) {
        Protected server = protectedOf(settings);
        String key = PersonalGrant.keyOf(server.name(), person);
        return take(key, back.state(), server).thenCompose(attempt -> {
            Consent consent = attempt.consent();
            return consent.ask(keeper.reach(), server, attempt.redemption(back))
                    .thenCompose(got -> {
                        Consent given = consent.after(got);
                        Token token = Token.of(
                                got.accessToken(),
                                got.expires(),
                                server.binding(),
                                given,
                                keeper.clock().instant());
                        AuditEntry record =
                                keeper.records().connected(server.name(), person, given.issuer(), given.scopes());
                        return keeper.vault().space().put(key, SharedStore.ANY, token.toJson(), null, record);
                    })
                    .thenRun(() -> Futures.logFailure(
                            keeper.wantedScopes().remove(key, SharedStore.ANY, null), "Forgetting wanted scopes"));
        });
    }

    /** {@code by} is the person, or an admin. */
    public CompletableFuture<Ending> disconnect(ServerSettings settings, String person, String by) {
        Protected server = protectedOf(settings);
        return new PersonalGrant(keeper, server, server.binding(), person)
                .end(keeper.records().disconnected(server.name(), person, by));
    }

    private CompletableFuture<Attempt> take(String key, String state, Protected server) {
        Supplier<OAuthException> unknown =
                () -> new OAuthException("this answer is not for a connection that you began in the last "
                        + ATTEMPT.toMinutes() + " minutes, or it has been used");
        return attempts.get(key).thenCompose(row -> {
            Attempt attempt = row.map(SealedSpace.Row::value)
                    .map(Attempt::read)
                    .filter(found -> found.has(state) && found.binding().equals(server.binding()))
                    .orElseThrow(unknown);
            return attempts.remove(key, row.orElseThrow().version(), null)
                    .thenApply(removed -> removed.map(mine -> attempt).orElseThrow(unknown));
        });
    }

    private CompletableFuture<ClientAuthentication> clientFor(
            Protected server, Authority authority, String key, String redirect, List<String> scopes) {
        return server.client(authority.prefersSecretInBody())
                .map(given ->
                        CompletableFuture.completedFuture(new ClientAuthentication(given.id(), null, given.inBody())))
                .orElseGet(() -> attempts.get(key)
                        .thenCompose(unfinished ->
                                registrations.clientFor(server, authority, redirect, scopes, unfinished.isPresent())));
    }

    /** The configured ones; or else those that the server names, with any that it has since asked this person for. */
    private CompletableFuture<List<String>> scopesFor(ServerSettings settings, String person, Authority authority) {
        if (!protectedOf(settings).auth().scopes().isEmpty()) {
            return CompletableFuture.completedFuture(authority.scopes());
        }
        return keeper.wantedScopes()
                .value(PersonalGrant.keyOf(settings.name(), person))
                .thenCombine(find(settings, person), (wanted, standing) -> {
                    List<String> all = new ArrayList<>(authority.scopes());
                    standing.ifPresent(connection -> all.addAll(connection.scopes()));
                    wanted.ifPresent(scopes -> scopes.forEach(scope -> all.add(scope.stringValue())));
                    // Alone, it would take the place of the issuer's default scopes.
                    if (!all.isEmpty() && authority.lists("scopes_supported", OFFLINE)) {
                        all.add(OFFLINE);
                    }
                    return Challenge.scopesAmong(all.stream());
                });
    }

    private static URI pageOf(Protected server, Authority authority) {
        ServerMetadata metadata = authority.metadata();
        if (metadata == null) {
            return Objects.requireNonNull(server.auth().authorizationUrl());
        }
        if (!metadata.lists("code_challenge_methods_supported", "S256")) {
            throw new OAuthException("its authorization server does not say that it checks PKCE with S256. If it does,"
                    + " an admin can give auth.authorization_url and auth.token_url");
        }
        return metadata.authorizationEndpoint();
    }

    private Optional<Connection> describe(SealedSpace.Row row, Protected server, String binding) {
        String person =
                row.key().substring(PersonalGrant.keyOf(server.name(), "").length());
        return Optional.ofNullable(row.value())
                .map(Token::read)
                .filter(token -> token.binding().equals(binding))
                .filter(token ->
                        token.isRenewable() || !token.hasExpired(keeper.clock().instant()))
                .map(token -> {
                    Consent consent = Objects.requireNonNull(token.consent());
                    Instant ends = token.isRenewable() ? null : token.expires();
                    return new Connection(
                            server.name(), person, consent.issuer(), consent.scopes(), consent.since(), ends);
                });
    }

    private static Protected protectedOf(ServerSettings settings) {
        return Protected.of(settings).orElseThrow();
    }
}
