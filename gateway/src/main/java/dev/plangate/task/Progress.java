package dev.plangate.task;

import dev.plangate.io.Futures;
import java.time.Clock;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** Writes one task's progress to the store in order, from any thread. */
final class Progress {
    private final String id;
    private final Shelf shelf;
    private final Clock clock;
    private CompletableFuture<?> last = Futures.done();

    Progress(String id, Shelf shelf, Clock clock) {
        this.id = id;
        this.shelf = shelf;
        this.clock = clock;
    }

    void note(String text) {
        note(text, task -> task);
    }

    void note(String text, UnaryOperator<Task> change) {
        Instant now = clock.instant();
        Futures.logFailure(write(task -> change.apply(task).noting(now, text)), "Noting a task's progress");
    }

    synchronized CompletableFuture<Task> write(UnaryOperator<Task> change) {
        CompletableFuture<Task> next =
                last.handle((before, failure) -> id).thenCompose(same -> shelf.change(id, null, change));
        last = next;
        return next;
    }
}
