package dev.plangate.store;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The writes on the path of a call that is forwarded. */
public interface CallStore {
    /**
     * One transaction: checks revocation, order, uses and the approval; then spends them and writes the decision.
     *
     * @param approvalId an approval answered {@code once}
     * @param repeatKey for a mutating call; until its {@link Delivery} is settled, a crash leaves it undelivered
     */
    CompletableFuture<Admission> admit(
            AuditEntry decision, @Nullable PlanUse use, @Nullable String approvalId, @Nullable CallKey repeatKey);

    /**
     * Writes the outcome. With {@code finished}, the same transaction marks that step as one that others may come
     * after. Since writes keep their order, a later admission sees the mark even if nobody waits for this future.
     */
    CompletableFuture<Void> finish(AuditEntry outcome, @Nullable PlanUse finished);

    /** Whether such a call lately ended with its answer undelivered. Answers from memory. */
    boolean isUndelivered(CallKey key);
}
