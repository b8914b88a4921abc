package dev.plangate.config;

import com.google.re2j.Pattern;
import dev.plangate.document.Field;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A server's {@code auth} block: how the gateway gets tokens for it.
 *
 * @param issuer null when the endpoints are given, or are to be found by asking the server
 * @param route the way to a configured authorization server; null for one that the server names
 * @param clientId null when the gateway is to register itself
 * @param secretInBody null to do as the authorization server's metadata says
 * @param resource RFC 8707's parameter, where it is not left to follow from the server
 * @param parameters further ones for the token request, or for a person's authorization request
 */
public record AuthSettings(
        Type type,
        @Nullable String issuer,
        @Nullable URI tokenUrl,
        @Nullable URI authorizationUrl,
        @Nullable Route route,
        @Nullable String clientId,
        @Nullable String clientSecret,
        @Nullable Boolean secretInBody,
        List<String> scopes,
        boolean sendsResource,
        @Nullable String resource,
        Map<String, String> parameters) {

    private static final Pattern SCOPE = Pattern.compile("[!#-\\[\\]-~]+");
    private static final Set<String> SET_BY_THE_GATEWAY = Set.of(
            "grant_type",
            "response_type",
            "response_mode",
            "client_id",
            "client_secret",
            "redirect_uri",
            "state",
            "code_challenge",
            "code_challenge_method",
            "subject_token",
            "scope",
            "resource");

    public enum Type {
        /** One token for everybody, the gateway's own. */
        CLIENT_CREDENTIALS,
        /** Each agent's access token is traded for one that is meant for the server (RFC 8693). */
        TOKEN_EXCHANGE,
        /** Each person connects an account in the console. */
        PERSONAL
    }

    private enum ClientAuth {
        BASIC,
        POST
    }

    public AuthSettings {
        scopes = List.copyOf(scopes);
        parameters = Map.copyOf(parameters);
    }

    /** The characters that RFC 6749 allows, which are also safe between the quotes of a challenge. */
    public static boolean isScope(String text) {
        return SCOPE.matches(text);
    }

    static AuthSettings read(Field server, ConfigurationFile file) {
        Field auth = server.get("auth");
        Section.AUTH.check(auth);
        Type type = auth.get("type").choice(Type.class);
        checkFits(server, type);
        checkIsWhole(auth, type);
        URI issuer = auth.get("issuer").orNull(HttpFields::baseUrl);
        URI tokenUrl = auth.get("token_url").orNull(HttpFields::url);
        URI authority = tokenUrl != null ? tokenUrl : issuer;
        Field resource = auth.get("resource");
        boolean sendsResource = !resource.or("", Field::text).equals("none");
        return new AuthSettings(
                type,
                auth.get("issuer").orNull(AuthSettings::issuer),
                tokenUrl,
                auth.get("authorization_url").orNull(HttpFields::url),
                authority == null ? null : Route.read(auth, authority, file),
                auth.get("client_id").orNull(id -> filled(id, file)),
                auth.get("client_secret").orNull(secret -> filled(secret, file)),
                auth.get("client_auth").orNull(way -> way.choice(ClientAuth.class) == ClientAuth.POST),
                auth.get("scopes").list(AuthSettings::scope),
                sendsResource,
                sendsResource ? resource.orNull(given -> filled(given, file)) : null,
                parameters(auth.get("parameters"), file));
    }

    private static void checkFits(Field server, Type type) {
        server.get("headers").entries().forEach((name, header) -> {
            if (name.equalsIgnoreCase("authorization")) {
                throw header.error("auth sets this header; remove one of the two");
            }
        });
        if (type != Type.CLIENT_CREDENTIALS && server.get("shared").or(false, Field::bool)) {
            throw server.get("shared").error("callers with tokens of their own cannot share a session");
        }
    }

    private static void checkIsWhole(Field auth, Type type) {
        if (type != Type.PERSONAL) {
            require(auth, "client_id", "the gateway's id at the authorization server");
            if (auth.get("authorization_url").isPresent()) {
                throw auth.get("authorization_url").error("applies only to the type personal");
            }
        } else if (auth.get("token_url").isPresent()
                || auth.get("authorization_url").isPresent()) {
            for (String key : List.of("token_url", "authorization_url", "client_id")) {
                require(auth, key, "without metadata, token_url, authorization_url and client_id are all needed");
            }
        }
        for (String key : List.of("client_secret", "client_auth")) {
            if (auth.get(key).isPresent()) {
                require(auth, "client_id", key + " belongs to one");
            }
        }
        // Otherwise the server would choose who is sent the client's secret.
        for (String key : List.of("client_id", "tls", "proxy")) {
            if (auth.get(key).isPresent() && !auth.get("token_url").isPresent()) {
                require(auth, "issuer", key + " is for one authorization server, so give its issuer or token_url");
            }
        }
    }

    private static void require(Field auth, String key, String why) {
        if (!auth.get(key).isPresent()) {
            throw auth.get(key).error("missing; " + why);
        }
    }

    /** As it is written, since the metadata must repeat it letter for letter. */
    private static String issuer(Field field) {
        return field.text().strip();
    }

    private static String filled(Field field, ConfigurationFile file) {
        String text = file.asText(field).strip();
        if (text.isEmpty()) {
            throw field.error("must not be empty");
        }
        return text;
    }

    private static String scope(Field field) {
        if (!isScope(field.text())) {
            throw field.error("a scope is ASCII without spaces, quotes or backslashes; give several as a list");
        }
        return field.text();
    }

    private static Map<String, String> parameters(Field mapping, ConfigurationFile file) {
        Map<String, String> values = new HashMap<>();
        mapping.entries().forEach((name, value) -> {
            if (SET_BY_THE_GATEWAY.contains(name)) {
                throw value.error("the gateway sets this parameter itself, or from another key of auth");
            }
            values.put(name, file.asText(value));
        });
        return values;
    }

    @Override
    public String toString() {
        return "AuthSettings[" + type + "]";
    }
}
