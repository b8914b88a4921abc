package dev.plangate.gate;

import dev.plangate.approval.KeptPlans;
import dev.plangate.approval.RunPlans;
import dev.plangate.decision.Agent;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.SafeText;
import dev.plangate.io.Workers;
import dev.plangate.plan.Match;
import dev.plangate.plan.PlanVerifier;
import dev.plangate.plan.SignedPlan;
import dev.plangate.plan.Verification;
import dev.plangate.rego.PlanState;
import dev.plangate.store.Admission;
import dev.plangate.store.PlanRef;
import dev.plangate.store.PlanStore;
import dev.plangate.store.PlanUse;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the plans in play for a call, and the step to charge it to. A presented token must serve the call. A run's kept
 * plans need not: the call is then judged as unplanned, and only if policy wants a plan is the nearest step cited.
 */
final class Plans {
    /**
     * The step that a call will be charged to.
     *
     * @param unattended no person saw the plan
     * @param alike other steps that cover the call too, whose turn has come and that others come after. The oldest step
     *     is charged, so a later one with the same calls would otherwise never be seen to succeed.
     */
    record Charge(
            SignedPlan plan, Match.CoveringStep step, boolean laterRound, boolean unattended, List<PlanUse> alike) {

        PlanUse use() {
            if (laterRound) {
                return PlanUse.laterRound(refOf(plan));
            }
            Integer maxCalls = step.maxCalls();
            return maxCalls == null
                    ? PlanUse.free(refOf(plan), step.id(), step.after())
                    : new PlanUse(refOf(plan), step.id(), maxCalls, step.after());
        }

        /** What a result that is not an error marks as finished. */
        PlanUse success() {
            return new PlanUse(refOf(plan), step.id(), PlanUse.UNLIMITED, step.after());
        }

        /** @param inTurn those of the steps that cover the call that wait for no other step */
        Charge beside(List<Charge> inTurn) {
            List<PlanUse> others = inTurn.stream()
                    .filter(other -> other.step.awaited() && !other.equals(this))
                    .map(Charge::success)
                    .toList();
            return new Charge(plan, step, false, unattended, others);
        }

        PlanState forPolicy() {
            return new PlanState(plan.id(), step.id(), step.fixesEveryArgument());
        }

        Reason explain(Admission.Refused refused) {
            String name = "Step " + SafeText.quote(step.id()) + " of plan " + SafeText.quote(plan.id());
            if (refused instanceof Admission.OutOfOrder order) {
                String missing = order.missing().stream().map(SafeText::quote).collect(Collectors.joining(", "));
                return ReasonCode.PLAN_ORDER.because(
                        name + " comes after " + missing + ", which must first succeed. Do that, then call again.");
            }
            if (refused instanceof Admission.Exhausted) {
                return ReasonCode.PLAN_EXHAUSTED.because(name + " has used all its calls (max_calls is "
                        + step.maxCalls() + "). Further calls need a new plan.");
            }
            return ReasonCode.PLAN_INVALID.because(
                    "Plan " + SafeText.quote(plan.id()) + " has been revoked. Further calls need a new plan.");
        }
    }

    private final PlanStore store;
    private final KeptPlans kept;
    private final Workers workers;
    private final Clock clock;

    Plans(PlanStore store, KeptPlans kept, Workers workers, Clock clock) {
        this.store = store;
        this.kept = kept;
        this.workers = workers;
        this.clock = clock;
    }

    /** A token that is present must be valid, whatever the policy requires. */
    CompletableFuture<Coverage.InPlay> inPlay(Passage passage) {
        String token = PlanTokens.of(passage);
        if (token == null) {
            return passage.resume(kept.of(passage.sender().runRef()))
                    .thenApply(plans -> new Coverage.InPlay(null, plans));
        }
        Agent agent = passage.sender().agent();
        PlanVerifier verifier = passage.rules().verifier();
        Verification known = verifier.verifyIfCached(token, agent, clock.instant());
        CompletableFuture<Verification> verified = known != null
                ? CompletableFuture.completedFuture(known)
                : passage.resume(workers.run(() -> verifier.verify(token, agent, clock.instant())));
        return verified.thenApply(verification -> {
            if (verification instanceof Verification.Invalid invalid) {
                throw Refusal.deny(invalid.reason());
            }
            SignedPlan plan = ((Verification.Valid) verification).plan();
            passage.record().plan(refOf(plan), null).approver(plan.approver());
            return new Coverage.InPlay(plan, RunPlans.NONE);
        });
    }

