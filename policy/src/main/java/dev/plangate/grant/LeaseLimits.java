package dev.plangate.grant;

import dev.plangate.contract.Consequence;
import dev.plangate.contract.Tool;
import dev.plangate.decision.Agent;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.facts.PathContext;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** {@code discovery.limits}: the most that any discovered tool is granted. Each {@link Lease} gets a grant cut from it. */
public final class LeaseLimits {
    public static final String RULE = "discovery.limits";
    private static final List<String> KEYS = List.of(
            "to",
            "tiers",
            "max_lifetime",
            "blast_radius",
            "paths",
            "arguments",
            "egress",
            "recipients",
            "commands",
            "approvers",
            "derived");

    /** Of a lease's grant, which is none of {@code policy.grants}. */
    public static final int INDEX = -1;

    private static final String AS_REGO_NAMES_IT = "policy.grants[" + INDEX + "]";
    private static final List<Consequence> DEFAULT_TIERS =
            List.of(Consequence.READ, Consequence.REASON, Consequence.ACT);

    private final ObjectNode written;
    private final PathContext here;
    private final Grant widest;
    private final List<Consequence> tiers;
    private final @Nullable Duration maxLifetime;

    private LeaseLimits(Field limits, PathContext here) {
        limits.allowOnly(KEYS);
        this.here = here;
        tiers = limits.get("tiers").or(DEFAULT_TIERS, list -> list.list(tier -> tier.choice(Consequence.class)));
        maxLifetime = limits.get("max_lifetime").orNull(Field::duration);
        if (maxLifetime != null && maxLifetime.toSeconds() < 1) {
            throw limits.get("max_lifetime").error("must be at least 1s");
        }
        written = limits.isPresent() ? (ObjectNode) limits.node().deepCopy() : Json.object();
        written.remove(List.of("tiers", "max_lifetime"));
        // An admin reads every step that these reach, and the step is what narrows them.
        for (String key : List.of("to", "recipients", "egress")) {
            if (!written.has(key)) {
                written.put(key, "*");
            }
        }
        widest = grant(written);
    }

    /** Paths start where {@code here} says. Blocks on the disk. */
    public static LeaseLimits read(Field limits, PathContext here) {
        return new LeaseLimits(limits, here);
    }

    /** Where the configuration has the rule that Rego cites. */
    public static String placeOf(String rule) {
        return rule.startsWith(AS_REGO_NAMES_IT) ? RULE + rule.substring(AS_REGO_NAMES_IT.length()) : rule;
    }

    public boolean areFor(Agent agent) {
        return widest.isFor(agent);
    }

    public List<Consequence> tiers() {
        return tiers;
    }

    public boolean allowCommands() {
        return !widest.commands().isEmpty();
    }

    public @Nullable Duration maxLifetime() {
        return maxLifetime;
    }

    /** Blocks on the disk. */
    Grant grantFor(Lease lease) {
        Tool tool = lease.tool();
        List<String> scopes = lease.tiers().stream()
                .filter(tiers::contains)
                .flatMap(tier -> tool.contract().scopesAt(tier).stream())
                .map(Glob::escape)
                .toList();
        ObjectNode grant = written.deepCopy()
                .put("tools", tool.server() + "/" + Glob.escape(tool.name()))
                .put("plans", "required")
                .set("scopes", Json.array(scopes));
        grant.putArray("server_requests");
        return grant(grant);
    }

    /** Under its own name, so that a mistake is reported at its line. */
    private Grant grant(ObjectNode json) {
        ObjectNode root = Json.object();
        root.putObject("discovery").set("limits", json);
        return Grant.read(Field.root(root).get("discovery").get("limits"), INDEX, here);
    }
}
