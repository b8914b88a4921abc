package dev.plangate.approval;

import java.util.concurrent.CompletableFuture;

/** One call's wait. Its futures complete on the store's or the scheduler's threads. */
public interface Wait {
    /** Completes once the call is held for an approval, and is cancelled if the wait ends before that. */
    CompletableFuture<String> approvalId();

    /** Cancel this very future when the call goes away: that uses up nothing. It fails when the store does. */
    CompletableFuture<WaitResult> result();
}
