package dev.plangate.console.page;

import dev.plangate.approval.PlanView;
import dev.plangate.card.Card;
import dev.plangate.card.CardStep;
import dev.plangate.card.Note;
import dev.plangate.card.Permission;
import dev.plangate.card.Risk;
import dev.plangate.card.Search;
import dev.plangate.card.Sentence;
import dev.plangate.contract.Consequence;
import dev.plangate.store.PlanState;
import dev.plangate.store.PlanStatus;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** How a plan's states look and read. The card's own sentences come finished from the card. */
final class PlanWords {
    private PlanWords() {}

    static Look of(PlanStatus status) {
        return switch (status) {
            case PENDING -> new Look("Waiting", "caution", "clock");
            case APPROVED -> new Look("In force", "good", "check");
            case DENIED -> new Look("Denied", "neutral", "cross");
            case INFEASIBLE -> new Look("Impossible", "grave", "ban");
            case EXPIRED -> new Look("Expired", "neutral", "clock");
            case REVOKED -> new Look("Revoked", "neutral", "lock");
        };
    }

    static Look of(CardStep step) {
        return step.attaches() ? new Look("Found, screened", "caution", "plus") : of(step.state());
    }

    static Look of(Search.State state) {
        return switch (state) {
            case REVIEWED -> new Look("Reviewed", "neutral", "check");
            case DEAD -> new Look("Dead", "neutral", "cross");
            case NEEDS_AUTHORIZATION -> new Look("Needs authorization first", "caution", "lock");
            case NOT_ALLOWED -> new Look("Not allowed", "neutral", "ban");
            case BLOCKED -> new Look("Blocked", "grave", "ban");
        };
    }

    static Look of(CardStep.State state) {
        return switch (state) {
            case READY -> new Look("Ready", "good", "check");
            case NEEDS_TOOL -> new Look("Needs a new tool", "caution", "plus");
            case IMPOSSIBLE -> new Look("Impossible", "grave", "ban");
            case ALREADY_APPROVED -> new Look("Already approved", "neutral", "check");
            case DROPPED -> new Look("Dropped", "neutral", "cross");
        };
    }

    static String of(Risk risk) {
        return switch (risk) {
            case LOW -> "Low risk";
            case MEDIUM -> "Medium risk";
            case HIGH -> "High risk";
        };
    }

    static Optional<Consequence> gravest(Card card) {
        return card.will().stream().map(Permission::consequence).max(Comparator.naturalOrder());
    }

    /** Nobody is offered a way to approve what cannot be signed. */
    static boolean canBeApproved(Card card) {
        return card.feasible() && card.steps().stream().noneMatch(step -> step.state() == CardStep.State.NEEDS_TOOL);
    }

    static List<Sentence> sentences(List<Note> notes) {
        return notes.stream().map(Note::sentence).toList();
    }

    static List<Permission> permissions(Card card, CardStep step) {
        return card.will().stream()
                .filter(permission -> permission.step() == step.number())
                .toList();
    }

    static String after(CardStep step) {
        return (step.after().size() == 1 ? "after step " : "after steps ")
                + step.after().stream().map(String::valueOf).collect(Collectors.joining(", "));
    }

    static CardStep step(PlanView plan, String id) {
        return plan.card().steps().stream()
                .filter(step -> step.id().equals(id))
                .findFirst()
                .orElseThrow();
    }

    static long calls(PlanState progress) {
        return progress.callsByStep().values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    static String progress(PlanStatus status, PlanState progress) {
        long begun = progress.callsByStep().size();
        if (begun == 0) {
            return status == PlanStatus.PENDING || status == PlanStatus.APPROVED ? "Not begun" : "Never ran";
        }
        return Words.count(calls(progress), "call") + " in " + Words.count(begun, "step");
    }
}
