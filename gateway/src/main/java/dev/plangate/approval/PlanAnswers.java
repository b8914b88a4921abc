package dev.plangate.approval;

import dev.plangate.audit.PlanRecords;
import dev.plangate.card.Card;
import dev.plangate.card.CardStep;
import dev.plangate.card.EditRefusedException;
import dev.plangate.card.Edits;
import dev.plangate.card.Sentence;
import dev.plangate.document.InvalidFieldException;
import dev.plangate.document.SafeText;
import dev.plangate.grant.Lease;
import dev.plangate.identity.Person;
import dev.plangate.io.Futures;
import dev.plangate.io.Workers;
import dev.plangate.key.KeyRing;
import dev.plangate.proposal.Assessment;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.PlanStatus;
import dev.plangate.store.RunRef;
import dev.plangate.store.StoredPlan;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Turns a person's answer into a ruling. Nothing is signed but a card that was assessed just now, and was shown. */
final class PlanAnswers {

    private final PlanCabinet cabinet;
    private final Assessor assessor;
    private final Supplier<PlanRules> rules;
    private final KeyRing key;
    private final PlanRecords records;
    private final Clock clock;
    private final Supplier<Finder> finder;

    PlanAnswers(
            PlanCabinet cabinet,
            Assessor assessor,
            Supplier<PlanRules> rules,
            KeyRing key,
            Clock clock,
            Supplier<Finder> finder) {
        this.cabinet = cabinet;
        this.assessor = assessor;
        this.rules = rules;
        this.key = key;
        this.records = new PlanRecords(clock);
        this.clock = clock;
        this.finder = finder;
    }

    /** Assesses a waiting plan again, and files what has changed. Any other plan is given as it is. */
    CompletableFuture<PlanFile> current(PlanFile file, Workers workers) {
        RunRef run = file.stored().run();
        if (statusOf(file) != PlanStatus.PENDING) {
            return CompletableFuture.completedFuture(file);
        }
        if (!rules.get().configuration().mayHaveAgent(run.agent())) {
            Card refused = impossible(file.card(), "Its agent is no longer configured.");
            return workers.compose(
                    () -> refile(file, file.assessedAs(refused, file.summary().owner()), workers));
        }
        return assessor.benchFor(run, workers)
                .thenCompose(bench -> workers.compose(() -> {
                    Assessment assessment = bench.assess(file.proposal());
                    Card card = assessment instanceof Assessment.Malformed malformed
                            ? impossible(file.card(), malformed.message())
                            : ((Assessment.Assessed) assessment).card();
                    return refile(file, file.assessedAs(card, bench.agent().owner()), workers);
                }));
    }

    /** Throws an {@link Obstacle} unless the plan waits, and this person may answer it. */
    void requireAnswerable(Person person, PlanFile file) {
        PlanSummary summary = file.summary();
        if (!Permissions.mayAnswer(person, summary)) {
            throw Obstacle.forbidden("You may not answer this plan. It is for " + approvers(summary) + ".");
        }
        if (statusOf(file) != PlanStatus.PENDING) {
            throw whyOver(file);
        }
    }

    /** {@code file} is {@link #current}. Call it on a worker. */
    CompletableFuture<Void> answer(Person person, PlanFile file, PlanAnswer answer, Workers workers) {
        requireAnswerable(person, file);
        String note = ApprovalLimits.keptOf(answer.note());
        StoredPlan.Ruling ruling =
                new StoredPlan.Ruling(person.name(), clock.instant().truncatedTo(ChronoUnit.MILLIS), note);
        PlanFile ruled = answer.choice() == Choice.DENY ? file.denied(ruling) : approved(file, answer, ruling);
        AuditEntry record = records.answered(
                ruled.stored(), ruled.card().digest(), !ruled.card().equals(file.card()));
        boolean attaches = answer.choice() != Choice.DENY && ruled.card().attaches();
        CompletableFuture<Boolean> settled = attaches
                ? finder.get()
                        .expect(ruled.stored())
                        .thenCompose(expected -> workers.compose(() -> cabinet.settle(ruled, record)))
                : cabinet.settle(ruled, record);
        return settled.thenCompose(taken -> taken
                ? (attaches ? finder.get().catchUp() : Futures.done())
                : cabinet.open(file.stored().id(), workers).thenAccept(now -> {
                    throw whyOver(now);
                }));
    }

    static Card edited(Card card, Edits edits) {
        try {
            return edits.equals(Edits.NONE) ? card : card.edit(edits);
        } catch (EditRefusedException e) {
            throw Obstacle.wrongAnswer(String.valueOf(e.getMessage()));
        }
    }

    Obstacle whyOver(PlanFile file) {
        StoredPlan plan = file.stored();
        StoredPlan.Ruling ruling = plan.ruling();
        if (plan.state() == PlanStatus.INFEASIBLE) {
            return Obstacle.infeasible(Assessor.obstacles(file.card()));
        }
        if (ruling != null) {
            return Obstacle.answered(
                    plan.state() == PlanStatus.APPROVED ? Choice.APPROVE : Choice.DENY,
                    Objects.requireNonNullElse(ruling.person(), "policy (unattended)"));
        }
        return Obstacle.over(
                plan.revokedBy() == null
                        ? "This plan expired unanswered. The agent can propose it again."
                        : "This plan was withdrawn by " + plan.revokedBy() + " before anybody answered.");
    }

    PlanStatus statusOf(PlanFile file) {
        return file.stored().statusAt(clock.instant());
    }

    private PlanFile approved(PlanFile file, PlanAnswer answer, StoredPlan.Ruling ruling) {
        Card card = edited(file.card(), answer.edits());
        boolean asShown = answer.card() == null
                ? PlanFile.terms(file.card()).equals(file.firstTerms())
                : answer.card().equals(card.digest());
        if (!asShown) {
            throw Obstacle.cardChanged();
        }
        try {
            return file.approved(card, ruling, key, rules.get().configuration().planLimits());
        } catch (IllegalArgumentException | InvalidFieldException e) {
            throw Obstacle.wrongAnswer("This plan cannot be signed: " + e.getMessage() + ". Drop steps, or deny it.");
        }
    }

    private CompletableFuture<PlanFile> refile(PlanFile before, PlanFile now, Workers workers) {
        String digest = now.card().digest();
        if (digest.equals(before.card().digest()) && now.stored().equals(before.stored())) {
            return CompletableFuture.completedFuture(before);
        }
        return cabinet.settle(now, records.assessed(now.stored(), true, null, digest))
                .thenCompose(taken -> taken
                        ? CompletableFuture.completedFuture(now)
                        : cabinet.open(now.stored().id(), workers));
    }

    /** For a plan that can no longer be assessed at all. */
    private static Card impossible(Card card, String why) {
        List<CardStep> steps = card.steps().stream()
                .map(step -> step.without(CardStep.State.IMPOSSIBLE, Sentence.of(SafeText.visible(why))))
                .toList();
        return new Card(
                card.agent(),
                card.goal(),
                steps,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                card.lifeSeconds(),
                card.beyond());
    }

    private static String approvers(PlanSummary plan) {
        return Permissions.approverLists(plan).stream()
                .map(selectors -> selectors.isEmpty()
                        ? "the agent's owner or a person with the approver role"
                        : selectors.contains(Lease.ADMINS) ? "an admin" : String.join(" or ", selectors))
                .collect(Collectors.joining(", who must also be "));
    }
}
