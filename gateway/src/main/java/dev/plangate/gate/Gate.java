package dev.plangate.gate;

import dev.plangate.approval.KeptPlans;
import dev.plangate.contract.Tool;
import dev.plangate.decision.Reason;
import dev.plangate.facts.Call;
import dev.plangate.facts.CallCost;
import dev.plangate.facts.PathContext;
import dev.plangate.grant.Access;
import dev.plangate.io.Futures;
import dev.plangate.protocol.RawObject;
import dev.plangate.provenance.Finding;
import dev.plangate.rego.Occasion;
import dev.plangate.rego.PlanState;
import dev.plangate.rego.PolicyInput;
import dev.plangate.rego.Verdict;
import dev.plangate.store.Admission;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.CallBounds;
import dev.plangate.store.CallKey;
import dev.plangate.telemetry.Stage;
import dev.plangate.upstream.Line;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The whole path of a tool call that has been parsed and whose agent is known. It reads top to bottom.
 *
 * <pre>
 * resolve the pinned tool > verify the token > validate arguments > extract facts > match the plan > trace origins
 *     > evaluate Rego > [wait for a person, then judge again] > connect > spend and commit the decision
 *     > forward > note the result's text and record the outcome > answer
 * </pre>
 *
 * <p>Each stage runs on the call's event loop, or hands slow work to a worker and resumes there. Calls that
 * share a loop take each stage together. A stage stops the
 * call by throwing a {@link Refusal}; any other failure before the commit is a denial too. A later round of a
 * multi-round call takes the same path, and spends nothing.
 */
final class Gate {
    private final Halts halts;
    private final Backstage backstage;
    private final Toolbox toolbox;
    private final Plans plans;
    private final ArgumentTrees trees;
    private final Origins origins;
    private final People people;
    private final Rounds rounds;
    private final Relay relay;
    private final Endings endings;

    Gate(
            Backstage backstage,
            Toolbox toolbox,
            KeptPlans kept,
            People people,
            Rounds rounds,
            Relay relay,
            Endings endings,
            Halts halts) {
        this.halts = halts;
        this.backstage = backstage;
        this.toolbox = toolbox;
        this.plans = new Plans(backstage.store().plans(), kept, backstage.workers(), backstage.clock());
        this.trees = new ArgumentTrees(
                Runtime.getRuntime().maxMemory(),
                backstage.rules().get().configuration().limits().requestBytes());
        this.origins = new Origins(backstage.ledgers(), backstage.workers());
        this.people = people;
        this.rounds = rounds;
        this.relay = relay;
        this.endings = endings;
    }

    /** Call it on the call's loop; it completes there too, always with an answer. */
    CompletableFuture<Answer> call(Passage passage, String name) {
        passage.record().tool(passage.sender().server(), name);
        return Futures.either(
                Futures.attempt(() -> admit(passage, name))
                        .whenComplete((admitted, failure) -> passage.holdTree(null))
                        .thenCompose(passage::inStep),
                admitted -> relay.forward(passage, admitted, () -> call(passage, name))
                        .thenCompose(answer -> people.withNote(passage, answer)),
                failure -> endings.refused(passage, Refusal.of(failure)));
    }

    /** Judges the call, from the start each time: rules, tools, tokens and files may change while a person thinks. */
    private CompletableFuture<Admitted> admit(Passage passage, String name) {
        passage.enter(Stage.RESOLVE);
        passage.judgeBy(backstage.rules().get());
        halts.refusalOfCall(passage, name).ifPresent(frozen -> {
            rounds.resumeToRefuse(passage);
            throw frozen;
        });
        return toolbox.resolve(passage, name)
                .thenCompose(passage::inStep)
                .thenCompose(tool -> plans.inPlay(passage)
                        .thenCompose(
                                inPlay -> origins.open(passage).thenCompose(opened -> read(passage, tool, inPlay))))
                .thenCompose(passage::inStep)
                .thenCompose(reading -> trace(passage, reading))
                .thenCompose(reading -> plans.chooseStep(passage, reading.coverage())
                        .thenCompose(charge -> evaluate(passage, reading, charge.orElse(null)))
                        .exceptionallyCompose(
                                failure -> PlanOffers.beside(passage, reading, failure, backstage.workers())))
                .thenCompose(passage::inStep)
                .thenCompose(judgement -> askOrCommit(passage, judgement))
                .exceptionallyCompose(failure -> unlessOvertaken(passage, failure))
                .thenCompose(admitted ->
                        admitted.map(CompletableFuture::completedFuture).orElseGet(() -> admit(passage, name)));
    }

