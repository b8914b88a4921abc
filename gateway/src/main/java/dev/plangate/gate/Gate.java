package dev.plangate.gate;

import dev.plangate.approval.KeptPlans;
import dev.plangate.decision.Reason;
import dev.plangate.io.Futures;
import dev.plangate.telemetry.Stage;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The whole path of a tool call that has been parsed and whose agent is known. It reads top to bottom.
 *
 * <pre>
 * resolve the pinned tool > verify the token > validate arguments > extract facts > match the plan > trace origins
 *     > evaluate Rego > [wait for a person, then judge again] > connect > spend and commit the decision
 *     > forward > note the result's text and record the outcome > answer
 * </pre>
 *
 * <p>Each stage runs on the call's event loop, or hands slow work to a worker and resumes there. Between stages a call
 * lets the loop's other calls catch up ({@code inStep}). A stage stops the call by throwing a {@link Refusal}; any other
 * failure before the commit is a denial too. A later round of a multi-round call takes the same path, and spends nothing.
 */
final class Gate {
    private final Backstage backstage;
    private final Halts halts;
    private final Rounds rounds;
    private final Toolbox toolbox;
    private final Plans plans;
    private final Origins origins;
    private final Readings readings;
    private final Judgements judgements;
    private final People people;
    private final Admissions admissions;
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
        this.backstage = backstage;
        this.halts = halts;
        this.rounds = rounds;
        this.toolbox = toolbox;
        this.plans = new Plans(backstage.store().plans(), kept, backstage.workers(), backstage.clock());
        this.origins = new Origins(backstage.ledgers(), backstage.workers());
        this.readings = new Readings(backstage, rounds);
        this.judgements = new Judgements(backstage);
        this.people = people;
        this.admissions = new Admissions(backstage, relay);
        this.relay = relay;
        this.endings = endings;
    }

    /** Call it on the call's loop; it completes there too, always with an answer. */
    CompletableFuture<Answer> call(Passage passage, String name) {
        passage.record().tool(passage.sender().server(), name);
        CompletableFuture<Admitted> admission = Futures.attempt(() -> admit(passage, name))
                .whenComplete((admitted, failure) -> passage.holdTree(null))
                .thenCompose(passage::inStep);
        return Futures.either(
                admission,
                admitted -> relay.forward(passage, admitted, () -> call(passage, name))
                        .thenCompose(answer -> people.withNote(passage, answer)),
                failure -> endings.refused(passage, Refusal.of(failure)));
    }

    /**
     * Judges the call until it is admitted or refused; a stage that ends empty has it judged again. That is from the
     * start each time, since rules, tools, tokens and files may change while a person thinks.
     */
    private CompletableFuture<Admitted> admit(Passage passage, String name) {
        passage.enter(Stage.RESOLVE);
        passage.judgeBy(backstage.rules().get());
        halts.refusalOfCall(passage, name).ifPresent(frozen -> {
            rounds.resumeToRefuse(passage);
            throw frozen;
        });
        return toolbox.resolve(passage, name)
                .thenCompose(passage::inStep)
                .thenCompose(tool -> read(passage, tool))
                .thenCompose(passage::inStep)
                .thenCompose(reading -> origins.trace(passage, reading))
                .thenCompose(reading -> judge(passage, reading))
                .thenCompose(passage::inStep)
                .thenCompose(judgement -> askOrCommit(passage, judgement))
                .exceptionallyCompose(failure -> unlessOvertaken(passage, failure))
                .thenCompose(admitted ->
                        admitted.map(CompletableFuture::completedFuture).orElseGet(() -> admit(passage, name)));
    }

    /** The checks that no policy can switch off: the token, the schema, the facts, the gateway's own targets, the plan. */
    private CompletableFuture<Reading> read(Passage passage, Toolbox.Resolved tool) {
        return plans.inPlay(passage)
                .thenCompose(inPlay -> origins.open(passage).thenCompose(opened -> readings.of(passage, tool, inPlay)));
    }

    /** Grants, scopes, paths, egress and whether to ask: the part that Rego decides, told of the step to be charged. */
    private CompletableFuture<Judgement> judge(Passage passage, Reading reading) {
        return plans.chooseStep(passage, reading.coverage())
                .thenCompose(charge -> judgements.of(passage, reading, charge.orElse(null)))
                .exceptionallyCompose(failure -> PlanOffers.beside(passage, reading, failure, backstage.workers()));
    }

    private CompletableFuture<Optional<Admitted>> askOrCommit(Passage passage, Judgement judgement) {
        List<Reason> questions = people.openQuestions(passage, judgement);
        if (!questions.isEmpty()) {
            return stillHolds(passage, judgement)
                    .thenCompose(holds -> holds ? ask(passage, judgement, questions) : Futures.done())
                    .thenApply(answered -> Optional.empty());
        }
        if (people.restsOnSessionApproval(passage)) {
            return people.refuseIfDenied(passage, judgement)
                    .thenCompose(notDenied -> admissions.connectAndCommit(passage, judgement));
        }
        return admissions.connectAndCommit(passage, judgement);
    }

    /** A question reaches no commit, so what that would check of the ledger and the plan's step is read first. */
    private CompletableFuture<Boolean> stillHolds(Passage passage, Judgement judgement) {
        return origins.restsOnAStaleCopy(passage)
                .thenCompose(
                        stale -> stale ? CompletableFuture.completedFuture(false) : plans.isUsable(passage, judgement));
    }

    /** Nobody is asked about a call that a budget or a freeze would refuse anyway. */
    private CompletableFuture<Void> ask(Passage passage, Judgement judgement, List<Reason> questions) {
        passage.enter(Stage.PERSON);
        Origins.letGo(passage);
        passage.holdTree(null);
        String server = judgement.tool().server();
        return Spending.requireRoom(backstage.store().budgets(), passage, judgement.call())
                .thenRun(() -> halts.refuseIfFrozen(passage.sender(), server))
                .thenCompose(room -> people.ask(passage, judgement, questions));
    }

    /** A reload may have taken away the server or the engine that this judging used. A person's word stands anyway. */
    private CompletableFuture<Optional<Admitted>> unlessOvertaken(Passage passage, Throwable failure) {
        boolean fromPerson = Futures.cause(failure) instanceof Refusal refusal && refusal.endsAHold();
        if (!fromPerson && !passage.isJudgedBy(backstage.rules().get())) {
            return Admissions.judgeAgain();
        }
        return origins.mayRestOnAStaleCopy(passage, failure)
                .thenCompose(stale -> stale ? Admissions.judgeAgain() : CompletableFuture.failedFuture(failure));
    }
}
