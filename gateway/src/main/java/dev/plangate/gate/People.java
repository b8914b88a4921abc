package dev.plangate.gate;

import dev.plangate.approval.CallApprovals;
import dev.plangate.approval.Question;
import dev.plangate.approval.Wait;
import dev.plangate.approval.WaitResult;
import dev.plangate.contract.Tool;
import dev.plangate.decision.Decision;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import dev.plangate.store.CallStore;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Decides whether a call still needs a person, and holds it while one is asked. */
public final class People {
    private static final Duration PROGRESS_EVERY = Duration.ofSeconds(2);
    private static final Reason REPEAT = ReasonCode.APPROVAL_REQUIRED
            .because("The same call was made before and its answer never reached the host, so it may already have"
                    + " taken effect. A person must decide whether it runs again.")
            .under("repeated_call");

    private final Invitations invitations = new Invitations("A tool call");
    private final CallApprovals approvals;
    private final CallStore calls;

    private final Clock clock;

    public People(CallApprovals approvals, CallStore calls, Clock clock) {
        this.approvals = approvals;
        this.calls = calls;

        this.clock = clock;
    }

    /** The reasons that nobody has yet said yes to. A session approval that covers them becomes the call's consent. */
    List<Reason> openQuestions(Passage passage, Judgement judgement) {
        List<Reason> asks = judgement.verdict().asks();
        if (passage.round() == null && isRepeat(judgement)) {
            asks = new ArrayList<>(asks);
            asks.add(REPEAT);
        }
        Passage.Consent given = passage.consent();
        if (asks.isEmpty() || (given != null && given.covers(asks))) {
            return List.of();
        }
        passage.consent(offersSession(judgement, asks) ? sessionConsent(passage.sender(), judgement, asks) : null);
        return passage.consent() == null ? asks : List.of();
    }

    /** Whether the call is about to run on a session approval, which a denial of this very call outranks. */
    boolean restsOnSessionApproval(Passage passage) {
        Passage.Consent consent = passage.consent();
        return consent != null && consent.decision() == Decision.APPROVE_FOR_SESSION && passage.round() == null;
    }

    /** Fails with a {@link Refusal} if a person's denial waits for this call. */
    CompletableFuture<Void> refuseIfDenied(Passage passage, Judgement judgement) {
        return passage.resume(approvals.takeDenial(judgement.reading().key()))
                .thenAccept(kept -> kept.ifPresent(denied -> {
                    passage.consent(null);
                    throw refusal(passage, denied);
                }));
    }

    /** Completes when a person has said yes, or the call must ask anew. Any other end is a {@link Refusal}. */
    CompletableFuture<Void> ask(Passage passage, Judgement judgement, List<Reason> reasons) {
        Instant now = clock.instant();
        Duration hold = passage.rules().configuration().approvals().hold();
        Duration left = Duration.between(now, passage.heldSince(now).plus(hold));
        HostRequest call = passage.request();
        if (call.isAbandoned()) {
            throw Refusal.withdrawn();
        }
        Wait wait = approvals.ask(question(passage, judgement, reasons), left.isNegative() ? Duration.ZERO : left);
        call.watch(() -> wait.result().cancel(false));
        Invitations.Invitation invitation = invitations.to(passage, approvals::isWaiting);
        Futures.then(
                passage.resume(wait.approvalId()),
                id -> {
                    if (!wait.result().isDone() && invitation.send(id)) {
                        wait.result().cancel(false);
                    }
                    reportWaiting(passage, wait.result(), id);
                },
                notOpened -> {});
        return passage.resume(wait.result()).handle((result, failure) -> {
            invitation.holdEnded(result);
            if (failure == null) {
                passage.consent(
                        result instanceof WaitResult.JudgeAgain ? null : consentOrRefuse(passage, result, reasons));
                return null;
            }
            if (!(Futures.cause(failure) instanceof CancellationException)) {
                throw Refusal.of(failure);
            }
            boolean opened = wait.approvalId().isDone() && !wait.approvalId().isCompletedExceptionally();
            throw opened
                    ? Refusal.pending(
                            reasons, new Refusal.Waiting(wait.approvalId().join(), "The host stopped waiting."))
                    : Refusal.withdrawn();
        });
    }

