package dev.plangate.gate;

import dev.plangate.io.Futures;
import dev.plangate.io.Wakeups;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawObject;
import dev.plangate.upstream.Audience;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Passes a server's notifications and questions to a host only once their text is in the ledger, and in the order they
 * came. One that cannot be noted is not passed on. Safe for any thread.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The outer future says that it was passed on, the inner what came of it.
final class NotedAudience implements Audience {
    /** A server that does not wait for its host loses notifications beyond this, as it would to a slow host. */
    private static final long MOST_WAITING_BYTES = 4 << 20;

    private static final int LEAST_WEIGHT = 2 << 10;

    /** Gives a message's params as the host may see them, once they are in the ledger. */
    interface Noting {
        CompletableFuture<RawObject> note(String method, RawObject params);
    }

    private record Waiting(
            CompletableFuture<?> noted, CompletableFuture<Void> turn, CompletableFuture<?> passed, long weight) {}

    private final Noting noting;
    private final Audience host;
    private final AtomicLong waitingBytes = new AtomicLong();
    private final Deque<Waiting> line = new ArrayDeque<>(0);
    private boolean passing;

    NotedAudience(Noting noting, Audience host) {
        this.noting = noting;
        this.host = host;
    }

    @Override
    public CompletableFuture<?> tell(Message.Notification notification, boolean patient) {
        if (!patient && waitingBytes.get() > MOST_WAITING_BYTES) {
            return Futures.done();
        }
        String method = notification.method();
        return inTurn(
                        method,
                        notification.params(),
                        params -> host.tell(new Message.Notification(method, params), patient))
                .thenCompose(told -> told.thenRun(() -> {}))
                .exceptionally(withheld -> null);
    }

    @Override
    public CompletableFuture<Message.Response> ask(String method, RawObject params) {
        CompletableFuture<Message.Response> answer = new CompletableFuture<>();
        Futures.then(
                inTurn(method, params, noted -> answer.isDone() ? answer : host.ask(method, noted)),
                asked -> {
                    Futures.always(answer, () -> asked.cancel(false));
                    Futures.then(asked, answer::complete, answer::completeExceptionally);
                },
                answer::completeExceptionally);
        return answer;
    }

    /** Holds a response back until all that came before it has been passed on. */
    <T> CompletableFuture<T> after(CompletableFuture<T> response) {
        return response.thenCompose(value -> lastInLine().thenApply(passed -> value));
    }

    private synchronized CompletableFuture<?> lastInLine() {
        return line.isEmpty() ? Futures.done() : line.getLast().passed.handle((passed, withheld) -> null);
    }

    private <T> CompletableFuture<T> inTurn(String method, RawObject params, Function<RawObject, T> passOn) {
        CompletableFuture<RawObject> noted = Futures.attempt(() -> noting.note(method, params));
        CompletableFuture<Void> turn = new CompletableFuture<>();
        CompletableFuture<T> passed = turn.thenCompose(now -> noted).thenApply(said -> {
            T sent = passOn.apply(said);
            // This may be the store's writer, whose batch the next message or the response does not wait for.
            Wakeups.handOverNow();
            return sent;
        });
        Waiting waiting = new Waiting(noted, turn, passed, LEAST_WEIGHT + params.size());
        waitingBytes.addAndGet(waiting.weight);
        synchronized (this) {
            line.add(waiting);
        }
        Futures.always(noted, this::passOnWhatIsNoted);
        return passed;
    }

    /** One thread at a time does this, and for all that become ready meanwhile. */
    private void passOnWhatIsNoted() {
        for (Waiting next = claim(false); next != null; next = claim(true)) {
            next.turn.complete(null);
            waitingBytes.addAndGet(-next.weight);
        }
    }

    private synchronized @Nullable Waiting claim(boolean firstIsPassed) {
        if (firstIsPassed) {
            line.remove();
        } else if (passing) {
            return null;
        }
        passing = !line.isEmpty() && line.getFirst().noted.isDone();
        return passing ? line.getFirst() : null;
    }
}
