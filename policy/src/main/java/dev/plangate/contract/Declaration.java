package dev.plangate.contract;

import dev.plangate.document.Field;
import dev.plangate.document.WireNames;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One entry under a server's {@code tools}; null stands for a key that it leaves out. */
record Declaration(
        @Nullable Consequence consequence,
        @Nullable BlastRadius blastRadius,
        @Nullable Integer maxItems,
        @Nullable Boolean requiresHumanGate,
        @Nullable List<String> scopes,
        @Nullable OutputTrust output,
        @Nullable Boolean sensitive,
        @Nullable Boolean outbound,
        Map<ArgumentPath, Role> roles) {

    static final Declaration NOTHING = new Declaration(null, null, null, null, null, null, null, null, Map.of());

    static Declaration read(Field entry) {
        entry.allowOnly(
                "consequence",
                "blast_radius",
                "max_items",
                "requires_human_gate",
                "scopes",
                "output",
                "sensitive",
                "outbound",
                "arguments");
        Map<ArgumentPath, Role> roles = new LinkedHashMap<>();
        entry.get("arguments")
                .entries()
                .forEach((name, role) -> roles.put(ArgumentPath.read(name, role), role.choice(Role.class)));
        return new Declaration(
                entry.get("consequence").orNull(field -> field.choice(Consequence.class)),
                entry.get("blast_radius").orNull(field -> field.choice(BlastRadius.class)),
                entry.get("max_items").orNull(field -> (int) field.integer(1, Integer.MAX_VALUE)),
                entry.get("requires_human_gate").orNull(Field::bool),
                entry.get("scopes").orNull(Declaration::scopes),
                entry.get("output").orNull(field -> field.choice(OutputTrust.class)),
                entry.get("sensitive").orNull(Field::bool),
                entry.get("outbound").orNull(Field::bool),
                roles);
    }

    /** This declaration, with the defaults' keys and arguments wherever it has none of its own. */
    Declaration over(Declaration defaults) {
        Map<ArgumentPath, Role> merged = new LinkedHashMap<>(defaults.roles);
        merged.putAll(roles);
        return new Declaration(
                either(consequence, defaults.consequence),
                either(blastRadius, defaults.blastRadius),
                either(maxItems, defaults.maxItems),
                either(requiresHumanGate, defaults.requiresHumanGate),
                either(scopes, defaults.scopes),
                either(output, defaults.output),
                either(sensitive, defaults.sensitive),
                either(outbound, defaults.outbound),
                merged);
    }

    Contract resolve(String server) {
        Consequence tier = consequence == null ? Consequence.ACT : consequence;
        return new Contract(
                        tier,
                        blastRadius == null ? BlastRadius.RECORD : blastRadius,
                        maxItems,
                        requiresHumanGate != null && requiresHumanGate,
                        scopes == null ? List.of(server + ":" + WireNames.of(tier)) : scopes,
                        output == null ? OutputTrust.UNTRUSTED : output,
                        sensitive != null && sensitive,
                        outbound != null && outbound,
                        Collections.unmodifiableMap(roles),
                        sources(),
                        "")
                .withOwnDigest();
    }

    private Map<String, Source> sources() {
        Map<String, Source> sources = new LinkedHashMap<>();
        sources.put("consequence", sourceOf(consequence));
        sources.put("blast_radius", sourceOf(blastRadius));
        sources.put("max_items", sourceOf(maxItems));
        sources.put("requires_human_gate", sourceOf(requiresHumanGate));
        sources.put("scopes", sourceOf(scopes));
        sources.put("output", sourceOf(output));
        sources.put("sensitive", sourceOf(sensitive));
        sources.put("outbound", sourceOf(outbound));
        roles.keySet().forEach(name -> sources.put("arguments/" + name, Source.DECLARED));
        return Collections.unmodifiableMap(sources);
    }

    private static List<String> scopes(Field field) {
        List<String> scopes = field.texts();
        if (scopes.isEmpty() || scopes.stream().anyMatch(String::isBlank)) {
            throw field.error("expected at least one scope, none blank; leave the key out for SERVER:TIER");
        }
        return scopes;
    }

    private static Source sourceOf(@Nullable Object value) {
        return value == null ? Source.DEFAULT : Source.DECLARED;
    }

    private static <T> @Nullable T either(@Nullable T own, @Nullable T fallback) {
        return own == null ? fallback : own;
    }
}
