package dev.plangate.config;

import dev.plangate.document.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How an issuer's scopes narrow grants.
 *
 * @param meanings for each of its scopes that counts, the tools' scopes that it stands for; with none, each of a
 *     token's scopes stands for itself
 * @param advertised what hosts are told to ask for
 */
public record ScopeRules(boolean ignored, Map<String, List<String>> meanings, List<String> advertised) {
    static ScopeRules read(Field scopes, Field forHosts) {
        List<String> told = forHosts.list(scope -> check(scope.text(), scope));
        Map<String, List<String>> meanings = new LinkedHashMap<>();
        if (scopes.node().isString()) {
            if (!scopes.text().equals("ignore")) {
                throw scopes.error("expected ignore, a list of scopes, or a mapping from each scope to tools' scopes");
            }
            return new ScopeRules(true, meanings, told);
        }
        if (scopes.node().isObject()) {
            scopes.entries().forEach((scope, tools) -> meanings.put(check(scope, tools), tools.list(Names::read)));
        } else {
            scopes.items().forEach(scope -> meanings.put(check(scope.text(), scope), List.of(scope.text())));
        }
        if (scopes.isPresent() && meanings.isEmpty()) {
            throw scopes.error("expected at least one scope");
        }
        return new ScopeRules(false, meanings, forHosts.isPresent() ? told : List.copyOf(meanings.keySet()));
    }

    static String check(String scope, Field place) {
        if (!AuthSettings.isScope(scope)) {
            throw place.error("a scope is ASCII, with no space, quote or backslash");
        }
        return scope;
    }

    /** The patterns of tools' scopes that a token with these scopes gives; null for all. */
    public @Nullable List<String> given(List<String> inToken) {
        if (ignored) {
            return null;
        }
        return inToken.stream()
                .flatMap(scope ->
                        (meanings.isEmpty() ? List.of(scope) : meanings.getOrDefault(scope, List.of())).stream())
                .distinct()
                .sorted()
                .toList();
    }
}
