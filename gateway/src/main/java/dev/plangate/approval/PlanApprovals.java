package dev.plangate.approval;

import dev.plangate.config.FoundTool;
import dev.plangate.identity.AccessToken;
import dev.plangate.identity.Roster;
import dev.plangate.io.Futures;
import dev.plangate.io.Workers;
import dev.plangate.key.KeyRing;
import dev.plangate.ledger.Ledgers;
import dev.plangate.plan.PlanLimits;
import dev.plangate.proposal.Exercise;
import dev.plangate.replica.Memory;
import dev.plangate.store.PlanStatus;
import dev.plangate.store.ProposalStore;
import dev.plangate.store.RunRef;
import dev.plangate.store.Store;
import dev.plangate.store.StoredPlan;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Proposed plans, from proposal to token. This is the agents' side, where each sees only its own plans; people's sides
 * are {@link ApprovalQueue} and {@link PlanBook}. No method blocks; a future fails with an {@link Obstacle}, or as the
 * store does.
 */
public final class PlanApprovals implements AutoCloseable {
    /** Of a proposal's JSON. Its token, which also has digests, must stay under 1 MiB. */
    public static final int LARGEST_PROPOSAL = 256 * 1024;

    private static final Logger LOG = LoggerFactory.getLogger(PlanApprovals.class);

    private final Store store;
    private final Supplier<PlanRules> rules;
    private final PlanCalls calls;
    private final Workers workers;
    private final Clock clock;
    private final Workers reports = new Workers("report", 1, 16);
    private final PlanWatch watch = new PlanWatch();
    private final KeptPlans kept;
    private final PlanCabinet cabinet;
    private final Roster roster;
    private final Assessor assessor;
    private final PlanIntake intake;
    private final PlanAnswers answers;
    private final Future<?> sweeps;
    private volatile Consumer<Arrival> arrivals = arrival -> {};
    private volatile Finder finder = Finder.NONE;

    public PlanApprovals(
            Store store,
            KeyRing key,
            Supplier<PlanRules> rules,
            PlanCalls calls,
            Ledgers ledgers,
            Workers workers,
            ScheduledExecutorService timer,
            Clock clock) {
        this.store = store;
        this.rules = rules;
        this.calls = calls;
        this.workers = workers;
        this.clock = clock;
        PlanSeal seal = new PlanSeal(key);
        kept = new KeptPlans(store.proposals(), seal, rules, workers, clock);
        cabinet = new PlanCabinet(store, seal, kept, watch, clock);
        roster = new Roster(store.shared(), clock);
        assessor = new Assessor(rules, store.pins(), roster, kept, ledgers, clock);
        intake =
                new PlanIntake(store, cabinet, assessor, key, clock, arrival -> arrivals.accept(arrival), () -> finder);
        answers = new PlanAnswers(cabinet, assessor, rules, key, clock, () -> finder);
        sweeps = timer.scheduleWithFixedDelay(this::sweep, 1, 1, TimeUnit.SECONDS);
    }

    public KeptPlans kept() {
        return kept;
    }

    /** {@code endpoint} is the one server of the endpoint that the proposal came to, if it has one. */
    public CompletableFuture<Submission> propose(RunRef run, @Nullable String endpoint, JsonNode plan) {
        return intake.submit(run, endpoint, plan, null, workers);
    }

    /** An agent may hold several tokens, and its plan is assessed with the groups and scopes of the one that it came with. */
    public CompletableFuture<Submission> proposeWith(
            @Nullable AccessToken token, RunRef run, @Nullable String endpoint, JsonNode plan) {
        return token == null
                ? propose(run, endpoint, plan)
                : roster.note(token).thenCompose(noted -> propose(run, endpoint, plan));
    }

    /**
     * The plan as it stands, once it has stopped waiting or {@code patience} is over. Once a denial has been given out
     * here, the same proposal asks anew.
     *
     * @param givenUp completes when nobody is left to tell; the result is then cancelled
     */
    public CompletableFuture<PlanView> await(String agent, String id, Duration patience, CompletableFuture<?> givenUp) {
        long deadline = System.nanoTime() + patience.toNanos();
        return awaitAnswer(agent, id, deadline, givenUp)
                .thenCompose(answered -> own(agent, id))
                .thenCompose(cabinet::view)
                .thenCompose(plan -> cabinet.told(plan).thenApply(noted -> plan))
                // The agent's next call must find the tool.
                .thenCompose(plan -> (plan.status() == PlanStatus.APPROVED
                                        && plan.card().attaches()
                                ? finder.catchUp()
                                : Futures.done())
                        .thenApply(attached -> plan.forItsAgent()));
    }

    /** For orchestrators alone: no model may be shown it. Empty unless the plan is in force. */
    public CompletableFuture<Optional<String>> token(String agent, String id) {
        return own(agent, id)
                .thenApply(file -> Optional.ofNullable(file.token())
                        .filter(token -> file.stored().statusAt(clock.instant()) == PlanStatus.APPROVED));
    }

