package dev.plangate.approval;

import dev.plangate.audit.KeyedDigests;
import dev.plangate.audit.PlanRecords;
import dev.plangate.audit.RecordIds;
import dev.plangate.card.Card;
import dev.plangate.config.Configuration;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Json;
import dev.plangate.io.Futures;
import dev.plangate.io.Workers;
import dev.plangate.key.KeyRing;
import dev.plangate.plan.SignedPlan;
import dev.plangate.proposal.Assessment;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.Freeze;
import dev.plangate.store.PlanRef;
import dev.plangate.store.PlanStatus;
import dev.plangate.store.ProposalStore;
import dev.plangate.store.RunRef;
import dev.plangate.store.Store;
import dev.plangate.store.StoredPlan;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Takes proposals in: assesses each, and files it as infeasible, approved unattended, or waiting for a person. */
final class PlanIntake {
    private static final int LIVE_IN_A_RUN = 200;
    private static final int LIVE = 10_000;
    private static final int INFEASIBLE_REMEMBERED = 100;
    private static final int ENDED_REMEMBERED = 1_000;

    private record Sent(
            RunRef run, @Nullable String person, Assessor.Bench bench, Proposal proposal, Workers workers) {}

    private final Store store;
    private final PlanCabinet cabinet;
    private final Assessor assessor;
    private final KeyRing key;
    private final KeyedDigests digests;
    private final PlanRecords records;
    private final Clock clock;
    private final Consumer<Arrival> arrivals;
    private final Supplier<Finder> finder;

    /** The end of each agent's line. One agent's proposals take turns, so a flood of them occupies one worker. */
    private final Map<String, CompletableFuture<Void>> lastOf = new ConcurrentHashMap<>();

    PlanIntake(
            Store store,
            PlanCabinet cabinet,
            Assessor assessor,
            KeyRing key,
            Clock clock,
            Consumer<Arrival> arrivals,
            Supplier<Finder> finder) {
        this.store = store;
        this.cabinet = cabinet;
        this.assessor = assessor;
        this.key = key;
        this.digests = new KeyedDigests(key);
        this.records = new PlanRecords(clock);
        this.clock = clock;
        this.arrivals = arrivals;
        this.finder = finder;
    }

    CompletableFuture<Submission> submit(
            RunRef run, @Nullable String endpoint, JsonNode plan, @Nullable String person, Workers workers) {
        Optional<Freeze> freeze = Freeze.covering(store.freezes().standing(), run.agent(), null);
        if (freeze.isPresent()) {
            return CompletableFuture.completedFuture(
                    new Submission.Refused(freeze.get().refusal()));
        }
        CompletableFuture<Void> mine = new CompletableFuture<>();
        CompletableFuture<Void> before = lastOf.put(run.agent(), mine);
        CompletableFuture<Submission> taken = (before == null ? Futures.done() : before)
                .thenCompose(turn -> assessor.benchFor(run, workers))
                .thenCompose(bench -> progressOf(bench.live())
                        .thenCompose(earlier -> workers.compose(() -> take(new Sent(
                                run, person, bench, new Proposal(plan, endpoint, earlier, Map.of()), workers)))));
        Futures.always(taken, () -> {
            lastOf.remove(run.agent(), mine);
            // Elsewhere, so that a long line of failures does not unwind on one stack.
            mine.completeAsync(() -> null);
        });
        return taken;
    }

