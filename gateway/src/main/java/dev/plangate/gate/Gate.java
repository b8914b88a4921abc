package dev.plangate.gate;

import dev.plangate.audit.AuditRecords;
import dev.plangate.audit.DecisionRecord;
import dev.plangate.audit.KeyedDigests;
import dev.plangate.contract.Tool;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.SafeText;
import dev.plangate.facts.Call;
import dev.plangate.facts.FactExtractor;
import dev.plangate.facts.PathContext;
import dev.plangate.io.Futures;
import dev.plangate.io.Workers;
import dev.plangate.plan.PlanMatcher;
import dev.plangate.plan.SignedPlan;
import dev.plangate.protocol.ErrorCode;
import dev.plangate.protocol.Message;
import dev.plangate.rego.PolicyInput;
import dev.plangate.store.Admission;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.CallKey;
import dev.plangate.store.Store;
import dev.plangate.upstream.Line;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The whole path of a call that has been parsed and whose agent is known. It reads top to bottom.
 *
 * <pre>
 * resolve the pinned tool > verify the token > validate arguments > extract facts > match the plan > evaluate Rego
 *     > [wait for a person, then judge again] > connect > spend and commit the decision
 *     > forward > record the outcome > answer
 * </pre>
 *
 * <p>Each stage runs on the call's event loop, or hands slow work to a worker and resumes there. A stage stops the
 * call by throwing a {@link Refusal}; any other failure before the commit is a denial too.
 */
public final class Gate {
    private final Rules rules;
    private final Toolbox toolbox;
    private final Plans plans;
    private final People people;
    private final Servers servers;
    private final Endings endings;
    private final Store store;
    private final AuditRecords records;
    private final KeyedDigests digests;
    private final Workers workers;

    public Gate(
            Rules rules,
            Toolbox toolbox,
            People people,
            Servers servers,
            Store store,
            KeyedDigests digests,
            Workers workers,
            Clock clock) {
        this.rules = rules;
        this.toolbox = toolbox;
        this.plans = new Plans(rules.verifier(), store.plans(), workers, clock);
        this.people = people;
        this.servers = servers;
        this.store = store;
        this.records = new AuditRecords(clock);
        this.endings = new Endings(store, records);
        this.digests = digests;
        this.workers = workers;
    }

    /** Call it on the call's loop; it completes there too, always with an answer. */
    public CompletableFuture<Answer> call(ToolCall call, String toolName) {
        Passage passage = new Passage(
                call, toolName, newRecord(call.sender()).tool(call.sender().server(), toolName));
        return Futures.either(
                admit(passage),
                admitted -> forward(passage, admitted),
                failure -> endings.refused(passage, Refusal.of(failure)));
    }

    /** Judges the call, from the start each time: tools, tokens and files may change while a person thinks. */
    private CompletableFuture<Admitted> admit(Passage passage) {
        return passage.resume(toolbox.ready(passage.sender(), passage.toolName()))
                .thenApply(ready -> toolbox.resolve(passage))
                .thenCompose(
                        tool -> plans.presented(passage).thenCompose(plan -> read(passage, tool, plan.orElse(null))))
                .thenCompose(reading -> plans.chooseStep(passage, reading)
                        .thenCompose(charge -> evaluate(passage, reading, charge.orElse(null))))
                .thenCompose(judgement -> {
                    List<Reason> questions = people.openQuestions(passage, judgement);
                    if (questions.isEmpty()) {
                        return servers.connect(passage, judgement.tool())
                                .thenCompose(line -> commit(passage, judgement, line));
                    }
                    return plans.requireUsable(passage, judgement.charge())
                            .thenCompose(usable -> people.ask(passage, judgement, questions))
                            .thenCompose(approved -> admit(passage));
                });
    }

