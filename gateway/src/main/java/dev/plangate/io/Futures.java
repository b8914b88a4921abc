package dev.plangate.io;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What every stage that handles a failed future needs. */
public final class Futures {
    private static final Logger LOG = LoggerFactory.getLogger(Futures.class);

    private Futures() {}

    public static CompletableFuture<Void> done() {
        return CompletableFuture.completedFuture(null);
    }

    /** Completes when all have, and fails if any did. */
    public static CompletableFuture<Void> whenAll(Stream<? extends CompletableFuture<?>> futures) {
        return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
    }

    /** Completes when all have, with their values in order. */
    public static <T> CompletableFuture<List<T>> all(List<CompletableFuture<T>> futures) {
        return whenAll(futures.stream())
                .thenApply(done -> futures.stream().map(CompletableFuture::join).toList());
    }

    /** Turns an exception thrown while starting into a failure of the future. */
    public static <T> CompletableFuture<T> attempt(Supplier<CompletableFuture<T>> start) {
        try {
            return start.get();
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** Ends a chain. A future would swallow what a callback throws; this logs it. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public static <T> void then(CompletableFuture<T> future, Consumer<T> onValue, Consumer<Throwable> onFailure) {
        future.whenComplete((value, failure) -> {
            try {
                if (failure == null) {
                    onValue.accept(value);
                } else {
                    onFailure.accept(cause(failure));
                }
            } catch (RuntimeException | Error e) {
                LOG.error("A callback failed", e);
            }
        });
    }

    /** Goes on along exactly one of two paths: a failure on the first never leads into the second. */
    public static <T, R> CompletableFuture<R> either(
            CompletableFuture<T> future,
            Function<T, CompletableFuture<R>> onValue,
            Function<Throwable, CompletableFuture<R>> onFailure) {
        return future.<Supplier<CompletableFuture<R>>>handle((value, failure) ->
                        failure == null ? () -> onValue.apply(value) : () -> onFailure.apply(cause(failure)))
                .thenCompose(Supplier::get);
    }

    /** Runs {@code action} however the future ends. */
    public static void always(CompletableFuture<?> future, Runnable action) {
        then(future, value -> action.run(), failure -> action.run());
    }

    /** For work that nobody waits for. */
    public static void logFailure(CompletableFuture<?> future, String what) {
        then(future, value -> {}, failure -> LOG.warn("{} failed: {}", what, describe(failure)));
    }

    /** The failure itself, without the wrappers that futures add. */
    public static Throwable cause(Throwable failure) {
        Throwable cause = failure;
        while (cause instanceof CompletionException || cause instanceof ExecutionException) {
            Throwable inner = cause.getCause();
            if (inner == null) {
                break;
            }
            cause = inner;
        }
        return cause;
    }

    public static String describe(Throwable failure) {
        Throwable cause = cause(failure);
        String message = cause.getMessage();
        return message == null || message.isBlank() ? cause.getClass().getSimpleName() : message;
    }
}