    /** The query must name the agent. */
    public CompletableFuture<List<PlanLine>> list(ProposalStore.Query query) {
        Objects.requireNonNull(query.agent());
        return store.proposals()
                .list(query)
                .thenCompose(plans -> workers.run(() -> plans.stream()
                        .map(plan -> PlanLine.of(plan, clock.instant()))
                        .toList()));
    }

    /** Ends the plan, or withdraws it from the queue. */
    public CompletableFuture<Void> revoke(String agent, String id) {
        return own(agent, id)
                .thenCompose(file -> file.stored().revokedBy() != null
                        ? Futures.done()
                        : cabinet.revoke(file.stored().ref(), "agent:" + agent).thenAccept(first -> {}));
    }

    public CompletableFuture<PlanReport> report(String agent, String id) {
        return own(agent, id).thenCompose(this::report);
    }

    /** From now on what other replicas do to plans counts here too. */
    public void follow(Memory memory) {
        cabinet.follow(memory);
    }

    /** Who searches for a step's need. It comes later than the constructor, since it reads the approved plans here. */
    public void findWith(Finder discovery) {
        finder = discovery;
    }

    /** As {@link Finder#catchUp}. */
    public CompletableFuture<Void> attachWhatIsDue() {
        return finder.catchUp();
    }

    /** The discovered tools that an admin approved with this plan. None when it cannot be opened. */
    public CompletableFuture<List<FoundTool>> foundTools(String id) {
        return store.proposals()
                .load(id)
                .thenCompose(found -> found.isEmpty()
                        ? CompletableFuture.completedFuture(Optional.<PlanFile>empty())
                        : cabinet.open(found.get(), workers))
                .thenApply(file -> file.filter(approved -> approved.token() != null)
                        .map(Leads::toolsOf)
                        .orElse(List.of()));
    }

    /** After a reload: tokens are verified again, and what waits is assessed again, one plan at a time. */
    public void followReload() {
        kept.forgetAll();
        CompletableFuture<Void> all = store.proposals()
                .waiting(PlanItems.MOST_CONSIDERED)
                .thenCompose(waiting -> {
                    CompletableFuture<Void> done = Futures.done();
                    for (StoredPlan plan : waiting) {
                        done = done.thenCompose(previous -> cabinet.open(plan.id(), workers))
                                .thenCompose(file -> answers.current(file, workers))
                                // It is assessed again before it is shown alone or approved.
                                .handle((current, failure) -> null);
                    }
                    return done;
                });
        Futures.logFailure(all, "Assessing the waiting plans again");
    }

    /** Hands every held proposal back as pending. The plans stay in the store. */
    @Override
    public void close() {
        sweeps.cancel(false);
        watch.close();
        reports.close();
    }

    void onArrival(Consumer<Arrival> listener) {
        arrivals = listener;
    }

    PlanItems items(Workers forPeople) {
        return new PlanItems(store.proposals(), cabinet, answers, forPeople);
    }

    /** People have workers of their own, so that agents cannot keep them from answering. */
    public PlanBook book(Workers forPeople) {
        return new PlanBook(store.proposals(), cabinet, intake, answers, this::report, rules, forPeople, clock);
    }

    private CompletableFuture<PlanReport> report(PlanFile file) {
        if (file.token() == null) {
            throw Obstacle.notFound("This plan was never approved, so nothing was granted or exercised.");
        }
        return cabinet.view(file)
                .thenCompose(plan -> reports.run(() -> {
                    // The limits may have been lowered since it was signed.
                    PlanLimits limits =
                            new PlanLimits(Integer.MAX_VALUE, file.card().life(), true);
                    List<Exercise.Use> uses = calls.under(file.stored());
                    return new PlanReport(
                            plan,
                            Exercise.of(file.card().draft(limits).plan(), uses).withLimitsOf(file.card()),
                            uses.size() < PlanCalls.MOST);
                }));
    }

    private CompletableFuture<Void> awaitAnswer(String agent, String id, long deadline, CompletableFuture<?> givenUp) {
        // Watching begins first, so that an answer just after the read is not missed.
        CompletableFuture<Boolean> change = watch.next(id);
        Futures.always(givenUp, () -> change.cancel(false));
        return store.proposals()
                .find(id)
                .thenCompose(found -> {
                    StoredPlan plan =
                            found.filter(any -> any.run().agent().equals(agent)).orElseThrow(Obstacle::noSuchPlan);
                    return plan.statusAt(clock.instant()) == PlanStatus.PENDING
                            ? change.completeOnTimeout(false, deadline - System.nanoTime(), TimeUnit.NANOSECONDS)
                            : CompletableFuture.completedFuture(false);
                })
                .whenComplete((changed, failure) -> change.complete(false))
                .thenCompose(changed -> changed ? awaitAnswer(agent, id, deadline, givenUp) : Futures.done());
    }

    private CompletableFuture<PlanFile> own(String agent, String id) {
        return cabinet.open(id, workers).thenApply(file -> {
            if (!file.stored().run().agent().equals(agent)) {
                throw Obstacle.noSuchPlan();
            }
            return file;
        });
    }

    /** The store reports its own faults loudly, and the next sweep tries again. */
    void sweep() {
        Futures.then(cabinet.sweep(), swept -> {}, failure -> LOG.debug("Plans could not be tidied", failure));
    }
}
