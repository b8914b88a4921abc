package dev.plangate.contract;

import dev.plangate.decision.Reason;
import dev.plangate.document.CanonicalJson;
import dev.plangate.document.Json;
import dev.plangate.document.WireNames;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the gateway holds true of one tool, with every default filled in.
 *
 * @param maxItems the longest list of targets in one call; null for no limit
 * @param scopes at the tool's gravest tier; see {@link #scopesAt}
 * @param sources by configuration key, such as {@code blast_radius} or {@code arguments/path}
 * @param evidence for each measured entry, by the same keys, what the probe saw
 * @param notes sentences for an admin, such as that the safer tier was taken for lack of certainty
 * @param digest of {@link #toJson()}, so it ignores the sources and notes
 */
public record Contract(
        Tiers tiers,
        BlastRadius blastRadius,
        @Nullable Integer maxItems,
        boolean requiresHumanGate,
        List<String> scopes,
        OutputTrust output,
        boolean sensitive,
        boolean outbound,
        Map<ArgumentPath, Role> roles,
        Map<String, Source> sources,
        Map<String, String> evidence,
        List<String> notes,
        String digest) {

    /** The contract of a tool of which nothing at all is known: an {@code act} with no roles. */
    public static Contract undeclared(String server) {
        return new Layers().toContract(server, List.of(), List.of());
    }

    /** The gravest tier that the tool's arguments can choose. A call's own is {@code Call.consequence()}. */
    public Consequence consequence() {
        return tiers.gravest();
    }

    /** Every tier that a call can have, mildest first: those that its arguments choose, and those of its commands and SQL. */
    public Set<Consequence> reachableTiers() {
        Set<Consequence> reachable = EnumSet.copyOf(tiers.possible());
        if (roles.containsValue(Role.COMMAND) || !tiers.statements().isEmpty()) {
            reachable.addAll(List.of(Consequence.ACT.atLeast(tiers.least()), Consequence.DELETE));
        }
        return reachable;
    }

    /** What a grant must cover for a call of this tier. Declared scopes hold for every tier. */
    public List<String> scopesAt(Consequence tier) {
        if (sourceOf("scopes") != Source.DEFAULT) {
            return scopes;
        }
        String scope = scopes.get(0);
        return List.of(scope.substring(0, scope.lastIndexOf(':') + 1) + WireNames.of(tier));
    }

    /** The path of a tool that both reads and writes is only read by a call that reads, unless someone said otherwise. */
    public Role roleAt(ArgumentPath argument, Role role, Consequence tier) {
        boolean onlyRead = role == Role.WRITE_PATH
                && !tier.isMutating()
                && !tiers.actions().isEmpty()
                && sourceOf("arguments/" + argument) == Source.INFERRED;
        return onlyRead ? Role.READ_PATH : role;
    }

    public boolean hasTargetInside(ArgumentPath argument) {
        return roles.entrySet().stream()
                .anyMatch(inner -> inner.getValue().isTarget()
                        && argument.encloses(inner.getKey())
                        && !inner.getKey().encloses(argument));
    }

    public Source sourceOf(String key) {
        return sources.getOrDefault(key, Source.DEFAULT);
    }

    /** The reason, with the probe's evidence added if it is about an argument whose role was measured. */
    public Reason citing(Reason reason) {
        String argument = reason.argument();
        if (evidence.isEmpty() || argument == null) {
            return reason;
        }
        for (Map.Entry<ArgumentPath, Role> role : roles.entrySet()) {
            String seen = evidence.get("arguments/" + role.getKey());
            if (seen != null && role.getValue().isChecked() && role.getKey().covers(argument)) {
                String cited =
                        " A probe measured this argument as " + WireNames.of(role.getValue()) + ": " + seen + ".";
                return new Reason(reason.code(), argument, reason.message() + cited, reason.rule(), reason.value());
            }
        }
        return reason;
    }

    /** The role at or around this argument that stays when a probe sees it as {@code seen}; null when none does. */
    public @Nullable Role roleKeptAgainst(ArgumentPath argument, Role seen) {
        return roles.entrySet().stream()
                .filter(held -> held.getKey().encloses(argument) || argument.encloses(held.getKey()))
                .map(Map.Entry::getValue)
                .filter(held -> !Measurement.replaces(seen, held))
                .findFirst()
                .orElse(null);
    }

    /** The keys that {@code policy.require_declared} still waits for; none for a tool that changes nothing. */
    public List<String> undeclaredKeys() {
        return Stream.of("consequence", "blast_radius", "requires_human_gate")
                .filter(key -> consequence().isMutating() && sourceOf(key) != Source.DECLARED)
                .toList();
    }

    /** The entries under their configuration keys. */
    public ObjectNode toJson() {
        ObjectNode json = Json.object()
                .put("consequence", WireNames.of(consequence()))
                .put("blast_radius", WireNames.of(blastRadius))
                .put("requires_human_gate", requiresHumanGate)
                .put("output", WireNames.of(output))
                .put("sensitive", sensitive)
                .put("outbound", outbound);
        tiers.addTo(json);
        if (maxItems != null) {
            json.put("max_items", maxItems);
        }
        json.set("scopes", Json.array(scopes));
        ObjectNode arguments = json.putObject("arguments");
        roles.forEach((name, role) -> arguments.put(name.toString(), WireNames.of(role)));
        return json;
    }

    Contract withOwnDigest() {
        return new Contract(
                tiers,
                blastRadius,
                maxItems,
                requiresHumanGate,
                scopes,
                output,
                sensitive,
                outbound,
                roles,
                sources,
                evidence,
                notes,
                CanonicalJson.digest(toJson()));
    }
}