    /** Adds the note that came with a person's yes, after all that the server said. Never fails. */
    CompletableFuture<Answer> withNote(Passage passage, Answer answer) {
        Passage.Consent consent = passage.consent();
        if (consent == null
                || !(answer.response() instanceof Message.Result result)
                || !ApproverNotes.fit(result.result())) {
            return CompletableFuture.completedFuture(answer);
        }
        return passage.resume(approvals.takeNote(consent.approvalId()))
                .thenApply(note -> note.map(text -> ApproverNotes.add(result.result(), consent.approver(), text))
                        .map(noted -> new Answer(new Message.Result(result.id(), noted), answer.settle()))
                        .orElse(answer))
                .exceptionally(failure -> answer);
    }

    private Passage.@Nullable Consent sessionConsent(Sender sender, Judgement judgement, List<Reason> asks) {
        Tool tool = judgement.tool();
        return approvals
                .sessionApproval(
                        sender.agent().name(),
                        sender.session(),
                        tool.server(),
                        tool.revision(),
                        judgement.call().consequence(),
                        asks)
                .map(grant -> new Passage.Consent(
                        Decision.APPROVE_FOR_SESSION, grant.approvalId(), grant.approver(), asks, false))
                .orElse(null);
    }

    private boolean isRepeat(Judgement judgement) {
        return judgement.reading().isMutating()
                && judgement.verdict().enforced()
                && calls.isUndelivered(judgement.reading().key());
    }

    private static boolean offersSession(Judgement judgement, List<Reason> reasons) {
        return judgement.verdict().sessionOffered() && !reasons.contains(REPEAT);
    }

    private static Question question(Passage passage, Judgement judgement, List<Reason> reasons) {
        Sender sender = passage.sender();
        Tool tool = judgement.tool();
        return new Question(
                judgement.reading().key(),
                sender.agent().name(),
                sender.agent().owner(),
                sender.run(),
                sender.session(),
                tool.server(),
                tool.name(),
                tool.revision(),
                judgement.call().consequence(),
                Arguments.of(passage.request().params()).toBytes(),
                reasons,
                offersSession(judgement, reasons),
                judgement.verdict().approvers());
    }

    private Passage.Consent consentOrRefuse(Passage passage, WaitResult result, List<Reason> reasons) {
        if (result instanceof WaitResult.GrantedOnce once) {
            return new Passage.Consent(Decision.APPROVE_ONCE, once.approvalId(), once.approver(), reasons, false);
        }
        if (result instanceof WaitResult.GrantedForSession session) {
            return new Passage.Consent(
                    Decision.APPROVE_FOR_SESSION, session.approvalId(), session.approver(), reasons, false);
        }
        if (result instanceof WaitResult.Pending pending) {
            String advice = "Ask the user to answer at " + link(passage, pending.approvalId()) + " before "
                    + pending.expires().truncatedTo(ChronoUnit.SECONDS)
                    + ", then make exactly the same call again. It will not run by itself.";
            throw Refusal.pending(reasons, new Refusal.Waiting(pending.approvalId(), advice));
        }
        if (result instanceof WaitResult.Denied denied) {
            throw refusal(passage, denied);
        }
        if (result instanceof WaitResult.Expired expired) {
            passage.record().approval(expired.approvalId());
            throw Refusal.deny(ReasonCode.APPROVAL_EXPIRED.because(
                    "Nobody answered before the approval expired. Make the call again to ask anew."));
        }
        throw Refusal.deny(ReasonCode.LIMIT_EXCEEDED.because("This agent already has as many calls waiting for a person"
                + " as limits.approvals allows (" + ((WaitResult.OverLimit) result).limit()
                + "). Call again when some have been answered."));
    }

    private static Refusal refusal(Passage passage, WaitResult.Denied denied) {
        passage.record().approval(denied.approvalId()).approver(denied.approver());
        String note = denied.note() == null ? "" : " Their note: " + SafeText.visible(denied.note());
        return Refusal.deny(ReasonCode.APPROVAL_DENIED.because(SafeText.quote(denied.approver())
                + " denied this call. Do not repeat it; tell the user, or take another way." + note));
    }

    /** Reports progress until the wait is over. Call it on the call's loop. */
    static void reportWaiting(Passage passage, CompletableFuture<?> wait, String approvalId) {
        if (wait.isDone()) {
            return;
        }
        RawObject progress = RawObject.EMPTY
                .with("progress", RawJson.of(Json.object().numberNode(passage.nextHeldProgress())))
                .with("message", "Waiting for a person to answer at " + link(passage, approvalId));
        Futures.logFailure(passage.request().reportProgress(progress, false), "Reporting a hold");
        EventLoops.after(passage.request().loop(), PROGRESS_EVERY, () -> reportWaiting(passage, wait, approvalId));
    }

    static String link(Passage passage, String approvalId) {
        return passage.rules().consoleLink() + "/approvals/" + approvalId;
    }
}
