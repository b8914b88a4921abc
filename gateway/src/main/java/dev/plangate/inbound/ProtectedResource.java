package dev.plangate.inbound;

import dev.plangate.config.OidcSettings;
import dev.plangate.config.TokenIssuer;
import dev.plangate.document.Json;
import dev.plangate.http.Exchange;
import dev.plangate.identity.TokenRefusal;
import dev.plangate.protocol.Mcp;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The {@code mcp} listener as OAuth sees it (RFC 9728): the names that tokens must be issued for, its metadata and its
 * challenges. A stranger gets the same answers for a server that exists as for one that does not.
 */
final class ProtectedResource {
    private static final String METADATA = "/.well-known/oauth-protected-resource";
    private static final int LONGEST_SERVER = 200;

    private final OidcSettings oidc;
    private final List<String> bases;
    private final List<String> whole = new ArrayList<>();
    private final List<TokenIssuer> advertised;

    ProtectedResource(OidcSettings oidc, String listenerUrl) {
        this.oidc = oidc;
        String base = OidcSettings.canonical(Objects.toString(oidc.resource(), listenerUrl));
        String byName = base.replace("://127.0.0.1:", "://localhost:");
        this.bases = oidc.resource() != null || byName.equals(base) ? List.of(base) : List.of(base, byName);
        bases.forEach(each -> whole.addAll(List.of(each + Endpoints.ALL, each + Endpoints.of(""), each, each + "/")));
        this.advertised =
                oidc.issuers().values().stream().filter(TokenIssuer::advertise).toList();
    }

    @SuppressWarnings("ReferenceEquality") // Each reload makes a new one.
    boolean isOf(OidcSettings settings) {
        return oidc == settings;
    }

    /** A token for the whole gateway works everywhere, and one for a server only at that server's endpoint. */
    List<String> audiences(String path) {
        String endpoint = endpointAt(path);
        if (endpoint == null || endpoint.equals(Endpoints.ALL)) {
            return whole;
        }
        List<String> all = new ArrayList<>(whole);
        for (String base : bases) {
            all.add(base + endpoint);
            all.add(base + endpoint + "/");
        }
        return all;
    }

    /** Answers a request for the metadata. False for any other. */
    boolean describe(Exchange exchange) {
        String path = exchange.path();
        if (!path.startsWith(METADATA)
                || advertised.isEmpty()
                || !exchange.method().equals(HttpMethod.GET)) {
            return false;
        }
        String base = baseFor(exchange);
        String rest = path.substring(METADATA.length());
        // Behind a proxy that adds a prefix, a host that builds the address itself puts the prefix here.
        String prefix = URI.create(base).getRawPath();
        String endpoint = rest.isEmpty() ? "" : endpointAt(rest);
        if (endpoint == null && rest.startsWith(prefix)) {
            endpoint = endpointAt(rest.substring(prefix.length()));
        }
        if (endpoint == null) {
            return false;
        }
        ObjectNode json = Json.object().put("resource", base + endpoint).put("resource_name", "plangate");
        json.set(
                "authorization_servers",
                Json.array(advertised.stream().map(TokenIssuer::id).toList()));
        json.set("bearer_methods_supported", Json.array(List.of("header")));
        if (!scopes().isEmpty()) {
            json.set("scopes_supported", Json.array(scopes()));
        }
        exchange.respond(HttpResponseStatus.OK, Mcp.JSON, Json.bytes(json));
        return true;
    }

    /** For a request with no credential, or with one that is no JWT or no longer counts. */
    Rejection invite(Exchange exchange, boolean showedSomething) {
        challenge(exchange, showedSomething ? "invalid_token" : null);
        return new Rejection(
                HttpResponseStatus.UNAUTHORIZED,
                "Send an agent's key, or a current access token in JWT form, in the header Authorization: Bearer.");
    }

    Rejection refuse(Exchange exchange, TokenRefusal refusal) {
        String why = "The access token was refused: " + refusal.getMessage() + ". ";
        return switch (refusal.kind()) {
            case INVALID -> {
                challenge(exchange, "invalid_token");
                yield new Rejection(HttpResponseStatus.UNAUTHORIZED, why + "Get a new one from its issuer.");
            }
            case NO_SCOPE -> {
                challenge(exchange, "insufficient_scope");
                yield new Rejection(HttpResponseStatus.FORBIDDEN, why + "Log in again and ask for one.");
            }
            // Not 401, on which a host would throw away a token that may well be good.
            case UNAVAILABLE -> new Rejection(HttpResponseStatus.SERVICE_UNAVAILABLE, why + "Try again shortly.");
        };
    }

    private void challenge(Exchange exchange, @Nullable String error) {
        StringBuilder header = new StringBuilder("Bearer realm=\"plangate\"");
        if (error != null) {
            header.append(", error=\"" + error + "\"");
        }
        if (!advertised.isEmpty()) {
            String endpoint = Objects.requireNonNullElse(endpointAt(exchange.path()), Endpoints.ALL);
            header.append(", resource_metadata=\"" + baseFor(exchange) + METADATA + endpoint + "\"");
        }
        if (!scopes().isEmpty()) {
            header.append(", scope=\"" + String.join(" ", scopes()) + "\"");
        }
        exchange.responseHeaders().set(HttpHeaderNames.WWW_AUTHENTICATE, header.toString());
    }

    /** Hosts log in at the first issuer, which would not know another's scopes. */
    private List<String> scopes() {
        return advertised.isEmpty() ? List.of() : advertised.get(0).scopes().advertised();
    }

    /** A host checks that the metadata names the address that it used. */
    private String baseFor(Exchange exchange) {
        String host = "://" + exchange.header(HttpHeaderNames.HOST);
        return bases.stream().filter(base -> base.endsWith(host)).findFirst().orElse(bases.get(0));
    }

    /** Without a trailing slash. Null for a path that no endpoint could have, which keeps it out of headers. */
    private static @Nullable String endpointAt(String path) {
        String endpoint = path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
        String server = Endpoints.serverAt(endpoint);
        boolean named = server != null
                && !server.isEmpty()
                && server.length() <= LONGEST_SERVER
                && server.chars().allMatch(c -> c < 0x80 && (Character.isLetterOrDigit(c) || "-_.".indexOf(c) >= 0));
        return named || endpoint.equals(Endpoints.ALL) ? endpoint : null;
    }
}
