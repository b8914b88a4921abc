package dev.plangate.gate;

import dev.plangate.audit.AuditRecords;
import dev.plangate.audit.DecisionRecord;
import dev.plangate.audit.OutcomeStatus;
import dev.plangate.decision.Decision;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.SafeText;
import dev.plangate.io.Futures;
import dev.plangate.protocol.ErrorCode;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.Delivery;
import dev.plangate.store.PlanUse;
import dev.plangate.store.Store;
import dev.plangate.store.StoreException;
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

    Endings(Store store, AuditRecords records) {
        this.store = store;
        this.records = records;
    }

    /** Never fails: a refusal stands even when it cannot be recorded, and then says so. Completes on any thread. */
    CompletableFuture<Notice> recordRefusal(DecisionRecord record, Refusal refusal) {
        Refusal.Waiting waiting = refusal.waiting();
        if (waiting != null) {
            record.approval(waiting.approvalId());
        }
        AuditEntry entry = record.enforced(true).build(refusal.decision(), refusal.reasons());
        Notice notice = new Notice(entry.id(), refusal.decision(), refusal.reasons(), waiting);
        CompletableFuture<Void> written = store.append(entry);
        if (refusal.reasons().get(0).is(ReasonCode.STORE_UNAVAILABLE)) {
            // The store has just failed this call; waiting for it to fail again would only slow the answer.
            return CompletableFuture.completedFuture(notice);
        }
        return written.handle((done, failure) -> {
            if (failure == null) {
                return notice;
            }
            List<Reason> reasons = new ArrayList<>(refusal.reasons());
            reasons.add(StoreException.reasonFor(failure));
            return new Notice(entry.id(), Decision.DENY, reasons, null);
        });
    }

    CompletableFuture<Answer> refused(Passage passage, Refusal refusal) {
        ToolCall call = passage.call();
        return passage.resume(recordRefusal(passage.record(), refusal)).thenApply(notice -> {
            if (call.isCancelled()) {
                return Answer.of(null);
            }
            return Answer.of(
                    refusal.isUnlisted()
                            ? notice.asError(call.id(), ErrorCode.INVALID_PARAMS)
                            : notice.asResult(call.id()));
        });
    }

    /** Never fails, and never reads as a denial. */
    CompletableFuture<Answer> forwarded(Passage passage, Admitted admitted, CompletableFuture<Reply> sending) {
        long start = System.nanoTime();
        return sending.handle((reply, failure) ->
                        failure == null ? answered(passage, reply) : failed(passage, admitted, Futures.cause(failure)))
                .thenCompose(ending -> {
                    Duration took = Duration.ofNanos(System.nanoTime() - start);
                    long bytes = ending.reply == null ? 0 : ending.reply.body().length();
                    AuditEntry outcome = records.outcome(admitted.decisionId(), ending.status, took, bytes);
                    return passage.resume(store.calls().finish(outcome, finishedStep(admitted, ending)))
                            .handle((done, failure) -> toAnswer(
                                    passage,
                                    admitted,
                                    failure == null ? ending : unrecorded(passage, admitted, ending)));
                });
    }

    private record Ending(
            OutcomeStatus status,
            Message.Response response,
            @Nullable Reply reply) {}

    private static Ending answered(Passage passage, Reply reply) {
        RawJson id = passage.call().id();
        if (reply.response() instanceof Message.Failure failure) {
            return new Ending(
                    OutcomeStatus.PROTOCOL_ERROR,
                    new Message.Failure(id, OwnMeta.removeFromError(failure.error())),
                    reply);
        }
        Message.Result result = (Message.Result) reply.response();
        RawJson isError = result.result().raw("isError");
        boolean ok = isError == null || isError.isNull() || isError.isFalse();
        return new Ending(
                ok ? OutcomeStatus.OK : OutcomeStatus.TOOL_ERROR,
                new Message.Result(id, OwnMeta.removeFrom(result.result())),
                reply);
    }

    private static Ending failed(Passage passage, Admitted admitted, Throwable cause) {
        if (cause instanceof Refusal notSent) {
            return new Ending(
                    OutcomeStatus.NOT_SENT,
                    fault(passage, admitted, notSent.reasons().get(0)),
                    null);
        }
        String server = SafeText.quote(admitted.judgement().tool().server());
        String why = SafeText.visible(Futures.describe(cause));
        if (cause instanceof UpstreamException known && known.fate() == UpstreamException.Fate.WITHHELD) {
            Reason withheld = ReasonCode.RESULT_WITHHELD.because("The call may have run, but the result from " + server
                    + " was withheld: " + why + ". If the call changes anything, check before you repeat it.");
            return new Ending(OutcomeStatus.RESULT_WITHHELD, fault(passage, admitted, withheld), null);
        }
        Reason unknown = ReasonCode.OUTCOME_UNKNOWN.because(
                "The call may have run, but the server " + server + " gave no result: " + why + "." + CHECK_FIRST);
        OutcomeStatus status = passage.call().isCancelled() ? OutcomeStatus.CANCELLED : OutcomeStatus.OUTCOME_UNKNOWN;
        return new Ending(status, fault(passage, admitted, unknown), null);
    }

    /** The host sees nothing of a server's that the log does not know of. */
    private static Ending unrecorded(Passage passage, Admitted admitted, Ending ending) {
        if (ending.reply == null) {
            return ending;
        }
        Reason withheld = ReasonCode.RESULT_WITHHELD.because(
                "The call may have run, but its result was withheld because the gateway could not record the outcome."
                        + CHECK_FIRST);
        return new Ending(OutcomeStatus.RESULT_WITHHELD, fault(passage, admitted, withheld), ending.reply);
    }

    private static Message.Response fault(Passage passage, Admitted admitted, Reason reason) {
        return new Notice(admitted.decisionId(), passage.forwardingDecision(), List.of(reason), null)
                .asResult(passage.call().id());
    }

    private static @Nullable PlanUse finishedStep(Admitted admitted, Ending ending) {
        Plans.Charge charge = admitted.judgement().charge();
        return charge != null && charge.step().awaited() && ending.status == OutcomeStatus.OK ? charge.use() : null;
    }

    private static Answer toAnswer(Passage passage, Admitted admitted, Ending ending) {
        boolean cancelled = passage.call().isCancelled();
        return new Answer(cancelled ? null : ending.response, written -> {
            if (ending.reply != null) {
                ending.reply.close();
            }
            Delivery.Fate fate = written && !cancelled ? Delivery.Fate.DELIVERED : Delivery.Fate.UNDELIVERED;
            admitted.delivery().settle(ending.status == OutcomeStatus.NOT_SENT ? Delivery.Fate.NEVER_SENT : fate);
        });
    }
}
