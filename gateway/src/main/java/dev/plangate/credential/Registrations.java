package dev.plangate.credential;

import dev.plangate.document.Json;
import dev.plangate.oauth.ClientAuthentication;
import dev.plangate.oauth.OAuthException;
import dev.plangate.store.SharedStore;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Registers the gateway as a client where the configuration gives none (RFC 7591), once for all people and replicas. */
final class Registrations {
    static final SharedStore.Space CLIENTS = new SharedStore.Space("registered clients", 10_000);

    private static final String METHODS = "token_endpoint_auth_methods_supported";

    /** A client that is doubted is replaced no sooner than this, so that nobody can fill the issuer with them. */
    private static final Duration TRUSTED_FOR = Duration.ofMinutes(10);

    private final SealedSpace clients;
    private final Reach reach;
    private final Clock clock;

    Registrations(SealedSpace clients, Reach reach, Clock clock) {
        this.clients = clients;
        this.reach = reach;
        this.clock = clock;
    }

    static ClientAuthentication readClient(JsonNode json) {
        return new ClientAuthentication(
                json.required("id").stringValue(),
                json.path("secret").stringValue(null),
                json.required("in_body").booleanValue());
    }

    static ObjectNode writeClient(ClientAuthentication client) {
        return Json.object()
                .put("id", client.id())
                .put("secret", client.secret())
                .put("in_body", client.inBody());
    }

    /**
     * @param doubted whether an earlier try came to nothing. An issuer that has forgotten a client tells only the
     *     person's browser.
     */
    CompletableFuture<ClientAuthentication> clientFor(
            Protected server, Authority authority, String redirect, List<String> scopes, boolean doubted) {
        String terms = authority.issuer() + " " + authority.tokenUrl() + " " + redirect;
        Instant now = clock.instant();
        return clients.value(server.name()).thenCompose(stored -> {
            Optional<JsonNode> known =
                    stored.filter(json -> json.path("terms").stringValue("").equals(terms));
            List<String> earlier = known.map(
                            json -> Challenge.scopesIn(json.path("scope").stringValue("")))
                    .orElse(List.of());
            if (known.isPresent() && earlier.containsAll(scopes) && (!doubted || isNew(known.get(), now))) {
                return CompletableFuture.completedFuture(readClient(known.get()));
            }
            String scope = String.join(" ", Challenge.scopesAmong(Stream.concat(scopes.stream(), earlier.stream())));
            return register(server, authority, redirect, scope).thenCompose(answer -> {
                ClientAuthentication client = clientIn(answer, methodAt(authority));
                JsonNode kept = writeClient(client)
                        .put("terms", terms)
                        .put("scope", scope)
                        .put("since", now.toString());
                return clients.put(server.name(), SharedStore.ANY, kept, expiryIn(answer), null)
                        .thenApply(written -> client);
            });
        });
    }

    private static boolean isNew(JsonNode client, Instant now) {
        return now.isBefore(
                Instant.parse(client.required("since").stringValue()).plus(TRUSTED_FOR));
    }

    /** Some issuers let a client ask only for the scopes that it registered, and others refuse to register a server's. */
    private CompletableFuture<JsonNode> register(Protected server, Authority authority, String redirect, String scope) {
        URI url = authority
                .endpoint("registration_endpoint")
                .orElseThrow(
                        () -> new OAuthException("its authorization server does not let clients register themselves."
                                + " An admin must register one with the redirect URI " + redirect
                                + ", and give auth.issuer and auth.client_id"));
        ObjectNode request = Json.object()
                .put("client_name", "plangate")
                .put("application_type", redirect.startsWith("https://") ? "web" : "native")
                .put("token_endpoint_auth_method", methodAt(authority))
                .set("redirect_uris", Json.array(List.of(redirect)))
                .set("response_types", Json.array(List.of("code")))
                .set("grant_types", Json.array(List.of("authorization_code", "refresh_token")));
        if (!scope.isEmpty()) {
            request.put("scope", scope);
        }
        Reach.Way way = reach.toAuthority(server, url);
        return way.http().postJson(url, way.route(), Map.of(), request).thenCompose(reply -> {
            if (!scope.isEmpty() && (reply.status() == 400 || reply.status() == 403)) {
                return register(server, authority, redirect, "");
            }
            try {
                return CompletableFuture.completedFuture(reply.json());
            } catch (OAuthException e) {
                throw new OAuthException("the gateway could not register as a client: " + e.getMessage());
            }
        });
    }

    /** Basic is the default of a server that lists none. */
    private static String methodAt(Authority authority) {
        return Stream.of("client_secret_basic", "client_secret_post", "none")
                .filter(method -> authority.lists(METHODS, method))
                .findFirst()
                .orElse("client_secret_basic");
    }

    private static ClientAuthentication clientIn(JsonNode answer, String askedMethod) {
        String id = answer.path("client_id").stringValue("");
        if (id.isEmpty()) {
            throw new OAuthException("the answer to the gateway's registration has no client_id");
        }
        String method = answer.path("token_endpoint_auth_method").stringValue(askedMethod);
        String secret =
                method.equals("none") ? null : answer.path("client_secret").stringValue(null);
        return new ClientAuthentication(id, secret, method.equals("client_secret_post"));
    }

    private static @Nullable Instant expiryIn(JsonNode answer) {
        long seconds = answer.path("client_secret_expires_at").asLong(0);
        return seconds <= 0 || seconds > 1L << 35 ? null : Instant.ofEpochSecond(seconds);
    }
}
