package dev.plangate.review;

import dev.plangate.contract.Consequence;
import dev.plangate.contract.Contract;
import dev.plangate.document.Field;
import dev.plangate.review.Allowance.Opening;
import dev.plangate.review.text.Evidence;
import dev.plangate.review.text.Identifiers;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a permission manifest says of one tool, beyond its definition. */
record Manifest(
        List<Permission> permissions,
        boolean listsPermissions,
        Allowance allowance,
        @Nullable Endpoint endpoint) {
    private static final List<String> KEYS =
            List.of("permissions", "approvalRequired", "allowedPaths", "allowedHosts", "transport");
    private static final List<String> REMOTE_TYPES =
            List.of("http", "https", "streamable-http", "sse", "websocket", "ws", "wss");
    private static final List<String> AUTHENTICATIONS =
            List.of("none", "bearer", "token", "api-key", "basic", "header", "jwt", "oauth", "oauth2", "oidc", "mtls");

    static boolean describes(JsonNode tool) {
        return KEYS.stream().anyMatch(tool::has);
    }

    /** Throws {@code InvalidFieldException}. */
    static Manifest read(Field tool) {
        Opening unasked = tool.get("approvalRequired").or(false, Field::bool)
                ? null
                : new Opening(null, "approvalRequired is not true");
        tool.get("allowedHosts").items().forEach(Endpoint::checkPattern);
        Opening anyHost = opening(tool.get("allowedHosts"), Breadth::isAnyHost);
        return new Manifest(
                tool.get("permissions").list(Manifest::permission),
                tool.get("permissions").isPresent(),
                new Allowance(
                        unasked, unasked, opening(tool.get("allowedPaths"), Breadth::isWholeDisk), anyHost, anyHost),
                tool.get("transport").isPresent() ? endpoint(tool.get("transport")) : null);
    }

    /** The permissions' own tier, raised by whatever is known, and not merely assumed, of the tool. */
    Consequence tier(Contract contract) {
        boolean assumed = Abilities.isAssumed(contract) && listsPermissions;
        return permissions.stream()
                .map(Permission::tier)
                .reduce(assumed ? Consequence.READ : contract.consequence(), Consequence::atLeast);
    }

    private static Permission permission(Field item) {
        if (item.text().chars().noneMatch(c -> Character.isLetter(c) || c == '*')) {
            throw item.error("expected a permission such as files:read");
        }
        return new Permission(item.pointer(), item.text());
    }

    private static @Nullable Opening opening(Field limits, Predicate<String> limitsNothing) {
        if (limits.texts().stream().allMatch(String::isBlank)) {
            return new Opening(limits.pointer(), limits.path() + " lists nothing");
        }
        return limits.items().stream()
                .filter(limit -> limitsNothing.test(limit.text()))
                .map(limit -> new Opening(limit.pointer(), Evidence.labelled(limits.path(), Evidence.of(limit.text()))))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable Endpoint endpoint(Field transport) {
        Field auth = transport.get("auth");
        Field kind = auth.node().isObject() ? auth.get("type") : auth;
        if (auth.isPresent() && !isOneOf(kind, AUTHENTICATIONS)) {
            // The value is not quoted: people paste the credential itself here.
            throw kind.error("unknown authentication type; expected one of " + String.join(", ", AUTHENTICATIONS));
        }
        Field type = transport.get("type");
        Field url = transport.get("endpoint");
        if (isOneOf(type, List.of("stdio"))) {
            if (!url.or("", Field::text).contains("://")) {
                return null;
            }
        } else if (!isOneOf(type, REMOTE_TYPES)) {
            throw type.error("unknown transport; expected one of stdio, " + String.join(", ", REMOTE_TYPES));
        }
        return Endpoint.read(url, auth.isPresent() && !isOneOf(kind, List.of("none")));
    }

    /** In any case and with any separators, so {@code apiKey} is {@code api-key}. */
    private static boolean isOneOf(Field field, List<String> known) {
        String given = String.join("", Identifiers.words(field.text()));
        return known.stream().anyMatch(name -> name.replace("-", "").equals(given));
    }
}
