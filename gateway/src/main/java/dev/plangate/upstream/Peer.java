package dev.plangate.upstream;

import dev.plangate.document.Durations;
import dev.plangate.document.SafeText;
import dev.plangate.io.Body;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.protocol.ErrorCode;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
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

    /** What a server says of its session as a whole. */
    interface Events {
        void onToolsChanged();

        void onLost(String why);
    }

    private final String server;
    private final Events events;
    private final Wire wire;
    private final AtomicLong ids = new AtomicLong();
    private final ConcurrentHashMap<Long, PendingRequest> pending = new ConcurrentHashMap<>();

    Peer(String server, Function<Wire.Listener, Wire> wires, Events events) {
        this.server = server;
        this.events = events;
        this.wire = wires.apply(this);
    }

    Wire wire() {
        return wire;
    }

    boolean isBusy() {
        return !pending.isEmpty();
    }

    /** Sends a request through a slot reserved on {@code loop}, which is where this must be called. */
    PendingRequest send(
            Wire.Slot slot,
            EventLoop loop,
            String method,
            RawObject params,
            Duration timeout,
            Consumer<RawObject> progress) {
        PendingRequest request = new PendingRequest(ids.incrementAndGet(), progress);
        RawJson id = RawJson.of(request.id());
        RawObject meta = params.object(Mcp.META);
        RawObject sent = meta.get(Mcp.PROGRESS_TOKEN) == null
                ? params
                : params.with(Mcp.META, meta.with(Mcp.PROGRESS_TOKEN, id));
        pending.put(request.id(), request);
        Future<?> timer = EventLoops.after(
                loop, timeout, () -> cancel(request, "it did not answer within " + Durations.format(timeout)));
        Futures.always(request.reply(), () -> {
            timer.cancel(false);
            pending.remove(request.id());
        });
        slot.send(new Message.Request(id, method, sent).toBytes(), request);
        return request;
    }

    /** A request of the gateway's own. An error from the server fails it. Completes on any thread. */
    CompletableFuture<Reply> ask(EventLoop loop, String method, RawObject params, Duration timeout) {
        return CompletableFuture.completedFuture(loop)
                .thenComposeAsync(wire::reserve, loop)
                .thenCompose(slot ->
                        send(slot, loop, method, params, timeout, ignored -> {}).reply())
                .thenApply(reply -> {
                    if (reply.response() instanceof Message.Failure failure) {
                        reply.close();
                        throw UpstreamException.unknown("it answered " + method + " with the error "
                                + SafeText.quote(String.valueOf(failure.error().string("message"))));
                    }
                    return reply;
                });
    }

    void cancel(PendingRequest request, String why) {
        if (request.fail(UpstreamException.unknown(why))) {
            RawObject params =
                    RawObject.EMPTY.with("requestId", RawJson.of(request.id())).with("reason", RawJson.of(why));
            postQuietly(new Message.Notification(Mcp.CANCELLED, params));
        }
    }

    void cancelAll(String why) {
        pending.values().forEach(request -> cancel(request, why));
    }

    @Override
    public void onMessages(List<Message> messages, Body body, @Nullable PendingRequest scope) {
        boolean handedOn = false;
        for (Message message : messages) {
            if (message instanceof Message.Response response) {
                PendingRequest request = find(response.id(), scope);
                handedOn |= request != null && request.reply().complete(new Reply(response, body));
            } else if (message instanceof Message.Notification notification) {
                onNotification(notification, scope);
            } else if (message instanceof Message.Request request) {
                answer(request);
            } else if (message instanceof Message.Invalid invalid) {
                onInvalid(invalid, scope);
            }
        }
        if (!handedOn) {
            body.close();
        }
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

    private @Nullable PendingRequest find(@Nullable RawJson id, @Nullable PendingRequest scope) {
        PendingRequest request = id == null ? null : pending.get(id.counter());
        return scope == null || scope == request ? request : null;
    }

    private void onNotification(Message.Notification notification, @Nullable PendingRequest scope) {
        switch (notification.method()) {
            case Mcp.TOOLS_CHANGED -> events.onToolsChanged();
            case Mcp.PROGRESS -> {
                PendingRequest request = find(notification.params().raw(Mcp.PROGRESS_TOKEN), scope);
                if (request != null) {
                    request.onProgress(notification.params());
                }
            }
            default ->
                LOG.debug("Server {}: dropped {}, which has no rule", server, SafeText.quote(notification.method()));
        }
    }

    private void answer(Message.Request request) {
        postQuietly(
                request.method().equals(Mcp.PING)
                        ? new Message.Result(request.id(), RawObject.EMPTY)
                        : Message.Failure.of(
                                request.id(),
                                ErrorCode.METHOD_NOT_FOUND,
                                "plangate has no rule for " + SafeText.quote(request.method())
                                        + ", so it was not relayed to the host."));
    }

    private void onInvalid(Message.Invalid invalid, @Nullable PendingRequest scope) {
        PendingRequest request = find(invalid.id(), scope);
        if (request != null) {
            request.fail(UpstreamException.unknown("its answer is invalid: " + invalid.problem()));
        } else {
            LOG.warn("Server {} sent an invalid message: {}", server, invalid.problem());
        }
    }

    private void postQuietly(Message message) {
        Futures.then(
                wire.post(message),
                sent -> {},
                failure -> LOG.debug("Server {}: a message was not sent: {}", server, Futures.describe(failure)));
    }
}
