package dev.plangate.contract;

import dev.plangate.document.CanonicalJson;
import dev.plangate.document.Json;
import dev.plangate.document.WireNames;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What the gateway holds true of one tool, with every default filled in.
 *
 * @param maxItems the longest list of targets in one call; null for no limit
 * @param sources by configuration key, such as {@code blast_radius} or {@code arguments/path}
 * @param digest of {@link #toJson()}, so it ignores the sources
 */
public record Contract(
        Consequence consequence,
        BlastRadius blastRadius,
        @Nullable Integer maxItems,
        boolean requiresHumanGate,
        List<String> scopes,
        OutputTrust output,
        boolean sensitive,
        boolean outbound,
        Map<ArgumentPath, Role> roles,
        Map<String, Source> sources,
        String digest) {

    /** The contract of a tool that nobody described: an {@code act} with no roles. */
    public static Contract undeclared(String server) {
        return Declaration.NOTHING.resolve(server);
    }

    /** The entries under their configuration keys. */
    public ObjectNode toJson() {
        ObjectNode json = Json.object()
                .put("consequence", WireNames.of(consequence))
                .put("blast_radius", WireNames.of(blastRadius))
                .put("requires_human_gate", requiresHumanGate)
                .put("output", WireNames.of(output))
                .put("sensitive", sensitive)
                .put("outbound", outbound);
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
                consequence,
                blastRadius,
                maxItems,
                requiresHumanGate,
                scopes,
                output,
                sensitive,
                outbound,
                roles,
                sources,
                CanonicalJson.digest(toJson()));
    }
}
