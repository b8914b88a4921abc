package dev.plangate.gate;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plangate.approval.WaitResult;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawObject;
import dev.plangate.protocol.Revision;
import dev.plangate.upstream.Audience;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Asks a host to show its user the console's page for what waits, by URL elicitation. The link needs a login, and what
 * the host replies is never read: only an answer in the console counts. A session is invited to each item once.
 */
final class Invitations {

    private static final Duration LOOK_EVERY = Duration.ofSeconds(2);

    private final Cache<List<String>, Boolean> sent =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();
    private final String message;

    /** @param what such as "A tool call" */
    Invitations(String what) {
        this.message = what + " waits for a person. Sign in to the plangate console to approve or deny it.";
    }

    /** @param isWaiting whether the item with an id still waits */
    Invitation to(Passage passage, Function<String, CompletableFuture<Boolean>> isWaiting) {
        return new Invitation(passage, isWaiting);
    }

    /** Takes the reply to an invitation out of a request, since no server asked for it. */
    static RawObject withoutReply(RawObject params) {
        RawObject replies = params.object(Mcp.INPUT_RESPONSES);
        if (!replies.has(LinkRequest.KEY)) {
            return params;
        }
        RawObject others = replies.without(LinkRequest.KEY::equals);
        return others.isEmpty()
                ? params.without(Mcp.INPUT_RESPONSES::equals)
                : params.with(Mcp.INPUT_RESPONSES, others);
    }

    static boolean suits(Passage passage) {
        Sender sender = passage.sender();
        HostRequest request = passage.request();
        if (!passage.rules().configuration().approvals().elicitation()
                || !sender.capabilities().opensLinks()
                || request.isAbandoned()) {
            return false;
        }
        // Ending a later round early would lose the server's state, and a second invitation would never end.
        return sender.isStateless()
                ? passage.round() == null && !request.params().has(Mcp.INPUT_RESPONSES) && !Tasks.isRequested(request)
                : sender.revision() == Revision.V2025_11_25;
    }

    /** One hold's invitation. It belongs to the request's loop. */
    final class Invitation {
        private final Passage passage;
        private final Function<String, CompletableFuture<Boolean>> isWaiting;
        private @Nullable String item;
        private @Nullable CompletableFuture<Message.Response> reply;

        private Invitation(Passage passage, Function<String, CompletableFuture<Boolean>> isWaiting) {
            this.passage = passage;
            this.isWaiting = isWaiting;
        }

        /**
         * True when the request must end now with {@link HostRequest#invitation}: a stateless host can be asked in no other
         * way. It then calls again, and is held as usual.
         */
        boolean send(String id) {
            if (!suits(passage) || sent.asMap().putIfAbsent(key(id), true) != null) {
                return false;
            }
            LinkRequest link = new LinkRequest(message, People.link(passage, id));
            if (passage.sender().isStateless()) {
                passage.request().invite(link.asResult());
                return true;
            }
            item = id;
            reply = link.ask(passage.request().host(), id);
            return false;
        }

        /** A call's hold is over, and may have been too short to send anything. Null if it was given up. */
        void holdEnded(@Nullable WaitResult result) {
            if (result instanceof WaitResult.Pending pending) {
                send(pending.approvalId());
            }
            holdEnded(result != null
                    && !(result instanceof WaitResult.Pending || result instanceof WaitResult.JudgeAgain));
        }

        /** The hold is over. The host hears when the item is settled: now, or later between its calls. */
        void holdEnded(boolean settled) {
            Audience later = passage.sender().betweenCalls();
            if (item != null && settled) {
                complete(passage.request().host(), item);
            } else if (item != null && later != null) {
                watch(later, item, passage.request().loop(), key(item));
            }
        }

        /** Asks the store, where an answer shows whichever gateway took it. */
        private void watch(Audience host, String id, EventLoop loop, List<String> key) {
            EventLoops.after(
                    loop,
                    LOOK_EVERY,
                    () -> Futures.then(
                            Futures.attempt(() -> isWaiting.apply(id)),
                            waiting -> {
                                if (!waiting) {
                                    complete(host, id);
                                } else if (sent.getIfPresent(key) != null) {
                                    watch(host, id, loop, key);
                                }
                            },
                            failure -> sent.invalidate(key)));
        }

        private void complete(Audience host, String id) {
            if (reply != null) {
                reply.cancel(false);
            }
            LinkRequest.complete(host, id);
        }

        private List<String> key(String id) {
            return List.of(passage.sender().session(), id);
        }
    }
}
