package dev.plangate.upstream;

import dev.plangate.document.Durations;
import dev.plangate.document.SafeText;
import dev.plangate.io.Body;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * JSON-RPC with one server over a {@link Wire}. Requests go out under the gateway's own ids, which also serve as
 * progress tokens, so hosts that share a server cannot collide. Safe for any thread.
 */
final class Peer implements Wire.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Peer.class);
    /** How long a cancelled request that gets no response is taken to run on. */
    private static final Duration WINDING_DOWN = Duration.ofSeconds(30);

    /** All that a server sends besides responses. {@code cause} is the request that it concerns, where that is known. */
    interface Events {
        /** Completes, and never fails, when the next message may be read. */
        CompletableFuture<?> onNotification(Message.Notification notification, @Nullable PendingRequest cause);

        /** Completes when the request has been answered or withdrawn. */
        CompletableFuture<?> onRequest(Message.Request request, @Nullable PendingRequest cause);

        void onLost(String why);

        void onUnreachable(String why);
    }

    private final String server;
    private final Events events;
    private final Wire wire;
    private final AtomicLong ids = new AtomicLong();
    private final ConcurrentHashMap<Long, PendingRequest> pending = new ConcurrentHashMap<>();
    private final ConcurrentHashMap<Long, String> hostsOfCancelled = new ConcurrentHashMap<>(0);
    private final ConcurrentHashMap<Long, Consumer<RawObject>> progressOfTasks = new ConcurrentHashMap<>(0);

    Peer(String server, Function<Wire.Listener, Wire> wires, Events events) {
        this.server = server;
        this.events = events;
        this.wire = wires.apply(this);
    }

    Wire wire() {
        return wire;
    }

    Collection<PendingRequest> pending() {
        return pending.values();
    }

    /** The hosts whose cancelled requests the server may still be working on. */
    Collection<String> hostsOfCancelled() {
        return hostsOfCancelled.values();
    }

    /** Sends a request through a slot reserved on {@code loop}, which is where this must be called. */
    PendingRequest send(Wire.Slot slot, EventLoop loop, Outbound outbound) {
        PendingRequest request = new PendingRequest(ids.incrementAndGet(), outbound);
        RawJson id = RawJson.of(request.id());
        RawObject params = outbound.params();
        RawObject sent =
                params.object(Mcp.META).has(Mcp.PROGRESS_TOKEN) ? params.withMeta(Mcp.PROGRESS_TOKEN, id) : params;
        pending.put(request.id(), request);
        Duration timeout = outbound.timeout();
        Future<?> timer = timeout == null
                ? null
                : EventLoops.after(
                        loop, timeout, () -> cancel(request, "it did not answer within " + Durations.format(timeout)));
        Futures.always(request.reply(), () -> {
            if (timer != null) {
                timer.cancel(false);
            }
            pending.remove(request.id());
        });
        slot.send(new Message.Request(id, outbound.method(), sent).toBytes(), request);
        return request;
    }

    /** Reserves a slot and sends, from any thread. Completes on {@code loop}. */
    CompletableFuture<PendingRequest> start(EventLoop loop, Outbound outbound) {
        return CompletableFuture.completedFuture(loop)
                .thenComposeAsync(wire::reserve, loop)
                .thenApply(slot -> send(slot, loop, outbound));
    }

    /**
     * A request of the gateway's own. An error from the server fails it as a rejection. It has no effects, so it is sent
     * once more if its token is refused. Completes on any thread.
     */
    CompletableFuture<Reply> ask(EventLoop loop, Outbound outbound) {
        return askOnce(loop, outbound)
                .exceptionallyCompose(
                        failure -> UpstreamException.tokenFault(failure) == UpstreamException.TokenFault.REFUSED
                                ? askOnce(loop, outbound)
                                : CompletableFuture.failedFuture(failure));
    }

    private CompletableFuture<Reply> askOnce(EventLoop loop, Outbound outbound) {
        return start(loop, outbound).thenCompose(PendingRequest::reply).thenApply(reply -> {
            if (reply.response() instanceof Message.Failure failure) {
                reply.close();
                throw UpstreamException.rejected(
                        "it answered " + outbound.method() + " with the error " + SafeText.quote(failure.message()));
            }
            return reply;
        });
    }

    void cancel(PendingRequest request, String why) {
        long id = request.id();
        String host = request.outbound().hostSession();
        if (host != null && !request.reply().isDone() && !wire.cancelsByHangingUp()) {
            hostsOfCancelled.put(id, host);
            CompletableFuture.delayedExecutor(WINDING_DOWN.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(() -> hostsOfCancelled.remove(id));
        }
        if (request.fail(UpstreamException.unknown(why))
                && !wire.cancelsByHangingUp()
                && !request.outbound().method().equals(Mcp.INITIALIZE)) {
            post(new Message.Notification(
                    Mcp.CANCELLED,
                    RawObject.EMPTY.with("requestId", RawJson.of(id)).with("reason", why)));
        }
    }

    /** A request that became a task keeps its progress token. Gives what ends this. */
    Runnable followProgress(long requestId, Consumer<RawObject> listener) {
        progressOfTasks.put(requestId, listener);
        return () -> progressOfTasks.remove(requestId);
    }

    void cancelAll(String why) {
        pending.values().forEach(request -> cancel(request, why));
    }

    /** For a message whose loss nobody can be told of. */
    void post(Message message) {
        Futures.then(
                wire.post(message),
                sent -> {},
                failure -> LOG.debug("Server {}: a message was not sent: {}", server, Futures.describe(failure)));
    }

    @Override
    public CompletableFuture<?> onMessages(List<Message> messages, Body body, @Nullable PendingRequest scope) {
        PendingRequest cause = scope != null && scope.isReal() ? scope : null;
        CompletableFuture<?> ready = Futures.done();
        List<CompletableFuture<?>> inUse = new ArrayList<>(0);
        boolean handedOn = false;
        for (Message message : messages) {
            if (message instanceof Message.Response response) {
                PendingRequest request = find(response.id(), scope);
                if (request == null && response.id() != null) {
                    hostsOfCancelled.remove(response.id().counter());
                }
                handedOn |= request != null && request.answer(response, body);
            } else if (message instanceof Message.Notification notification) {
                ready = onNotification(notification, cause);
                inUse.add(ready);
            } else if (message instanceof Message.Request request) {
                inUse.add(events.onRequest(request, cause));
            } else if (message instanceof Message.Invalid invalid) {
                onInvalid(invalid, scope);
            }
        }
        if (!handedOn) {
            Futures.always(Futures.whenAll(inUse.stream()), body::close);
        }
        return ready;
    }

    @Override
    public void onUnreadable(long id, UpstreamException cause) {
        PendingRequest request = pending.get(id);
        if (request != null) {
            request.fail(cause);
        }
    }

    @Override
    public void onLost(String why) {
        events.onLost(why);
    }

    @Override
    public void onUnreachable(String why) {
        events.onUnreachable(why);
    }

    private @Nullable PendingRequest find(@Nullable RawJson id, @Nullable PendingRequest scope) {
        PendingRequest request = id == null ? null : pending.get(id.counter());
        return scope == null || scope == request ? request : null;
    }

    /** Progress, and what comes on a subscription, name their request themselves. */
    private CompletableFuture<?> onNotification(Message.Notification notification, @Nullable PendingRequest cause) {
        RawObject params = notification.params();
        if (notification.method().equals(Mcp.CANCELLED)) {
            endSubscription(find(params.raw("requestId"), cause));
        }
        boolean isProgress = notification.method().equals(Mcp.PROGRESS);
        RawJson named = isProgress
                ? params.raw(Mcp.PROGRESS_TOKEN)
                : params.object(Mcp.META).raw(Mcp.SUBSCRIPTION_META);
        if (named == null && !isProgress) {
            return events.onNotification(notification, cause);
        }
        Consumer<RawObject> ofTask = isProgress && named != null ? progressOfTasks.get(named.counter()) : null;
        if (ofTask != null) {
            ofTask.accept(params);
        }
        PendingRequest request = find(named, cause);
        return request == null ? Futures.done() : events.onNotification(notification, request);
    }

    /** On stdio a server has no stream to close, so it ends a subscription by cancelling it. */
    private static void endSubscription(@Nullable PendingRequest request) {
        if (request != null && request.outbound().method().equals(Mcp.LISTEN)) {
            request.fail(UpstreamException.unknown("it ended the subscription"));
        }
    }

    private void onInvalid(Message.Invalid invalid, @Nullable PendingRequest scope) {
        PendingRequest request = invalid.meantAsResponse() ? find(invalid.id(), scope) : null;
        if (request != null) {
            request.fail(UpstreamException.unknown("its answer is invalid: " + invalid.problem()));
        } else {
            LOG.warn("Server {} sent an invalid message: {}", server, invalid.problem());
        }
    }
}
