package dev.plangate.approval;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How a call's wait for a person ended. */
public sealed interface WaitResult {
    /** Every call that waits hears this. Admission lets one spend the approval, and the others ask again. */
    record GrantedOnce(String approvalId, String approver) implements WaitResult {}

    /** There is nothing to spend. */
    record GrantedForSession(String approvalId, String approver) implements WaitResult {}

    record Denied(
            String approvalId, String approver, @Nullable String note) implements WaitResult {}

    record Expired(String approvalId) implements WaitResult {}

    /** The hold is over, and the approval waits on until {@code expires}. */
    record Pending(String approvalId, Instant expires) implements WaitResult {}

    /** The rules have changed, or the answer does not reach this call. It asks again if it still needs a person. */
    record JudgeAgain() implements WaitResult {}

    /** The agent already has {@code limit} approvals waiting. */
    record OverLimit(int limit) implements WaitResult {}
}
