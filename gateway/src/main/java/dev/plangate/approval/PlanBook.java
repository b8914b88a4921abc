package dev.plangate.approval;

import dev.plangate.config.Configuration;
import dev.plangate.identity.Person;
import dev.plangate.io.Workers;
import dev.plangate.store.PlanRef;
import dev.plangate.store.ProposalStore;
import dev.plangate.store.RunRef;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Every stored plan, for people. Every method acts as a person and enforces {@link Permissions}. None blocks; a future
 * fails with an {@link Obstacle}, or as the store does.
 */
public final class PlanBook {
    private static final int READ_AT_ONCE = 1_000;

    private final ProposalStore store;
    private final PlanCabinet cabinet;
    private final PlanIntake intake;
    private final PlanAnswers answers;
    private final Function<PlanFile, CompletableFuture<PlanReport>> reports;
    private final Supplier<PlanRules> rules;
    private final Workers workers;
    private final Clock clock;

    PlanBook(
            ProposalStore store,
            PlanCabinet cabinet,
            PlanIntake intake,
            PlanAnswers answers,
            Function<PlanFile, CompletableFuture<PlanReport>> reports,
            Supplier<PlanRules> rules,
            Workers workers,
            Clock clock) {
        this.store = store;
        this.cabinet = cabinet;
        this.intake = intake;
        this.answers = answers;
        this.reports = reports;
        this.rules = rules;
        this.workers = workers;
        this.clock = clock;
    }

    /** Newest first, and only those that this person may see. */
    public CompletableFuture<List<PlanLine>> list(Person person, ProposalStore.Query query) {
        return list(person, query, query.before(), new ArrayList<>());
    }

    /** In any status. Its {@code answers} are empty unless it waits for this person. */
    public CompletableFuture<QueueItem.ProposedPlan> show(Person person, String id) {
        return cabinet.open(id, workers)
                .thenCompose(file -> answers.current(file, workers))
                .thenCompose(file -> cabinet.view(visibleTo(person, file)))
                .thenApply(plan -> PlanItems.item(person, plan));
    }

    /** Only a plan that was approved has one. */
    public CompletableFuture<PlanReport> report(Person person, String id) {
        return cabinet.open(id, workers).thenCompose(file -> reports.apply(visibleTo(person, file)));
    }

    /** Proposes a plan as the run's agent would. Submitting is no answer: the plan waits like any other. */
    public CompletableFuture<Submission> submit(Person person, RunRef run, JsonNode plan) {
        Configuration configuration = rules.get().configuration();
        if (!Permissions.maySubmitPlans(person, configuration.ownerOf(run.agent()))) {
            return CompletableFuture.failedFuture(
                    Obstacle.forbidden("Only an admin, an approver or the agent's owner may submit a plan for it."));
        }
        RunRef actual = configuration.sharesRuns(run.agent()) ? new RunRef(run.agent(), null) : run;
        return intake.submit(actual, null, plan, person.name(), workers);
    }

    /** Works for any issuer and id, since a token may be signed elsewhere. False when it was revoked already. */
    public CompletableFuture<Boolean> revoke(Person person, PlanRef plan) {
        return store.find(plan.id()).thenCompose(found -> {
            boolean theirs = found.filter(stored -> stored.ref().equals(plan))
                    .filter(stored -> Permissions.mayRevoke(person, PlanSummary.of(stored)))
                    .isPresent();
            if (!theirs && !Permissions.mayRevokePlans(person)) {
                throw Obstacle.forbidden(
                        "Only an admin or an approver may revoke a plan, besides its agent's owner and those who may answer it.");
            }
            return cabinet.revoke(plan, person.name());
        });
    }

    static PlanFile visibleTo(Person person, PlanFile file) {
        if (!Permissions.maySee(person, file.summary())) {
            throw Obstacle.forbidden("This plan is for someone else to answer.");
        }
        return file;
    }

    private CompletableFuture<List<PlanLine>> list(
            Person person, ProposalStore.Query query, @Nullable String before, List<PlanLine> found) {
        return store.list(new ProposalStore.Query(query.agent(), query.run(), query.status(), before, READ_AT_ONCE))
                .thenCompose(page -> workers.compose(() -> {
                    page.stream()
                            .map(plan -> PlanLine.of(plan, clock.instant()))
                            .filter(line -> Permissions.maySee(person, line.summary()))
                            .limit((long) query.limit() - found.size())
                            .forEachOrdered(found::add);
                    return found.size() == query.limit() || page.size() < READ_AT_ONCE
                            ? CompletableFuture.completedFuture(List.copyOf(found))
                            : list(person, query, page.get(page.size() - 1).id(), found);
                }));
    }
}