    private CompletableFuture<Map<String, Proposal.Progress>> progressOf(List<SignedPlan> live) {
        return Futures.all(live.stream()
                        .map(plan -> store.plans()
                                .state(new PlanRef(plan.issuer(), plan.id()))
                                .thenApply(state -> Map.entry(plan.id(), Proposal.Progress.of(state))))
                        .toList())
                .thenApply(all -> all.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    private CompletableFuture<Submission> take(Sent sent) {
        Assessment alone = sent.bench().assess(sent.proposal().beside(Map.of()));
        if (alone instanceof Assessment.Malformed malformed) {
            return CompletableFuture.completedFuture(new Submission.Malformed(malformed.message(), malformed.toJson()));
        }
        Card card = ((Assessment.Assessed) alone).card();
        if (sent.bench().rules().configuration().discovery() == null
                || card.steps().stream().allMatch(step -> step.need() == null)) {
            return take(sent, card);
        }
        return Leads.search(finder.get(), sent.run(), sent.bench(), sent.proposal(), card)
                .thenCompose(leads -> sent.workers().compose(() -> {
                    Proposal led = sent.proposal().following(leads);
                    return take(
                            new Sent(sent.run(), sent.person(), sent.bench(), led, sent.workers()),
                            sent.bench().assess(led.beside(Map.of())) instanceof Assessment.Assessed found
                                    ? found.card()
                                    : card);
                }));
    }

    /** {@code whole} is the proposal's card as if the run had no other plan. */
    private CompletableFuture<Submission> take(Sent sent, Card whole) {
        // A repeat must find its plan even once that is live, and so makes the repeat an amendment.
        String joinKey = digests.of(Json.array()
                .add(sent.run().agent())
                .add(sent.run().label())
                .add(sent.proposal().plan())
                // One that was approved unattended needs a person once untrusted text has named its values.
                .add(whole.needsPerson())
                .add(whole.feasible() ? PlanFile.terms(whole) : whole.digest()));
        Proposal proposal = sent.proposal();
        if (proposal.earlier().isEmpty()) {
            return file(sent, joinKey, fresh(sent, whole));
        }
        Card added = sent.bench().assess(proposal) instanceof Assessment.Assessed amendment ? amendment.card() : whole;
        return file(sent, joinKey, fresh(sent, added));
    }

    private PlanFile fresh(Sent sent, Card card) {
        Configuration configuration = sent.bench().rules().configuration();
        Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        StoredPlan stored = new StoredPlan(
                new PlanRef(configuration.name(), PlanItems.ID_PREFIX + RecordIds.next(now.toEpochMilli())),
                sent.run(),
                PlanSummary.of(card, sent.bench().agent().owner(), sent.person())
                        .toStored(),
                Assessor.isSignable(card) ? PlanStatus.PENDING : PlanStatus.INFEASIBLE,
                now,
                now.plus(configuration.approvals().expire()),
                null,
                null);
        return new PlanFile(stored, sent.proposal(), card, PlanFile.terms(card), null);
    }

    private CompletableFuture<Submission> file(Sent sent, String joinKey, PlanFile proposed) {
        Configuration configuration = sent.bench().rules().configuration();
        Card card = proposed.card();
        List<AuditEntry> entries = new ArrayList<>();
        entries.add(records.assessed(proposed.stored(), false, sent.person(), card.digest()));
        PlanFile file = proposed;
        if (proposed.stored().state() == PlanStatus.PENDING && !card.needsPerson()) {
            StoredPlan.Ruling nobody =
                    new StoredPlan.Ruling(null, proposed.stored().created(), null);
            file = proposed.approved(card, nobody, key, configuration.planLimits());
            entries.add(records.answered(file.stored(), card.digest(), false));
        }
        ProposalStore.Bounds bounds = new ProposalStore.Bounds(
                configuration.limits().approvals(), LIVE_IN_A_RUN, LIVE, INFEASIBLE_REMEMBERED, ENDED_REMEMBERED);
        return cabinet.add(joinKey, file, bounds, entries).thenCompose(opening -> {
            if (!(opening instanceof ProposalStore.Opened opened)) {
                return CompletableFuture.completedFuture(overLimit((ProposalStore.Full) opening, bounds));
            }
            StoredPlan plan = opened.plan();
            boolean joined = !plan.id().equals(proposed.stored().id());
            if (!joined && plan.state() == PlanStatus.PENDING) {
                arrivals.accept(new Arrival(plan.id(), ItemKind.PLAN, plan.run()));
            }
            return (joined ? isSpent(plan, proposed, sent.workers()) : CompletableFuture.completedFuture(false))
                    .thenCompose(spent -> spent
                            ? store.proposals()
                                    .detach(plan.id())
                                    .thenCompose(
                                            detached -> sent.workers().compose(() -> file(sent, joinKey, proposed)))
                            : CompletableFuture.completedFuture(new Submission.Taken(plan.id())));
        });
    }

    /** Whether joining would give the agent less than asking anew could. */
    private CompletableFuture<Boolean> isSpent(StoredPlan joined, PlanFile proposed, Workers workers) {
        return joined.state() == PlanStatus.APPROVED
                ? cabinet.open(joined.id(), workers).thenCompose(cabinet::view).thenApply(PlanView::hasUsedUpAStep)
                : CompletableFuture.completedFuture(joined.state() == PlanStatus.INFEASIBLE
                        && proposed.stored().state() != PlanStatus.INFEASIBLE);
    }

    private static Submission overLimit(ProposalStore.Full full, ProposalStore.Bounds bounds) {
        return new Submission.Refused(ReasonCode.LIMIT_EXCEEDED.because(
                switch (full) {
                    case WAITING ->
                        "This agent already has as many requests waiting for a person as limits.approvals allows ("
                                + bounds.waiting() + "). Propose again when some have been answered.";
                    case RUN ->
                        "This run already has " + bounds.liveInRun() + " plans that wait or are in force, which is the"
                                + " limit. Propose again when some have expired or been revoked.";
                    case AGENT ->
                        "This agent already has " + bounds.live() + " plans that wait or are in force, which is the"
                                + " limit. Propose again when some have expired or been revoked.";
                }));
    }
}
