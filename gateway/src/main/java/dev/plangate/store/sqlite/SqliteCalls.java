package dev.plangate.store.sqlite;

import dev.plangate.store.Admission;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.CallKey;
import dev.plangate.store.CallStore;
import dev.plangate.store.Delivery;
import dev.plangate.store.PlanUse;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Admission and outcomes. */
final class SqliteCalls implements CallStore {
    private final Writer writer;
    private final Chain chain;
    private final PlanCounters plans;
    private final OpenCalls openCalls;
    private final SqliteApprovals approvals;

    SqliteCalls(Writer writer, Chain chain, PlanCounters plans, OpenCalls openCalls, SqliteApprovals approvals) {
        this.writer = writer;
        this.chain = chain;
        this.plans = plans;
        this.openCalls = openCalls;
        this.approvals = approvals;
    }

    @Override
    public CompletableFuture<Admission> admit(
            AuditEntry decision, @Nullable PlanUse use, @Nullable String approvalId, @Nullable CallKey repeatKey) {
        return writer.submit(decision, sql -> {
            Optional<Admission.Refused> refusal = use == null ? Optional.empty() : plans.refusal(sql, use);
            if (refusal.isPresent()) {
                return refusal.get();
            }
            // The last check, because it is also the first write.
            if (approvalId != null && !approvals.spend(sql, approvalId)) {
                return new Admission.ApprovalGone();
            }
            if (use != null) {
                plans.spend(sql, use);
            }
            chain.append(sql, decision);
            return new Admission.Admitted(repeatKey == null ? Delivery.UNTRACKED : openCalls.open(sql, repeatKey));
        });
    }

    @Override
    public CompletableFuture<Void> finish(AuditEntry outcome, @Nullable PlanUse finished) {
        return writer.execute(outcome.sync(), outcome.body().length, sql -> {
            if (finished != null) {
                plans.finish(sql, finished);
            }
            chain.append(sql, outcome);
        });
    }

    @Override
    public boolean isUndelivered(CallKey key) {
        return openCalls.isUndelivered(key);
    }
}
