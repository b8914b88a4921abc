package dev.plangate.config;

import java.util.List;
import java.util.Set;

/** A console identity and its key. */
public record PersonSettings(String name, KeyDigest key, Set<PersonRole> roles, List<String> groups) {
    public PersonSettings {
        roles = Set.copyOf(roles);
        groups = List.copyOf(groups);
    }
}