    /** The checks that no policy can switch off: the schema, the facts, the gateway's own targets and the plan. */
    private CompletableFuture<Reading> read(Passage passage, Toolbox.Resolved resolved, Coverage.InPlay inPlay) {
        passage.enter(Stage.CHECK);
        Tool tool = resolved.tool();
        PathContext paths = resolved.server().paths();
        RawObject params = passage.request().params();
        String agent = passage.sender().agent().name();
        JsonNode small = Arguments.areLarge(params) ? null : trees.parse(agent, params, passage::holdTree);
        boolean costly = small == null || CallCost.isHigh(tool, small);
        boolean onDisk = inPlay.touchesDisk(tool, paths);
        return passage.resume(backstage.workers().runIf(costly || onDisk, () -> {
            JsonNode arguments = small != null ? small : trees.parse(agent, params, passage::holdTree);
            Map<String, String> headers =
                    Arguments.mirrored(passage.sender(), resolved.entry().mirrored(), arguments);
            CallKey key = passage.noteArguments(tool, arguments, backstage.digests());
            rounds.resumeIfParked(passage, key.digest());
            Call call = Stages.read(passage.rules(), resolved.access(), arguments, paths, passage::noteFacts);
            Coverage coverage =
                    plans.match(inPlay, call, resolved.server(), passage.trail().stepResults());
            return new Reading(resolved, call, key, headers, coverage, costly);
        }));
    }

    private CompletableFuture<Reading> trace(Passage passage, Reading reading) {
        passage.enter(Stage.PROVENANCE);
        return origins.trace(passage, reading);
    }

    /** Grants, scopes, paths, egress and whether to ask: the part that Rego decides. */
    private CompletableFuture<Judgement> evaluate(Passage passage, Reading reading, Plans.@Nullable Charge charge) {
        passage.enter(Stage.POLICY);
        Access access = reading.resolved().access();
        PlanState planState = charge == null ? null : charge.forPolicy();
        boolean slow = reading.costly()
                || access.touchesDisk(reading.resolved().server().paths());
        Supplier<Occasion> occasion = () -> new Occasion(
                passage.sender().run(),
                backstage.clock().instant(),
                reading.call().arguments());
        List<Finding> flow = passage.trail().tracing.findings();
        Supplier<CompletableFuture<Verdict>> verdict = () -> passage.rules()
                .evaluate(PolicyInput.of(access, reading.call(), planState, flow, backstage.digests()::of), occasion);
        return passage.resume(backstage.workers().composeIf(slow, verdict))
                .thenApply(given -> new Judgement(reading, charge, given));
    }

    /** Empty when the call must be judged again, as it must once a person has said yes. */
    private CompletableFuture<Optional<Admitted>> askOrCommit(Passage passage, Judgement judgement) {
        List<Reason> questions = people.openQuestions(passage, judgement);
        if (!questions.isEmpty()) {
            return origins.restsOnAStaleCopy(passage)
                    .thenCompose(stale ->
                            stale ? CompletableFuture.completedFuture(false) : plans.isUsable(passage, judgement))
                    .thenCompose(usable -> usable ? ask(passage, judgement, questions) : Futures.done())
                    .thenApply(answered -> Optional.empty());
        }
        return people.restsOnSessionApproval(passage)
                ? people.refuseIfDenied(passage, judgement).thenCompose(notDenied -> connect(passage, judgement))
                : connect(passage, judgement);
    }

