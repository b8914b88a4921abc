package dev.plangate.gate;

import dev.plangate.audit.AuditRecords;
import dev.plangate.audit.DecisionRecord;
import dev.plangate.audit.KeyedDigests;
import dev.plangate.contract.Consequence;
import dev.plangate.contract.Contract;
import dev.plangate.contract.Tool;
import dev.plangate.decision.Decision;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.SafeText;
import dev.plangate.facts.Call;
import dev.plangate.grant.BudgetShare;
import dev.plangate.io.BufferBudget;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.plan.SignedPlan;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.CallKey;
import dev.plangate.telemetry.Stage;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a request carries from one judging to the next. It belongs to the request's event loop, or to the worker that the
 * loop is waiting for.
 */
final class Passage {
    /** A person's yes to these reasons. It is {@code spent} once an earlier round of the call has used it. */
    record Consent(Decision decision, String approvalId, String approver, List<Reason> reasons, boolean spent) {
        Consent afterUse() {
            return new Consent(decision, approvalId, approver, reasons, true);
        }

        boolean covers(List<Reason> asks) {
            return asks.stream().allMatch(ask -> ask.isAmong(reasons));
        }
    }

    private final HostRequest request;
    private final DecisionRecord record;
    private final Trail trail = new Trail();
    private Rules rules;
    private List<BudgetShare> shares = List.of();
    private @Nullable Round round;
    private @Nullable Contract judgedUnder;
    private Consequence judgedAs = Consequence.READ;
    private @Nullable Consent consent;
    private @Nullable Instant heldSince;
    private BufferBudget.@Nullable Lease tree;
    private boolean lostAStep;
    /** What a server's progress must exceed, once a hold or an earlier round has reported some. */
    private volatile BigDecimal heldProgress = BigDecimal.ZERO;

    private volatile double relayedProgress;

    Passage(HostRequest request, Rules rules, AuditRecords records) {
        Sender sender = request.sender();
        this.request = request;
        this.rules = rules;
        this.record = records.decision(sender.agent().name(), sender.run(), sender.session())
                .tokenOf(sender.agent())
                .tool(sender.server(), null)
                .policy(rules.policyRevision());
        if (!request.method().equals(Mcp.TOOLS_CALL)) {
            record.method(request.method());
        }
    }

    HostRequest request() {
        return request;
    }

    Sender sender() {
        return request.sender();
    }

    Rules rules() {
        return rules;
    }

    /**
     * Each judging takes the rules that stand when it begins, and the agent as they have it. Throws a {@link Refusal} when
     * its key or its endpoint has gone.
     */
    void judgeBy(Rules current) {
        // An unspent yes is still on record, and is found again if it holds under the new rules.
        if (!isJudgedBy(current) && consent != null && !consent.spent) {
            consent(null);
        }
        rules = current;
        record.policy(current.policyRevision());
        Sender sender = current.recognise(sender());
        if (sender == null) {
            throw Refusal.deny(
                    ReasonCode.NOT_GRANTED.because(
                            sender().token() == null
                                    ? "The key that this request came with has been removed or replaced. Ask an admin for the new one."
                                    : "The access token that this request came with is no longer accepted. Get a new one from its issuer."));
        }
        if (sender.server() != null && !current.upstreams().containsKey(sender.server())) {
            throw Refusal.unlisted(ReasonCode.NOT_GRANTED.because(
                    "The server " + SafeText.quote(sender.server()) + " is no longer configured. Use another."));
        }
        request.sentBy(sender);
    }

    @SuppressWarnings("ReferenceEquality") // Each reload makes a new one.
    boolean isJudgedBy(Rules current) {
        return rules == current;
    }

    /** The earlier round that this request goes on from, if it does. */
    @Nullable
    Round round() {
        return round;
    }

    void continueFrom(Round earlier) {
        round = earlier;
        if (Double.isFinite(relayedProgress)) {
            heldProgress = heldProgress.max(BigDecimal.valueOf(relayedProgress));
        }
        // Or the step that the first round was charged to at last would be charged again.
        lostAStep = false;
        consent(earlier.consent());
    }

    /** The budgets that the result counts in. */
    List<BudgetShare> shares() {
        return shares;
    }

