package dev.plangate.approval;

import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** One held call. Either a result or a cancellation claims it, so a call that is gone can use up no answer. */
final class Waiter implements Wait {
    private final Question question;
    private final Instant holdEnds;
    private final AtomicBoolean claimed = new AtomicBoolean();
    private final CompletableFuture<String> approvalId = new CompletableFuture<>();
    private final CompletableFuture<WaitResult> result = new CompletableFuture<>() {
        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            return claim() ? super.cancel(mayInterruptIfRunning) : isCancelled();
        }
    };

    @SuppressWarnings("FutureReturnValueIgnored") // Cancelling cannot fail.
    Waiter(Question question, Instant holdEnds) {
        this.question = question;
        this.holdEnds = holdEnds;
        result.whenComplete((ignored, failure) -> approvalId.cancel(false));
    }

    Question question() {
        return question;
    }

    Instant holdEnds() {
        return holdEnds;
    }

    /** Whoever gets true must complete the result. */
    boolean claim() {
        return claimed.compareAndSet(false, true);
    }

    void finish(WaitResult outcome) {
        if (claim()) {
            result.complete(outcome);
        }
    }

    void fail(Throwable failure) {
        if (claim()) {
            result.completeExceptionally(failure);
        }
    }

    @Override
    public CompletableFuture<String> approvalId() {
        return approvalId;
    }

    @Override
    public CompletableFuture<WaitResult> result() {
        return result;
    }
}
