package dev.plangate.gate;

import dev.plangate.audit.AuditRecords;
import dev.plangate.audit.OutcomeStatus;
import dev.plangate.decision.Decision;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.SafeText;
import dev.plangate.grant.BudgetShare;
import dev.plangate.io.Futures;
import dev.plangate.ledger.Ledgers;
import dev.plangate.protocol.ErrorCode;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawObject;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.Delivery;
import dev.plangate.store.PlanUse;
import dev.plangate.store.Store;
import dev.plangate.store.StoreException;
import dev.plangate.telemetry.Stage;
import dev.plangate.upstream.Reply;
import dev.plangate.upstream.UpstreamException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Every request that the gate sees ends here: its end is recorded, and then turned into the host's answer. */
final class Endings {
    private static final String CHECK_FIRST = " Find out whether it took effect before you repeat it.";

    private final Store store;
    private final AuditRecords records;
    private final Tasks tasks;
    private final Intake intake;

    Endings(Store store, AuditRecords records, Tasks tasks, Intake intake) {
        this.store = store;
        this.records = records;
        this.tasks = tasks;
        this.intake = intake;
    }

    /** Never fails: a refusal stands even when it cannot be recorded, and then says so. */
    CompletableFuture<Answer> refused(Passage passage, Refusal refusal) {
        passage.enter(Stage.RECORD);
        Round round = passage.round();
        if (round != null) {
            round.abandon();
        }
        Refusal.Waiting waiting = refusal.waiting();
        if (waiting != null) {
            passage.record().approval(waiting.approvalId());
        }
        List<Reason> cited = passage.citing(refusal.reasons());
        AuditEntry entry = passage.record().enforced(true).build(refusal.decision(), cited);
        CompletableFuture<Void> written = store.append(entry);
        // When the store has just failed this request, waiting for it to fail again would only slow the answer.
        boolean storeFailed = refusal.reasons().get(0).is(ReasonCode.STORE_UNAVAILABLE);
        return passage.resume(storeFailed ? Futures.done() : written).handle((done, failure) -> {
            List<Reason> reasons = new ArrayList<>(cited);
            if (failure != null) {
                reasons.add(StoreException.reasonFor(failure));
            }
            Reports.refused(passage, entry.id(), failure == null ? refusal.decision() : Decision.DENY, reasons);
            RawObject invitation = passage.request().invitation();
            if (invitation != null
                    && (waiting != null || refusal.reasons().get(0).is(ReasonCode.CONNECTION_REQUIRED))
                    && failure == null
                    && !passage.request().isCancelled()) {
                return Answer.of(new Message.Result(passage.request().id(), invitation));
            }
            Notice notice = failure == null
                    ? new Notice(entry.id(), refusal.decision(), reasons, waiting, round != null, refusal.readyPlan())
                    : new Notice(entry.id(), Decision.DENY, reasons, null, round != null);
            return Answer.of(passage.request().isCancelled() ? null : response(passage, notice, refusal.errorCode()));
        });
    }

    /** Never fails, and never reads as a denial. */
    CompletableFuture<Answer> forwarded(Passage passage, Admitted admitted, Ending ending, Duration took) {
        passage.enter(Stage.RECORD);
        return passage.resume(Futures.attempt(() -> intake.take(passage, admitted, ending)))
                .exceptionally(failure -> {
                    String why = SafeText.visible(Futures.describe(failure));
                    return new Intake.Taken(withheld(passage, admitted, why, ending.reply()), null);
                })
                .thenCompose(passage::inStep)
                .thenCompose(taken -> record(passage, admitted, taken.ending(), taken.draft(), took));
    }

