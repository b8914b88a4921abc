package dev.plangate.upstream;

import dev.plangate.io.Body;
import dev.plangate.io.OverloadedException;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawObject;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** A request that awaits its answer. Whatever ends it first wins: the reply, a fault, the timeout or a cancel. */
final class PendingRequest {
    /** The scope of a stream that was opened for no request. No reply can come that way. */
    static final PendingRequest NONE = new PendingRequest(-1, Outbound.own("", RawObject.EMPTY, Duration.ZERO));

    private final long id;
    private final Outbound outbound;
    private final CompletableFuture<Reply> reply = new CompletableFuture<>();
    private final AtomicInteger openQuestions = new AtomicInteger();

    PendingRequest(long id, Outbound outbound) {
        this.id = id;
        this.outbound = outbound;
    }

    long id() {
        return id;
    }

    boolean isReal() {
        return id >= 0;
    }

    Outbound outbound() {
        return outbound;
    }

    /** Fails only with {@link UpstreamException}. */
    CompletableFuture<Reply> reply() {
        return reply;
    }

    /** The server's requests that were put down to this one, and are not yet answered. */
    AtomicInteger openQuestions() {
        return openQuestions;
    }

    /** Puts what the server sent about it in its agent's share. Throws {@link OverloadedException}. */
    void charge(Body body) {
        String agent = outbound.agent();
        if (agent != null) {
            body.countFor(agent);
        }
    }

    /** False when the request had ended, or ends for want of room. The body then stays the caller's. */
    boolean answer(Message.Response response, Body body) {
        try {
            charge(body);
        } catch (OverloadedException full) {
            fail(full);
            return false;
        }
        return reply.complete(new Reply(response, body));
    }

    boolean fail(Throwable cause) {
        return isReal() && reply.completeExceptionally(UpstreamException.afterSending(cause));
    }
}
