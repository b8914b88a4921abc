package dev.plangate.gate;

import dev.plangate.store.Admission;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.CallBounds;
import dev.plangate.store.CallKey;
import dev.plangate.store.CallStore;
import dev.plangate.store.PlanUse;
import dev.plangate.telemetry.Stage;
import dev.plangate.upstream.Line;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * The gate's last stage before a call is forwarded. One transaction checks again what may have changed, spends the use,
 * the budgets and the approval, and writes the decision.
 */
final class Admissions {
    private final Supplier<Rules> rules;
    private final CallStore store;
    private final Relay relay;

    Admissions(Backstage backstage, Relay relay) {
        this.rules = backstage.rules();
        this.store = backstage.store().calls();
        this.relay = relay;
    }

    static CompletableFuture<Optional<Admitted>> judgeAgain() {
        return CompletableFuture.completedFuture(Optional.empty());
    }

    /**
     * Connects first, so that a server which is down burns no use. Empty when the call lost a race, for the approval, for
     * one of several steps or with a reload, and must be judged again.
     */
    CompletableFuture<Optional<Admitted>> connectAndCommit(Passage passage, Judgement judgement) {
        Errand errand = judgement.errand(passage);
        CallBounds bounds =
                Spending.ofCall(passage, judgement.call()).checking(Origins.check(passage, judgement.reading()));
        passage.enter(Stage.CONNECT);
        return relay.connect(passage, errand, judgement.reading().resolved().client())
                .thenCompose(line -> commit(passage, judgement, errand, bounds, line));
    }

    private CompletableFuture<Optional<Admitted>> commit(
            Passage passage, Judgement judgement, Errand errand, CallBounds bounds, Line line) {
        if (passage.isWithdrawn()) {
            line.release();
            throw Refusal.withdrawn();
        }
        if (!passage.isJudgedBy(rules.get())) {
            line.release();
            return judgeAgain();
        }
        passage.enter(Stage.COMMIT);
        Reading reading = judgement.reading();
        AuditEntry decision = passage.decisionToForward(judgement);
        PlanUse use = judgement.charge() == null ? null : judgement.charge().use();
        CallKey repeatKey = reading.isMutating() ? reading.key() : null;
        return passage.resume(store.admit(decision, use, passage.approvalToSpend(), repeatKey, bounds))
                .handle((admission, failure) -> {
                    if (admission instanceof Admission.Admitted admitted) {
                        Origins.admitted(passage, reading, decision.id());
                        Reports.admitted(passage, decision.id());
                        return Optional.of(new Admitted(errand, line, decision.id(), admitted.delivery()));
                    }
                    line.release();
                    if (failure != null) {
                        throw Refusal.of(failure);
                    }
                    learnFrom(passage, judgement, (Admission.Refused) admission);
                    return Optional.empty();
                });
    }

    /** Notes what the next judging must do otherwise. Throws a {@link Refusal} if none could end otherwise. */
    private static void learnFrom(Passage passage, Judgement judgement, Admission.Refused refused) {
        Spending.refuseIfOutOfBounds(refused);
        if (refused instanceof Admission.Repeated) {
            // The store's memory now has the earlier call, and the next judging finds it there.
            return;
        }
        if (refused instanceof Admission.LedgerMoved) {
            passage.trail().lags = true;
        } else if (judgement.charge() == null || refused instanceof Admission.ApprovalGone) {
            passage.consent(null);
        } else {
            Plans.lost(passage, judgement, refused);
        }
    }
}
