package dev.plangate.config;

import dev.plangate.decision.TokenNames;
import dev.plangate.document.Field;
import java.net.URI;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The {@code oidc} key.
 *
 * @param resource the {@code mcp} listener's address as hosts reach it, without {@code /mcp}; null for its own
 * @param issuers by the name that their identities start with
 */
public record OidcSettings(@Nullable URI resource, Map<String, TokenIssuer> issuers) {
    public OidcSettings {
        issuers = Collections.unmodifiableMap(new LinkedHashMap<>(issuers));
    }

    static OidcSettings read(Field root, ConfigurationFile file) {
        Field oidc = root.get("oidc");
        Section.OIDC.check(oidc);
        Map<String, TokenIssuer> issuers = new LinkedHashMap<>();
        oidc.get("issuers").entries().forEach((name, entry) -> {
            TokenIssuer issuer = TokenIssuer.read(name, entry, file);
            for (TokenIssuer other : issuers.values()) {
                if (other.id().equals(issuer.id())) {
                    throw entry.get("issuer")
                            .error(other.name() + " is the same issuer, and a token could be either's");
                }
            }
            issuers.put(name, issuer);
        });
        if (issuers.isEmpty()) {
            throw oidc.get("issuers").error("missing; name at least one issuer, or remove the oidc key");
        }
        OidcSettings settings = new OidcSettings(oidc.get("resource").orNull(OidcSettings::base), issuers);
        settings.keepNamesApart(root);
        Field secondReview = root.get("pins").get("second_review");
        if (!secondReview.or(true, Field::bool) && settings.gives(PersonRole.ADMIN)) {
            throw secondReview.error("only a lone admin can turn it off, and oidc makes a whole group admins");
        }
        return settings;
    }

    /** A resource as MCP spells it, with its scheme and host in lower case. Any other text is left alone. */
    public static String canonical(String resource) {
        int host = resource.indexOf("://");
        if (host < 0 || !resource.chars().allMatch(c -> c < 0x80)) {
            return resource;
        }
        int path = (resource + "/").indexOf('/', host + "://".length());
        return resource.substring(0, path).toLowerCase(Locale.ROOT) + resource.substring(path);
    }

    /** The issuer whose tokens could give an agent this name. */
    Optional<TokenIssuer> ofAgent(String name) {
        return of(name).filter(TokenIssuer::agents);
    }

    /** The issuer at which a person of this name could sign in. */
    Optional<TokenIssuer> ofPerson(String name) {
        return of(name).filter(issuer -> issuer.login() != null && TokenNames.personOf(name) == null);
    }

    public List<TokenIssuer> forAgents() {
        return issuers.values().stream().filter(TokenIssuer::agents).toList();
    }

    public List<TokenIssuer> forPeople() {
        return issuers.values().stream()
                .filter(issuer -> issuer.login() != null)
                .toList();
    }

    /** Whether signing in can give someone this role. */
    public boolean gives(PersonRole role) {
        return issuers.values().stream()
                .map(TokenIssuer::login)
                .anyMatch(login -> login != null
                        && !login.roles().getOrDefault(role, List.of()).isEmpty());
    }

    private Optional<TokenIssuer> of(String name) {
        return Optional.ofNullable(TokenNames.issuerOf(name)).map(issuers::get);
    }

    private void keepNamesApart(Field root) {
        for (String section : List.of("agents", "people")) {
            root.get(section).entries().forEach((name, entry) -> {
                for (String issuer : issuers.keySet()) {
                    if (name.startsWith(issuer + ":")) {
                        throw entry.error("names that start with " + issuer + ": belong to oidc.issuers." + issuer
                                + ", whose tokens could pose as this one; choose another");
                    }
                }
            });
        }
    }

    /** People will paste the address that they give to hosts. */
    private static URI base(Field field) {
        String url = canonical(HttpFields.baseUrl(field).toString());
        boolean atEndpoint = URI.create(url).getRawPath().endsWith("/mcp");
        return URI.create(atEndpoint ? url.substring(0, url.length() - "/mcp".length()) : url);
    }
}