    /**
     * Empty for an unplanned call. The store is asked only when the choice depends on it, since the commit checks the
     * chosen step anyway.
     */
    CompletableFuture<Optional<Charge>> chooseStep(Passage passage, Coverage coverage) {
        List<Charge> charges = coverage.charges();
        if (charges.isEmpty()) {
            return CompletableFuture.completedFuture(unplanned(passage, coverage));
        }
        Charge goingOn = laterRound(passage, charges);
        if (!passage.hasLostAStep() && (goingOn != null || isObvious(charges))) {
            Charge oldest =
                    charges.size() == 1 ? charges.get(0) : charges.get(0).beside(charges);
            return CompletableFuture.completedFuture(Optional.of(noted(passage, goingOn != null ? goingOn : oldest)));
        }
        return passage.resume(StepChoice.ask(store, charges)).thenApply(choice -> {
            if (choice.refused() == null) {
                return Optional.of(noted(passage, choice.charge()));
            }
            coverage.missed(choice.charge(), choice.refused());
            return unplanned(passage, coverage);
        });
    }

    /** False when the call must be judged again, so that nobody is asked about a call that cannot run. */
    CompletableFuture<Boolean> isUsable(Passage passage, Judgement judgement) {
        Charge charge = judgement.charge();
        if (charge == null || charge.laterRound) {
            return CompletableFuture.completedFuture(true);
        }
        return passage.resume(StepChoice.ask(store, List.of(charge))).thenApply(choice -> {
            if (choice.refused() != null) {
                lost(passage, judgement, choice.refused());
            }
            return choice.refused() == null;
        });
    }

    /** The store refuses the chosen step. Throws a {@link Refusal} unless judging again could end otherwise. */
    static void lost(Passage passage, Judgement judgement, Admission.Refused refused) {
        Coverage coverage = judgement.reading().coverage();
        if (isFinal(coverage, refused)) {
            throw Refusal.deny(Objects.requireNonNull(judgement.charge()).explain(refused));
        }
        passage.lostAStep();
    }

    /** Whether the oldest step is taken, and those that share its success are known, without asking the store. */
    static boolean isObvious(List<Charge> charges) {
        Charge oldest = charges.get(0);
        return charges.size() == 1
                || (oldest.step.maxCalls() == null
                        && oldest.step.after().isEmpty()
                        && charges.stream()
                                .noneMatch(other -> other.step.awaited()
                                        && !other.step.after().isEmpty()));
    }

    /** Whether the store's refusal of the chosen step leaves no other way to judge the call. */
    static boolean isFinal(Coverage coverage, Admission.Refused refused) {
        return coverage.isPresented() && (coverage.charges().size() == 1 || refused instanceof Admission.Revoked);
    }

    static PlanRef refOf(SignedPlan plan) {
        return new PlanRef(plan.issuer(), plan.id());
    }

    /** Under any other plan it is a use of that one, or a used-up plan could stand in for a revoked one. */
    private static @Nullable Charge laterRound(Passage passage, List<Charge> charges) {
        Round round = passage.round();
        Charge first = round == null ? null : round.charge();
        if (first == null) {
            return null;
        }
        return charges.stream()
                .filter(charge -> refOf(charge.plan).equals(refOf(first.plan)))
                .min(Comparator.comparing(charge -> !charge.step.id().equals(first.step.id())))
                .map(same -> new Charge(same.plan, same.step, true, same.unattended, List.of()))
                .orElse(null);
    }

    private static Optional<Charge> unplanned(Passage passage, Coverage coverage) {
        if (coverage.isPresented()) {
            Coverage.Miss miss = Objects.requireNonNull(coverage.nearest());
            passage.record().plan(refOf(miss.plan()), miss.step());
            throw Refusal.deny(miss.reasons());
        }
        // An earlier judging may have chosen a step.
        passage.notePlan(null, null);
        passage.record().laterRound(false);
        return Optional.empty();
    }

    private static Charge noted(Passage passage, Charge charge) {
        passage.notePlan(charge.plan, charge.step.id());
        passage.record().laterRound(charge.laterRound);
        return charge;
    }
}
