package dev.plangate.contract;

import dev.plangate.document.Field;
import dev.plangate.document.WireNames;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one source says of a tool, such as an entry under a server's {@code tools}; null stands for a key that it leaves
 * out.
 *
 * @param roleless arguments that have no role, whatever a weaker source says
 */
record Declaration(
        @Nullable Tiers tiers,
        @Nullable BlastRadius blastRadius,
        @Nullable Integer maxItems,
        @Nullable Boolean requiresHumanGate,
        @Nullable List<String> scopes,
        @Nullable OutputTrust output,
        @Nullable Boolean sensitive,
        @Nullable Boolean outbound,
        Map<ArgumentPath, Role> roles,
        Set<ArgumentPath> roleless) {

    static final Declaration NOTHING =
            new Declaration(null, null, null, null, null, null, null, null, Map.of(), Set.of());
    static final List<String> KEYS = List.of(
            "consequence",
            "actions",
            "blast_radius",
            "max_items",
            "requires_human_gate",
            "scopes",
            "output",
            "sensitive",
            "outbound",
            "arguments");
    private static final String NO_ROLE = "none";

    /** All that a tool's own metadata can say. */
    static Declaration claimed(@Nullable Tiers tiers, @Nullable BlastRadius blastRadius, boolean gated) {
        return new Declaration(
                tiers, blastRadius, null, gated ? true : null, null, null, null, null, Map.of(), Set.of());
    }

    /** All that a probe can say. */
    static Declaration measured(@Nullable Tiers tiers, boolean outbound, Map<ArgumentPath, Role> roles) {
        return new Declaration(tiers, null, null, null, null, null, null, outbound ? true : null, roles, Set.of());
    }

    static Declaration read(Field entry) {
        return readKnownKeys(entry.allowOnly(KEYS));
    }

    /** Leaves any other key to the caller. */
    static Declaration readKnownKeys(Field entry) {
        Map<ArgumentPath, Role> roles = new LinkedHashMap<>();
        Set<ArgumentPath> roleless = new LinkedHashSet<>();
        entry.get("arguments").entries().forEach((name, role) -> {
            if (NO_ROLE.equals(role.node().stringValue(null))) {
                roleless.add(ArgumentPath.read(name, role));
            } else {
                roles.put(ArgumentPath.read(name, role), role.choice(Role.class));
            }
        });
        return new Declaration(
                tiers(entry),
                entry.get("blast_radius").orNull(field -> field.choice(BlastRadius.class)),
                entry.get("max_items").orNull(field -> (int) field.integer(1, Integer.MAX_VALUE)),
                entry.get("requires_human_gate").orNull(Field::bool),
                entry.get("scopes").orNull(Declaration::scopes),
                entry.get("output").orNull(field -> field.choice(OutputTrust.class)),
                entry.get("sensitive").orNull(Field::bool),
                entry.get("outbound").orNull(Field::bool),
                roles,
                roleless);
    }

    /** This declaration, with the defaults' keys and arguments wherever it has none of its own. */
    Declaration over(Declaration defaults) {
        Map<ArgumentPath, Role> merged = new LinkedHashMap<>(defaults.roles);
        merged.keySet().removeIf(name -> roleless.stream().anyMatch(none -> none.encloses(name)));
        merged.putAll(roles);
        Set<ArgumentPath> without = new LinkedHashSet<>(defaults.roleless);
        without.addAll(roleless);
        return new Declaration(
                either(tiers, defaults.tiers),
                either(blastRadius, defaults.blastRadius),
                either(maxItems, defaults.maxItems),
                either(requiresHumanGate, defaults.requiresHumanGate),
                either(scopes, defaults.scopes),
                either(output, defaults.output),
                either(sensitive, defaults.sensitive),
                either(outbound, defaults.outbound),
                merged,
                without);
    }

    /** Leaves the tier and the blast radius to the other, where that has them. */
    Declaration without(Declaration other) {
        return new Declaration(
                other.tiers == null ? tiers : null,
                other.blastRadius == null ? blastRadius : null,
                maxItems,
                requiresHumanGate,
                scopes,
                output,
                sensitive,
                outbound,
                roles,
                roleless);
    }

    /** Whether it gives this argument, or one that holds it, a role or none. */
    boolean settles(ArgumentPath argument) {
        return roles.keySet().stream().anyMatch(own -> own.encloses(argument))
                || roleless.stream().anyMatch(own -> own.encloses(argument));
    }

    private static @Nullable Tiers tiers(Field entry) {
        Consequence tier = entry.get("consequence").orNull(field -> field.choice(Consequence.class));
        Map<ArgumentPath, Map<String, Consequence>> actions = new LinkedHashMap<>();
        entry.get("actions").entries().forEach((name, values) -> {
            Map<String, Consequence> byValue = new LinkedHashMap<>();
            values.entries().forEach((value, chosen) -> byValue.put(value, chosen.choice(Consequence.class)));
            if (byValue.isEmpty()) {
                throw values.error("expected a tier for each value, such as {list: read, remove: delete}");
            }
            actions.put(ArgumentPath.read(name, values), Collections.unmodifiableMap(byValue));
        });
        if (actions.isEmpty()) {
            return tier == null ? null : Tiers.fixed(tier);
        }
        if (tier == null) {
            throw entry.get("actions")
                    .error("declare consequence too, as the tier of the values not listed: one of "
                            + String.join(", ", WireNames.all(Consequence.class)));
        }
        return new Tiers(Consequence.READ, tier, Collections.unmodifiableMap(actions), Map.of(), List.of());
    }

    private static List<String> scopes(Field field) {
        List<String> scopes = field.texts();
        if (scopes.isEmpty() || scopes.stream().anyMatch(String::isBlank)) {
            throw field.error("expected at least one scope, none blank; leave the key out for SERVER:TIER");
        }
        return scopes;
    }

    private static <T> @Nullable T either(@Nullable T own, @Nullable T fallback) {
        return own == null ? fallback : own;
    }
}