    void countResultIn(List<BudgetShare> budgets) {
        shares = budgets;
    }

    /** The memory of its parsed arguments, in place of an earlier judging's. Null once they are let go of. */
    void holdTree(BufferBudget.@Nullable Lease lease) {
        if (tree != null) {
            tree.close();
        }
        tree = lease;
    }

    Trail trail() {
        return trail;
    }

    DecisionRecord record() {
        return record;
    }

    void enter(Stage stage) {
        request.observation().enter(stage);
    }

    <T> CompletableFuture<T> resume(CompletableFuture<T> elsewhere) {
        return EventLoops.resumeOn(request.loop(), elsewhere);
    }

    /** Between two stages. See {@link EventLoops#inStep}. */
    <T> CompletableFuture<T> inStep(T value) {
        return EventLoops.inStep(request.loop(), value);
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

    /** The record names whoever answered for the call, or else whoever approved its plan. */
    void notePlan(@Nullable SignedPlan plan, @Nullable String step) {
        record.plan(plan == null ? null : Plans.refOf(plan), step);
        if (consent == null) {
            record.approver(plan == null ? null : plan.approver());
        }
    }

    /** The store refused a step that was chosen without asking it, so from now on it is asked. */
    void lostAStep() {
        lostAStep = true;
    }

    boolean hasLostAStep() {
        return lostAStep;
    }

    Decision forwardingDecision() {
        return consent == null ? Decision.ALLOW : consent.decision;
    }

    @Nullable
    String approvalToSpend() {
        return consent != null && consent.decision == Decision.APPROVE_ONCE && !consent.spent
                ? consent.approvalId
                : null;
    }

    /** Records the arguments' digest, and gives the key that every repeat of this call shares. */
    CallKey noteArguments(Tool tool, JsonNode arguments, KeyedDigests digests) {
        String digest = digests.of(arguments);
        record.argumentsDigest(digest);
        return digests.callKey(sender().agent().name(), sender().run(), tool.server(), tool.revision(), digest);
    }

    /** With the probe's evidence for each reason that rests on a measured role. */
    List<Reason> citing(List<Reason> reasons) {
        return judgedUnder == null
                ? reasons
                : reasons.stream().map(judgedUnder::citing).toList();
    }

    void noteFacts(Call judged) {
        judgedUnder = judged.tool().contract();
        judgedAs = judged.consequence();
        record.facts(judged.facts().toAuditJson()).argumentNames(judged.arguments());
        record.pinned(judged.tool().definition().digest(), judged.consequence());
        if (judged.consequence().isIrreversible()) {
            record.arguments(Arguments.withoutPayloads(judged));
        }
    }

    /** The scopes that the call needed. None for another method. */
    List<String> scopes() {
        return judgedUnder == null ? List.of() : judgedUnder.scopesAt(judgedAs);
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

    /** When the call was first held, which is now if it never was, or if the clock has been set back since. */
    Instant heldSince(Instant now) {
        if (heldSince == null || heldSince.isAfter(now)) {
            heldSince = now;
        }
        return heldSince;
    }

    /** Progress must increase, so a hold reports tiny steps that leave room for the server's own. */
    BigDecimal nextHeldProgress() {
        BigDecimal next = heldProgress.add(new BigDecimal("0.000001"));
        heldProgress = next;
        return next;
    }

    double progressFloor() {
        return heldProgress.signum() > 0 ? heldProgress.doubleValue() : Double.NEGATIVE_INFINITY;
    }

    /** Passes a server's progress on, unless it would go back. From any thread. */
    CompletableFuture<?> relayProgress(RawObject progress, boolean patient) {
        double amount = amountOf(progress);
        if (amount <= progressFloor()) {
            return Futures.done();
        }
        relayedProgress = amount;

        return request.reportProgress(progress, patient);
    }

    /** A report that has no amount counts as no progress yet. */
    static double amountOf(RawObject progress) {
        double amount = progress.get("progress") instanceof RawJson given ? given.number() : 0;
        return Double.isNaN(amount) ? 0 : amount;
    }

    /** A call that was ever held must not run once its host has gone; any other, only once it is cancelled. */
    boolean isWithdrawn() {
        return heldSince != null ? request.isAbandoned() : request.isCancelled();
    }
}
