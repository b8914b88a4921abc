package dev.plangate.gate;

import dev.plangate.audit.DecisionRecord;
import dev.plangate.audit.KeyedDigests;
import dev.plangate.contract.Tool;
import dev.plangate.decision.Decision;
import dev.plangate.decision.Reason;
import dev.plangate.facts.Call;
import dev.plangate.io.EventLoops;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.CallKey;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a call carries from one judging to the next. It belongs to the call's event loop, or to the worker that the
 * loop is waiting for.
 */
final class Passage {
    /** A person's yes to these reasons. */
    record Consent(Decision decision, String approvalId, String approver, List<Reason> reasons) {
        boolean covers(List<Reason> asks) {
            return asks.stream().allMatch(ask -> ask.isAmong(reasons));
        }
    }

    private final ToolCall call;
    private final String toolName;
    private final DecisionRecord record;
    private @Nullable Consent consent;
    private @Nullable Instant heldSince;
    private BigDecimal heldProgress = BigDecimal.ZERO;

    Passage(ToolCall call, String toolName, DecisionRecord record) {
        this.call = call;
        this.toolName = toolName;
        this.record = record;
    }

    ToolCall call() {
        return call;
    }

    Sender sender() {
        return call.sender();
    }

    /** As the host spelled it. */
    String toolName() {
        return toolName;
    }

    DecisionRecord record() {
        return record;
    }

    <T> CompletableFuture<T> resume(CompletableFuture<T> elsewhere) {
        return EventLoops.resumeOn(call.loop(), elsewhere);
    }

    @Nullable
    Consent consent() {
        return consent;
    }

    void consent(@Nullable Consent given) {
        if (given != null) {
            record.approval(given.approvalId).approver(given.approver);
        } else if (consent != null) {
            record.approval(null).approver(null);
        }
        consent = given;
    }

    Decision forwardingDecision() {
        return consent == null ? Decision.ALLOW : consent.decision;
    }

    @Nullable
    String approvalToSpend() {
        return consent != null && consent.decision == Decision.APPROVE_ONCE ? consent.approvalId : null;
    }

    /** Records the arguments' digest, and gives the key that every repeat of this call shares. */
    CallKey noteArguments(Tool tool, JsonNode arguments, KeyedDigests digests) {
        String digest = digests.of(arguments);
        record.argumentsDigest(digest);
        return digests.callKey(
                sender().agent().name(),
                sender().run(),
                tool.server(),
                tool.definition().digest(),
                digest);
    }

    void noteFacts(Call judged) {
        record.facts(judged.facts().toAuditJson());
        if (judged.tool().contract().consequence().isIrreversible()) {
            record.arguments(Arguments.withoutPayloads(judged));
        }
    }

    /** Its reasons are what a person approved, and what {@code observe} waived. */
    AuditEntry decisionToForward(Judgement judgement) {
        List<Reason> reasons = new ArrayList<>(judgement.reading().resolved().waived());
        reasons.addAll(judgement.verdict().waived());
        if (consent != null) {
            reasons.addAll(consent.reasons);
            record.approver(consent.approver);
        }
        return record.enforced(judgement.verdict().enforced()).build(forwardingDecision(), reasons);
    }

    /** When the call was first held, which is now if it never was. */
    Instant heldSince(Instant now) {
        if (heldSince == null) {
            heldSince = now;
        }
        return heldSince;
    }

    /** Progress must increase, so a hold reports tiny steps that leave room for the server's own. */
    BigDecimal nextHeldProgress() {
        heldProgress = heldProgress.add(new BigDecimal("0.000001"));
        return heldProgress;
    }

    BigDecimal heldProgress() {
        return heldProgress;
    }

    /** A call that was ever held must not run once its host has gone; any other, only once it is cancelled. */
    boolean isWithdrawn() {
        return heldSince != null ? call.isAbandoned() : call.isCancelled();
    }
}
