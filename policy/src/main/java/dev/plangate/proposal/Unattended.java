package dev.plangate.proposal;

import dev.plangate.card.Bound;
import dev.plangate.card.Note;
import dev.plangate.card.Sentence;
import dev.plangate.contract.Consequence;
import dev.plangate.contract.Contract;
import dev.plangate.contract.Role;
import dev.plangate.grant.Allowance;
import dev.plangate.provenance.Ledger;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Says why a step needs a person. A plan with no such step is approved at once. */
final class Unattended {
    private Unattended() {}

    /** @param lostTools policy leaves nothing of the step for one of its tools */
    static List<Note> reasons(ProposedStep step, List<Reach> reaches, boolean lostTools, @Nullable Ledger ledger) {
        List<Note> notes = new ArrayList<>();
        Set<String> unchecked = new LinkedHashSet<>();
        for (Reach reach : reaches) {
            Allowance grant = reach.ground().grant();
            Sentence reason = effect(reach);
            if (reason != null) {
                notes.add(note(step, reason));
            } else if (grant == null || !grant.unattended()) {
                notes.add(new Note(
                        null,
                        Sentence.of("Policy has a person approve this agent's plans, even those that only read.")));
            } else {
                if (reach.isNarrowed() || lostTools) {
                    notes.add(note(step, Sentence.of("asked for more than policy allows.")));
                } else if (!isBounded(reach)) {
                    notes.add(note(step, Sentence.of("does not name all that it will read.")));
                }
                if (!reach.ground().pinned().vouched()) {
                    unchecked.add(reach.tool().name());
                }
                if (DerivedValues.needAPerson(reach, ledger)) {
                    notes.add(note(step, Sentence.of("names something that came from untrusted text.")));
                }
            }
        }
        if (!unchecked.isEmpty()) {
            notes.add(note(
                    step, Sentence.of("uses ").names(unchecked).words(", which no person has approved for use yet.")));
        }
        return notes;
    }

    /** The tiers at which some plan could use the tool with nobody asked. It errs wide, since guarantees rest on it. */
    static List<Consequence> tiersOf(PinnedTool pinned, List<Allowance> grants) {
        Contract contract = pinned.tool().contract();
        if (!pinned.vouched()
                || contract.requiresHumanGate()
                || !contract.tiers().statements().isEmpty()) {
            return List.of();
        }
        return contract.tiers().possible().stream()
                .filter(tier -> !tier.isMutating())
                .filter(tier -> grants.stream().anyMatch(grant -> grant.unattended() && grant.covers(contract, tier)))
                .toList();
    }

    private static @Nullable Sentence effect(Reach reach) {
        if (reach.runsCommands()) {
            return Sentence.of("runs commands.");
        }
        if (reach.gravest().isIrreversible()) {
            return Sentence.of(reach.gravest() == Consequence.SPEND ? "can spend money." : "can delete things.");
        }
        if (reach.gravest().isMutating() || !reach.boundsOn(Role.WRITE_PATH).isEmpty()) {
            return Sentence.of("can change things.");
        }
        // An exact step lifts the question at each call, so its approval must be a person's.
        return reach.tool().contract().requiresHumanGate()
                ? Sentence.of("uses a tool that always needs a person.")
                : null;
    }

    /** A target that is left out often means "everywhere". A tool that has none is bounded when its whole call is. */
    private static boolean isBounded(Reach reach) {
        List<JsonNode> targets = reach.bounds().stream()
                .filter(bound -> bound.role() != null && bound.role().isTarget())
                .map(Bound::constraint)
                .toList();
        if (reach.tool().contract().roles().values().stream().anyMatch(Role::isTarget)) {
            return targets.stream().allMatch(Constraints::namesResource)
                    && targets.stream().anyMatch(target -> !Constraints.isOptional(target) && !allowsBlank(target));
        }
        return reach.tool().schema().argumentNames().stream()
                .allMatch(name -> reach.bounds().stream()
                        .anyMatch(bound ->
                                bound.argument().equals(name) && Constraints.options(bound.constraint()) != null));
    }

    private static boolean allowsBlank(JsonNode constraint) {
        List<JsonNode> options = Constraints.options(constraint);
        return options != null && options.stream().anyMatch(Constraints::isBlank);
    }

    private static Note note(ProposedStep step, Sentence predicate) {
        return new Note(
                step.number(), Sentence.of("Step " + step.number() + " ").then(predicate));
    }
}
