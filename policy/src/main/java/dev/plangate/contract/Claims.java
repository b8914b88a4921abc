package dev.plangate.contract;

import dev.plangate.document.SafeText;
import dev.plangate.document.WireNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a tool's own metadata says of its tier, blast radius and gate. Only a claim that raises one counts. */
final class Claims {
    private static final List<String> HOLDERS = List.of("_meta", "annotations", "metadata");

    private final List<JsonNode> holders = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    Claims(ToolDefinition definition) {
        holders.add(definition.json());
        for (String key : HOLDERS) {
            JsonNode holder = definition.json().path(key);
            holders.add(holder);
            holder.valueStream().filter(JsonNode::isObject).forEach(holders::add);
        }
    }

    /** The entries that go beyond these. */
    Declaration beyond(Tiers tiers, BlastRadius radius) {
        Consequence tier = tier();
        BlastRadius claimed = gravest("blast_radius", BlastRadius.class);
        boolean gated = valuesOf("requires_human_gate").stream().anyMatch(value -> value.asBoolean(false));
        // A claim that the gravest action explains says nothing of the milder ones.
        return Declaration.claimed(
                tier != null && tier.compareTo(tiers.gravest()) > 0 ? tiers.atLeast(tier) : null,
                claimed != null && claimed.compareTo(radius) > 0 ? claimed : null,
                gated);
    }

    @Nullable
    Consequence tier() {
        return gravest("consequence", Consequence.class);
    }

    /** A sentence for each claim that {@link #beyond} could not read. */
    List<String> notes() {
        return notes;
    }

    private <E extends Enum<E>> @Nullable E gravest(String key, Class<E> type) {
        E gravest = null;
        for (JsonNode value : valuesOf(key)) {
            Optional<E> claim =
                    WireNames.parse(type, value.stringValue("").trim().toLowerCase(Locale.ROOT));
            if (claim.isEmpty() && notes.size() < HOLDERS.size()) {
                notes.add("Its metadata gives " + key + " as " + SafeText.excerpt(value.toString())
                        + ", which is not one of " + String.join(", ", WireNames.all(type)) + " and is ignored.");
            } else if (claim.isPresent() && (gravest == null || claim.get().compareTo(gravest) > 0)) {
                gravest = claim.get();
            }
        }
        return gravest;
    }

    /** Under any prefix and in any case style: {@code dev.plangate/blast_radius}, {@code blastRadius}. */
    private List<JsonNode> valuesOf(String key) {
        List<String> wanted = Words.ofName(key);
        List<JsonNode> values = new ArrayList<>();
        for (JsonNode holder : holders) {
            for (Map.Entry<String, JsonNode> member : holder.properties()) {
                List<String> words = Words.ofName(member.getKey());
                if (words.size() >= wanted.size()
                        && words.subList(words.size() - wanted.size(), words.size())
                                .equals(wanted)) {
                    values.add(member.getValue());
                }
            }
        }
        return values;
    }
}
