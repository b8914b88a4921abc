package dev.plangate.upstream;

import dev.plangate.protocol.RawObject;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A request that awaits its answer. Whatever ends it first wins: the reply, a fault, the timeout or a cancel. */
final class PendingRequest {
    private final long id;
    private final Consumer<RawObject> progress;
    private final CompletableFuture<Reply> reply = new CompletableFuture<>();

    PendingRequest(long id, Consumer<RawObject> progress) {
        this.id = id;
        this.progress = progress;
    }

    long id() {
        return id;
    }

    /** Fails only with {@link UpstreamException}. */
    CompletableFuture<Reply> reply() {
        return reply;
    }

    void onProgress(RawObject params) {
        progress.accept(params);
    }

    boolean fail(Throwable cause) {
        return reply.completeExceptionally(UpstreamException.afterSending(cause));
    }
}
