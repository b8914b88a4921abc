package dev.plangate.task;

import dev.plangate.io.Futures;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;

/** How a task's thread blocks. An interrupt, which is how a task is stopped, ends each wait. */
final class Waits {
    private Waits() {}

    static void pause(Duration time) {
        await(new CompletableFuture<Boolean>().completeOnTimeout(true, time.toMillis(), TimeUnit.MILLISECONDS));
    }

    /** An interrupt cancels the future. */
    static <T> T await(CompletableFuture<T> future) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            future.cancel(false);
            Thread.currentThread().interrupt();
            throw new CancellationException();
        } catch (ExecutionException e) {
            throw new CompletionException(Futures.cause(e));
        }
    }
}