    private CompletableFuture<Optional<Admitted>> connect(Passage passage, Judgement judgement) {
        Errand errand = judgement.errand(passage);
        CallBounds bounds = Spending.ofCall(passage, judgement.reading().call())
                .checking(Origins.check(passage, judgement.reading()));
        passage.enter(Stage.CONNECT);
        return relay.connect(passage, errand).thenCompose(line -> commit(passage, judgement, errand, bounds, line));
    }

    /** Nobody is asked about a call that a budget or a freeze would refuse anyway. */
    private CompletableFuture<Void> ask(Passage passage, Judgement judgement, List<Reason> questions) {
        passage.enter(Stage.PERSON);
        Origins.letGo(passage);
        passage.holdTree(null);
        return Spending.requireRoom(
                        backstage.store().budgets(),
                        passage,
                        judgement.reading().call())
                .thenRun(() ->
                        halts.refuseIfFrozen(passage.sender(), judgement.tool().server()))
                .thenCompose(room -> people.ask(passage, judgement, questions));
    }

    /**
     * One transaction checks again what may have changed, spends the use, the budgets and the approval, and writes the decision.
     * Empty when the call lost a race, for the approval, for one of several steps or with a reload, and must be
     * judged again.
     */
    private CompletableFuture<Optional<Admitted>> commit(
            Passage passage, Judgement judgement, Errand errand, CallBounds bounds, Line line) {
        if (passage.isWithdrawn()) {
            line.release();
            throw Refusal.withdrawn();
        }
        if (!passage.isJudgedBy(backstage.rules().get())) {
            line.release();
            return CompletableFuture.completedFuture(Optional.empty());
        }
        passage.enter(Stage.COMMIT);
        AuditEntry entry = passage.decisionToForward(judgement);
        Plans.Charge charge = judgement.charge();
        Reading reading = judgement.reading();
        return passage.resume(backstage
                        .store()
                        .calls()
                        .admit(
                                entry,
                                charge == null ? null : charge.use(),
                                passage.approvalToSpend(),
                                reading.isMutating() ? reading.key() : null,
                                bounds))
                .handle((admission, failure) -> {
                    if (admission instanceof Admission.Admitted admitted) {
                        Origins.admitted(passage, reading, entry.id());
                        Reports.admitted(passage, entry.id());
                        return Optional.of(new Admitted(errand, line, entry.id(), admitted.delivery()));
                    }
                    line.release();
                    if (failure != null) {
                        throw Refusal.of(failure);
                    }
                    Spending.refuseIfOutOfBounds(admission);
                    if (admission instanceof Admission.Repeated) {
                        return Optional.empty();
                    }
                    if (admission instanceof Admission.LedgerMoved) {
                        passage.trail().lags = true;
                    } else if (charge == null || admission instanceof Admission.ApprovalGone) {
                        passage.consent(null);
                    } else {
                        Plans.lost(passage, judgement, (Admission.Refused) admission);
                    }
                    return Optional.empty();
                });
    }

    /** A reload may have taken away the server or the engine that this judging used. A person's word stands anyway. */
    private CompletableFuture<Optional<Admitted>> unlessOvertaken(Passage passage, Throwable failure) {
        boolean fromPerson = Futures.cause(failure) instanceof Refusal refusal && refusal.endsAHold();
        if (!fromPerson && !passage.isJudgedBy(backstage.rules().get())) {
            return CompletableFuture.completedFuture(Optional.empty());
        }
        return origins.mayRestOnAStaleCopy(passage, failure)
                .thenCompose(stale -> stale
                        ? CompletableFuture.completedFuture(Optional.empty())
                        : CompletableFuture.failedFuture(failure));
    }
}
