package dev.plangate.decision;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A calling identity. {@code owner} names the person who answers for it. */
public record Agent(
        String name, List<String> groups, @Nullable String owner) {
    public Agent {
        groups = List.copyOf(groups);
    }

    /** Whether {@code *}, {@code agent:NAME} or {@code group:NAME} names this agent. */
    public boolean isNamedBy(String selector) {
        return selector.equals("*")
                || (selector.startsWith("agent:")
                        && selector.substring("agent:".length()).equals(name))
                || (selector.startsWith("group:") && groups.contains(selector.substring("group:".length())));
    }
}
