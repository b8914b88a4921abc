package dev.plangate.upstream;

import dev.plangate.io.Futures;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawObject;
import java.util.concurrent.CompletableFuture;

/** The way to a host for what a server sends besides a response. Called from any thread. */
public interface Audience {
    /** Hears nothing, and turns every question down with this clause. */
    static Audience nobody(String why) {
        return new Audience() {
            @Override
            public CompletableFuture<?> tell(Message.Notification notification, boolean patient) {
                return Futures.done();
            }

            @Override
            public CompletableFuture<Message.Response> ask(String method, RawObject params) {
                return CompletableFuture.failedFuture(new IllegalStateException(why));
            }
        };
    }

    /**
     * Completes, and never fails, when the next one may be sent.
     *
     * @param patient whether to wait for a host that has fallen behind; otherwise such a host misses it
     */
    CompletableFuture<?> tell(Message.Notification notification, boolean patient);

    /** The host's response, under any id. Cancelling the future withdraws the request. */
    CompletableFuture<Message.Response> ask(String method, RawObject params);
}
