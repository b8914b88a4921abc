package dev.plangate.identity;

import dev.plangate.config.PersonRole;
import java.util.List;
import java.util.Set;

/** A console identity. */
public record Person(String name, Set<PersonRole> roles, List<String> groups) {
    public Person {
        roles = Set.copyOf(roles);
        groups = List.copyOf(groups);
    }

    /** Whether {@code *}, {@code person:NAME} or {@code group:NAME} names this person. */
    public boolean isNamedBy(String selector) {
        return selector.equals("*")
                || selector.equals("person:" + name)
                || (selector.startsWith("group:") && groups.contains(selector.substring("group:".length())));
    }

    public boolean has(PersonRole role) {
        return roles.contains(role);
    }
}
