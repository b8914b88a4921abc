package dev.plangate.grant;

import dev.plangate.decision.Agent;
import dev.plangate.document.Field;
import dev.plangate.document.SafeText;
import dev.plangate.grant.PolicyRules.Warning;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Names agents or people: one of them, a group, or all. */
record Selector(Field place, String text) {

    /** {@code kind} is {@code agent} or {@code person}. */
    static Selector read(Field field, String kind) {
        String text = field.text();
        if (!text.equals("*") && !names(text, kind) && !names(text, "group")) {
            throw field.error(SafeText.quote(text) + " is not " + kind + ":NAME, group:NAME or \"*\"");
        }
        if (text.length() > 1 && text.contains("*")) {
            throw field.error("a name cannot hold a wildcard; use a group, or \"*\" alone for all");
        }
        return new Selector(Placeholder.refuseIn(field), text);
    }

    static boolean anyNames(List<Selector> selectors, Agent agent) {
        return selectors.stream().anyMatch(selector -> agent.isNamedBy(selector.text));
    }

    /** For each that names nobody. {@code kind} is {@code agent} or {@code person}. */
    static Stream<Warning> warnings(List<Selector> selectors, Predicate<String> namesSomeone, String kind) {
        return selectors.stream()
                .filter(selector -> !namesSomeone.test(selector.text))
                .map(selector -> Warning.at(selector.place, SafeText.quote(selector.text) + " names no " + kind));
    }

    private static boolean names(String text, String kind) {
        return text.startsWith(kind + ":") && text.length() > kind.length() + 1;
    }
}
