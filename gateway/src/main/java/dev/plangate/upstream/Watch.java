package dev.plangate.upstream;

import dev.plangate.io.Backoff;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.protocol.ErrorCode;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawArray;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import io.netty.channel.EventLoop;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A host's subscription to one resource, in whichever form the server's era has. It is made again when the session or
 * the stream that carried it ends. Its state belongs to its event loop.
 */
public final class Watch implements Audience, AutoCloseable {
    private final Supplier<CompletableFuture<Line>> lines;
    private final BooleanSupplier serverStopped;
    private final EventLoop loop;
    private final String uri;
    private final Audience audience;
    private final Backoff backoff = new Backoff();
    private final CompletableFuture<Optional<Message.Failure>> established = new CompletableFuture<>();
    private @Nullable Line line;
    private boolean wasInterrupted;
    private boolean closed;

    Watch(
            Supplier<CompletableFuture<Line>> lines,
            BooleanSupplier serverStopped,
            EventLoop loop,
            String uri,
            Audience audience) {
        this.lines = lines;
        this.serverStopped = serverStopped;
        this.loop = loop;
        this.uri = uri;
        this.audience = audience;
    }

    /** Completes with the server's refusal, if it gave one. Unless it is empty, the watch has closed itself. */
    public CompletableFuture<Optional<Message.Failure>> established() {
        return established;
    }

    @Override
    public void close() {
        EventLoops.runOn(loop, () -> {
            closed = true;
            leave();
        });
    }

    @Override
    public CompletableFuture<?> tell(Message.Notification notification, boolean patient) {
        if (notification.method().equals(Mcp.RESOURCE_UPDATED)) {
            RawObject params = notification.params().withoutMeta(Mcp.SUBSCRIPTION_META::equals);
            return audience.tell(new Message.Notification(Mcp.RESOURCE_UPDATED, params), false);
        }
        if (notification.method().equals(Mcp.LISTENING)) {
            RawJson accepted = notification.params().object("notifications").raw("resourceSubscriptions");
            List<RawJson> uris = accepted == null ? null : accepted.items();
            settle(
                    uris != null && !uris.isEmpty()
                            ? null
                            : Message.Failure.of(
                                    null,
                                    ErrorCode.METHOD_NOT_FOUND,
                                    "The server does not report changes of this resource."));
        }
        return Futures.done();
    }

    @Override
    public CompletableFuture<Message.Response> ask(String method, RawObject params) {
        return CompletableFuture.failedFuture(UpstreamException.notRun("a subscription carries no requests"));
    }

    String uri() {
        return uri;
    }

    boolean covers(String updated) {
        return updated.equals(uri)
                || (updated.startsWith(uri) && (uri.endsWith("/") || "/#?".indexOf(updated.charAt(uri.length())) >= 0));
    }

    void establish() {
        if (!closed && !serverStopped.getAsBoolean()) {
            Futures.then(lines.get(), this::subscribe, this::onFailure);
        }
    }

    void onInterrupted() {
        EventLoops.runOn(loop, () -> {
            Line lost = line;
            if (lost != null) {
                line = null;
                lost.session().watches().remove(this);
                // A forgotten session deserves a second try. A server that dies of the request would get them for ever.
                if (wasInterrupted && !established.isDone()) {
                    onFailure(UpstreamException.unknown("its session ended twice before it took the subscription"));
                    return;
                }
                wasInterrupted = true;
                EventLoops.after(loop, backoff.next(), this::establish);
            }
        });
    }

    private void subscribe(Line fresh) {
        if (closed) {
            fresh.release();
            return;
        }
        line = fresh;
        fresh.session().watches().add(this);
        Outbound request;
        if (fresh.isStateless()) {
            RawObject filter = RawObject.EMPTY.with("resourceSubscriptions", new RawArray(List.of(RawJson.of(uri))));
            RawObject params = fresh.inItsEra(RawObject.EMPTY.with("notifications", filter));
            request = new Outbound(Mcp.LISTEN, params, Map.of(), this, null, null, null);
            EventLoops.after(loop, Pages.PAGE_TIMEOUT, () -> {
                if (!established.isDone()) {
                    onFailure(UpstreamException.unknown("it did not acknowledge the subscription"));
                }
            });
        } else {
            request = Outbound.own(Mcp.SUBSCRIBE, RawObject.EMPTY.with("uri", uri), Pages.PAGE_TIMEOUT);
        }
        Futures.then(
                EventLoops.resumeOn(loop, fresh.send(request).reply()),
                reply -> {
                    reply.close();
                    if (reply.response() instanceof Message.Failure refusal) {
                        settle(refusal);
                    } else if (fresh.isStateless()) {
                        onFailure(fresh, UpstreamException.unknown("it ended the subscription"));
                    } else {
                        settle(null);
                    }
                },
                failure -> onFailure(fresh, failure));
    }

    private void settle(Message.@Nullable Failure refusal) {
        backoff.reset();
        established.complete(Optional.ofNullable(refusal));
        if (refusal != null) {
            close();
        }
    }

    /** A line that has since been replaced no longer matters. */
    private void onFailure(Line used, Throwable failure) {
        if (used.equals(line)) {
            onFailure(failure);
        }
    }

    private void onFailure(Throwable failure) {
        if (established.completeExceptionally(failure)) {
            close();
        } else if (line != null) {
            onInterrupted();
        } else {
            EventLoops.after(loop, backoff.next(), this::establish);
        }
    }

    private void leave() {
        Line used = line;
        line = null;
        if (used == null) {
            return;
        }
        boolean last = used.session().watches().remove(this);
        if (used.isStateless()) {
            used.cancel("the host unsubscribed");
        } else if (last) {
            Futures.then(
                    used.session().ask(Mcp.UNSUBSCRIBE, RawObject.EMPTY.with("uri", uri)), Reply::close, refused -> {});
        }
    }
}