    /** The checks that no policy can switch off: the schema, the facts, the gateway's own targets and the plan. */
    private CompletableFuture<Reading> read(Passage passage, Toolbox.Resolved resolved, @Nullable SignedPlan plan) {
        Tool tool = resolved.tool();
        PathContext paths = resolved.server().paths();
        boolean slow = Arguments.areLarge(passage.call().params())
                || (plan == null ? FactExtractor.touchesDisk(tool, paths) : PlanMatcher.touchesDisk(plan, tool, paths));
        return passage.resume(workers.runIf(slow, () -> {
            JsonNode arguments = Arguments.parse(passage.call().params());
            CallKey key = passage.noteArguments(tool, arguments, digests);
            Refusal.denyIfAny(tool.schema().validate(arguments));
            Call call = Call.of(tool, arguments, paths);
            passage.noteFacts(call);
            Refusal.denyIfAny(call.facts().unreadable());
            Refusal.denyIfAny(rules.protectedTargets().refusals(call.facts()));
            return new Reading(resolved, call, key, plan, Plans.match(passage, plan, call));
        }));
    }

    /** Grants, scopes, paths, egress and whether to ask: the part that Rego decides. */
    private CompletableFuture<Judgement> evaluate(Passage passage, Reading reading, Plans.@Nullable Charge charge) {
        Toolbox.Resolved resolved = reading.resolved();
        boolean slow = Arguments.areLarge(passage.call().params())
                || resolved.access().touchesDisk(resolved.server().paths());
        return passage.resume(workers.runIf(
                                slow,
                                () -> PolicyInput.of(
                                        resolved.access(),
                                        reading.call(),
                                        charge == null ? null : charge.forPolicy(),
                                        digests::of))
                        .thenCompose(input -> rules.engine().evaluate(input).exceptionally(failure -> {
                            throw Refusal.deny(ReasonCode.POLICY_ERROR.because("The policy gave no verdict: "
                                    + SafeText.visible(Futures.describe(failure))
                                    + ". Try again; if this lasts, tell the gateway's operator."));
                        })))
                .thenApply(verdict -> {
                    Refusal.denyIfAny(verdict.denials());
                    return new Judgement(reading, charge, verdict);
                });
    }

    /** One transaction checks again what may have changed, spends the use and the approval, and writes the decision. */
    private CompletableFuture<Admitted> commit(Passage passage, Judgement judgement, Line line) {
        if (passage.isWithdrawn()) {
            line.release();
            throw Refusal.withdrawn();
        }
        AuditEntry entry = passage.decisionToForward(judgement);
        Plans.Charge charge = judgement.charge();
        Reading reading = judgement.reading();
        return passage.resume(store.calls()
                        .admit(
                                entry,
                                charge == null ? null : charge.use(),
                                passage.approvalToSpend(),
                                reading.isMutating() ? reading.key() : null))
                .whenComplete((admission, failure) -> {
                    if (!(admission instanceof Admission.Admitted)) {
                        line.release();
                    }
                })
                .thenCompose(admission -> {
                    if (admission instanceof Admission.Admitted admitted) {
                        return CompletableFuture.completedFuture(
                                new Admitted(judgement, line, entry.id(), admitted.delivery()));
                    }
                    // The call lost a race: for the approval, or for a step while another may still have a use.
                    if (charge == null || admission instanceof Admission.ApprovalGone) {
                        passage.consent(null);
                    } else if (reading.steps().size() == 1) {
                        throw Refusal.deny(charge.explain((Admission.Refused) admission));
                    }
                    return admit(passage);
                });
    }

    private CompletableFuture<Answer> forward(Passage passage, Admitted admitted) {
        return endings.forwarded(
                passage,
                admitted,
                servers.forward(passage, admitted.judgement().tool(), admitted.line(), admitted.delivery()));
    }

    /** A method that has no rule is refused, on the record. Completes on any thread. */
    public CompletableFuture<Answer> refuseMethod(Sender sender, Message.Request request) {
        Refusal refusal = Refusal.deny(ReasonCode.NOT_GRANTED.because("plangate has no rule for the method "
                + SafeText.quote(request.method()) + ", so it was not relayed. Use tools/list and tools/call."));
        return endings.recordRefusal(newRecord(sender).method(request.method()).tool(sender.server(), null), refusal)
                .thenApply(notice -> Answer.of(notice.asError(request.id(), ErrorCode.METHOD_NOT_FOUND)));
    }

    private DecisionRecord newRecord(Sender sender) {
        return records.decision(sender.agent().name(), sender.run(), sender.session())
                .policy(rules.policyRevision());
    }
}