    /** One transaction writes the outcome and the ledger's pages, before the host sees their text. */
    private CompletableFuture<Answer> record(
            Passage passage, Admitted admitted, Ending ending, Ledgers.@Nullable Draft draft, Duration took) {
        Reply reply = ending.reply();
        long bytes = reply == null ? 0 : reply.body().length();
        AuditEntry outcome = records.outcome(admitted.decisionId(), ending.status(), took, bytes);
        Plans.Charge charge = admitted.errand().charge();
        // A success is written only where it is read: by a later step, or for a task's outcome.
        PlanUse finished = charge != null
                        && ending.succeeded()
                        && (charge.step().awaited() || passage.sender().runRef().task() != null)
                ? charge.success()
                : null;
        if (charge != null && ending.succeeded() && !charge.alike().isEmpty()) {
            // Writes keep their order, so this is committed no later than the outcome.
            Futures.logFailure(store.plans().finish(charge.alike()), "Marking the other steps that cover a call");
        }
        List<BudgetShare> shares = Spending.forResult(passage, ending);
        CompletableFuture<Void> committed = draft == null
                ? store.calls().finish(outcome, finished, shares, bytes)
                : store.calls()
                        .finishNoting(outcome, finished, shares, bytes, draft.pages())
                        .thenCompose(head -> intake.committed(draft, head));
        // Nothing yields from here on, so no cancellation comes between this look at it and the answer.
        return passage.resume(committed).thenCompose(passage::inStep).handle((done, failure) -> {
            // The host sees nothing of a server's that the log does not know of.
            boolean withhold = failure != null && (reply != null || ending.status() == OutcomeStatus.INPUT_REQUIRED);
            Reports.ended(passage, withhold ? OutcomeStatus.RESULT_WITHHELD : ending.status(), took);
            Message.Response response = withhold
                    ? withheld(passage, admitted, "the gateway could not record the outcome", null)
                            .response()
                    : ending.response();
            boolean cancelled = passage.request().isCancelled();
            return new Answer(cancelled ? null : response, written -> {
                if (reply != null) {
                    reply.close();
                }
                Delivery.Fate fate = written && !cancelled ? Delivery.Fate.DELIVERED : Delivery.Fate.UNDELIVERED;
                admitted.delivery().settle(ending.status() == OutcomeStatus.NOT_SENT ? Delivery.Fate.NEVER_SENT : fate);
            });
        });
    }

    /** For a forwarded request that got no usable reply. */
    Ending failed(Passage passage, Admitted admitted, Throwable cause) {
        if (cause instanceof Refusal notSent) {
            return fault(
                    passage, admitted, OutcomeStatus.NOT_SENT, notSent.reasons().get(0), null);
        }
        String why = SafeText.visible(Futures.describe(cause));
        if (cause instanceof UpstreamException known && known.fate() == UpstreamException.Fate.WITHHELD) {
            return withheld(passage, admitted, why, null);
        }
        Reason unknown = ReasonCode.OUTCOME_UNKNOWN.because("The call may have run, but the server "
                + SafeText.quote(admitted.errand().server()) + " gave no result: " + why + "." + CHECK_FIRST);
        OutcomeStatus status =
                passage.request().isCancelled() ? OutcomeStatus.CANCELLED : OutcomeStatus.OUTCOME_UNKNOWN;
        return fault(passage, admitted, status, unknown, null);
    }

    Ending withheld(Passage passage, Admitted admitted, String why, @Nullable Reply reply) {
        Reason withheld = ReasonCode.RESULT_WITHHELD.because("The call may have run, but the result from "
                + SafeText.quote(admitted.errand().server()) + " was withheld: " + why + "." + CHECK_FIRST);
        return fault(passage, admitted, OutcomeStatus.RESULT_WITHHELD, withheld, reply);
    }

    private Ending fault(
            Passage passage, Admitted admitted, OutcomeStatus status, Reason reason, @Nullable Reply reply) {
        Notice notice = new Notice(admitted.decisionId(), passage.forwardingDecision(), List.of(reason), null, false);
        return new Ending(status, response(passage, notice, null), reply, false);
    }

    /** A tool call is answered so that a model can read why; one made as a task, with a failed task. */
    private Message.Response response(Passage passage, Notice notice, @Nullable ErrorCode code) {
        HostRequest request = passage.request();
        if (code != null || !request.method().equals(Mcp.TOOLS_CALL)) {
            return notice.asError(request, code != null ? code : ErrorCode.REFUSED);
        }
        return new Message.Result(
                request.id(), Tasks.isRequested(request) ? tasks.refuse(passage, notice) : notice.asResult());
    }
}
