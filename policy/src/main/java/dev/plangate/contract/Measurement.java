package dev.plangate.contract;

import dev.plangate.document.Field;
import dev.plangate.document.SafeText;
import dev.plangate.document.WireNames;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a probe saw one tool do. A server can behave while it is watched, so a measurement adds checks and raises tiers,
 * and never takes one away.
 *
 * @param digest of the definition that was measured
 * @param evidence a sentence for each entry, by its key in {@link Contract#sources}
 */
record Measurement(String digest, Declaration seen, Map<String, String> evidence) {
    private static final List<String> KEYS = List.of("consequence", "actions", "outbound", "arguments");

    static Measurement read(Field entry, Field digest, Field evidence) {
        Map<String, String> sentences = new LinkedHashMap<>();
        evidence.entries().forEach((key, cited) -> {
            cited.allowOnly("confidence", "why", "trials");
            sentences.put(
                    key,
                    SafeText.excerpt(cited.get("why").text()) + " (evidence "
                            + SafeText.excerpt(
                                    String.join(", ", cited.get("trials").texts())) + "; "
                            + SafeText.excerpt(cited.get("confidence").text()) + " confidence)");
        });
        return new Measurement(digest.text(), Declaration.readKnownKeys(entry.allowOnly(KEYS)), sentences);
    }

    /** The entries that confirm or tighten what the weaker sources hold. Each one that would not gets a note. */
    Declaration beyond(Contract held, List<String> notes) {
        Map<ArgumentPath, Role> roles = new LinkedHashMap<>();
        seen.roles().forEach((argument, role) -> {
            Role kept = held.roleKeptAgainst(argument, role);
            if (kept != null) {
                notes.add("The probe saw " + SafeText.quote(argument.toString()) + " as " + WireNames.of(role)
                        + ", which is no ground to drop " + WireNames.of(kept) + ". Declare its role to change it.");
            } else if (role != held.roles().get(argument)
                    || held.tiers().actions().isEmpty()) {
                // Otherwise it is left as it is, since an inferred path is only read by an action that reads.
                roles.put(argument, role);
            }
        });
        return Declaration.measured(tiersBeyond(held.tiers()), Boolean.TRUE.equals(seen.outbound()), roles);
    }

    /** A sentence if the configuration, which wins, gives a milder tier than was seen. */
    List<String> overruledBy(Declaration declared) {
        Tiers measured = seen.tiers();
        Tiers said = declared.tiers();
        return measured == null || said == null || raise(said.gravest(), measured.gravest()) == said.gravest()
                ? List.of()
                : List.of("The probe measured the tier " + WireNames.of(measured.gravest())
                        + ", but the configuration declares a lower one.");
    }

    /** Seeing what an argument reaches corrects a guess. Not seeing it reach anything corrects none. */
    static boolean replaces(Role seen, Role held) {
        return seen == held
                || switch (held) {
                    case GATE, PAYLOAD, RESOURCE -> seen.isChecked();
                    case READ_PATH -> seen == Role.WRITE_PATH || seen == Role.URL;
                    case WRITE_PATH -> seen == Role.URL;
                    case URL -> seen.isPath();
                    case RECIPIENT, COMMAND, AMOUNT -> false;
                };
    }

    private @Nullable Tiers tiersBeyond(Tiers held) {
        Tiers measured = seen.tiers();
        if (measured == null) {
            return null;
        }
        Map<ArgumentPath, Map<String, Consequence>> actions = new LinkedHashMap<>();
        held.actions().forEach((argument, values) -> {
            Map<String, Consequence> raised = new LinkedHashMap<>(values);
            Map<String, Consequence> seenValues = measured.actions().getOrDefault(argument, Map.of());
            raised.replaceAll((value, tier) -> raise(tier, seenValues.getOrDefault(value, tier)));
            actions.put(argument, Collections.unmodifiableMap(raised));
        });
        Tiers tiers = new Tiers(
                held.least(), held.gravest(), Collections.unmodifiableMap(actions), held.raisedBy(), held.statements());
        if (raise(tiers.gravest(), measured.gravest()) != tiers.gravest()) {
            return tiers.atLeast(measured.gravest());
        }
        return !tiers.equals(held) || held.gravest() == measured.gravest() ? tiers : null;
    }

    /** A tool that spends still does, though it also removes a file. */
    private static Consequence raise(Consequence held, Consequence seen) {
        return held.isIrreversible() ? held : held.atLeast(seen);
    }
}
