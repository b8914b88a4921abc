package dev.plangate.config;

import dev.plangate.document.Field;
import dev.plangate.document.SafeText;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads a server's {@code methods}. One that has a rule cannot be listed, since listing it would bypass the rule. */
final class MethodNames {
    private static final int LONGEST = 256;
    private static final List<String> RULED_PREFIXES =
            List.of("tools/", "resources/", "prompts/", "tasks/", "sampling/", "elicitation/", "roots/");

    /** The other methods of every revision and of the tasks extension, in lower case. */
    private static final Set<String> DEFINED = Set.of(
            "initialize",
            "ping",
            "server/discover",
            "subscriptions/listen",
            "completion/complete",
            "logging/setlevel",
            "notifications/initialized",
            "notifications/cancelled",
            "notifications/progress",
            "notifications/message",
            "notifications/tools/list_changed",
            "notifications/prompts/list_changed",
            "notifications/resources/list_changed",
            "notifications/resources/updated",
            "notifications/roots/list_changed",
            "notifications/elicitation/complete",
            "notifications/subscriptions/acknowledged",
            "notifications/tasks",
            "notifications/tasks/status");

    private MethodNames() {}

    static Set<String> read(Field methods) {
        return Set.copyOf(methods.list(MethodNames::name));
    }

    private static String name(Field field) {
        String name = field.text();
        if (name.isEmpty() || name.length() > LONGEST || !name.chars().allMatch(c -> c > ' ' && c <= '~' && c != '*')) {
            throw field.error(
                    "expected a method's whole name: 1 to " + LONGEST + " ASCII characters, with no space or wildcard");
        }
        String folded = name.toLowerCase(Locale.ROOT);
        if (DEFINED.contains(folded) || RULED_PREFIXES.stream().anyMatch(folded::startsWith)) {
            throw field.error(SafeText.quote(name)
                    + " belongs to MCP, so the gateway's own rules decide it; list only a server's own methods");
        }
        return name;
    }
}
