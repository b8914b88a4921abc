package dev.plangate.upstream;

import dev.plangate.config.Transport;
import dev.plangate.http.PooledConnection;
import dev.plangate.io.Backoff;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.protocol.HeaderValues;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.Revision;
import dev.plangate.telemetry.TraceContext;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The Streamable HTTP transport, in both eras. */
final class HttpWire implements Wire {
    private static final Duration GOODBYE_TIMEOUT = Duration.ofSeconds(1);
    /** How long a response may go on after the reply that it was opened for. */
    private static final Duration LINGER = Duration.ofSeconds(2);

    private static final Duration USUAL_RETRY = Duration.ofMillis(250);
    private static final Duration LONGEST_RETRY = Duration.ofSeconds(60);
    private static final int MOST_FAILED_RESUMPTIONS = 3;

    private final UpstreamContext context;
    private final Listener listener;
    private final HttpRoute route;
    private final Backoff listenBackoff = new Backoff();
    private final AtomicInteger redirects = new AtomicInteger();
    private volatile @Nullable String sessionId;
    private volatile @Nullable String revision;
    private volatile boolean stateless;
    private volatile boolean forgotten;
    private volatile boolean closed;
    private volatile boolean hasListened;
    private volatile @Nullable HttpResponseReader listening;

    HttpWire(Transport.Http transport, @Nullable Bearer bearer, UpstreamContext context, Listener listener) {
        this.context = context;
        this.listener = listener;
        this.route = new HttpRoute(transport, bearer, context, listener);
    }

    @Override
    public CompletableFuture<Slot> reserve(EventLoop loop) {
        return route.borrow(loop).thenApply(HttpSlot::new);
    }

    @Override
    public CompletableFuture<?> post(Message message) {
        HttpHeaders headers = headers();
        if (stateless && message instanceof Message.Notification notification) {
            headers.set(Mcp.METHOD_HEADER, HeaderValues.encode(notification.method()));
        }
        return route.post(headers, message.toBytes());
    }

    @Override
    public boolean cancelsByHangingUp() {
        return stateless;
    }

    @Override
    public boolean hasStreamForEachRequest() {
        return true;
    }

    @Override
    public boolean hasState() {
        return sessionId != null;
    }

    @Override
    public void negotiated(String chosen) {
        revision = chosen;
        stateless = chosen.equals(Revision.STATELESS.date());
    }

    @Override
    public void listen() {
        listenFrom(null, Duration.ZERO);
    }

    @Override
    public CompletableFuture<?> close() {
        closed = true;
        HttpResponseReader stream = listening;
        if (stream != null) {
            stream.abandon();
        }
        route.close();
        return sessionId == null || forgotten
                ? Futures.done()
                : route.exchange(
                        HttpMethod.DELETE,
                        headers(),
                        HttpRoute.NO_BODY,
                        route.reader(PendingRequest.NONE),
                        GOODBYE_TIMEOUT);
    }

    /** A server that has no such stream says so with a status; one that had it is asked again when it ends. */
    private void listenFrom(@Nullable String lastEventId, Duration earlierRetry) {
        HttpResponseReader reader = route.reader(PendingRequest.NONE).onSuccess(head -> hasListened = true);
        listening = reader;
        if (closed) {
            return;
        }
        long start = System.nanoTime();
        Futures.always(get(lastEventId, reader), () -> {
            HttpResponseReader.End end = reader.end().join();
            if (System.nanoTime() - start > LINGER.toNanos()) {
                listenBackoff.reset();
            }
            if (hasListened && isForgotten(end)) {
                forget();
            } else if (end.streamed() || end.status() == 0 || (hasListened && !end.isSuccess())) {
                // Only a refusal says that the place in the stream is no good.
                String from = end.status() / 100 != 4 && end.lastEventId() == null ? lastEventId : end.lastEventId();
                Duration retry = retryAfter(end, earlierRetry);
                EventLoops.after(
                        context.loops().next(),
                        Collections.max(List.of(retry, listenBackoff.next())),
                        () -> listenFrom(from, retry));
            }
        });
    }

    private CompletableFuture<HttpResponseReader.End> get(@Nullable String lastEventId, HttpResponseReader reader) {
        HttpHeaders headers = headers();
        if (lastEventId != null) {
            headers.set(Mcp.LAST_EVENT_HEADER, lastEventId);
        }
        return route.exchange(HttpMethod.GET, headers, HttpRoute.NO_BODY, reader, null);
    }

    /** Reads until the request has its reply, and then lets the response end. */
    private HttpResponseReader readerFor(PendingRequest request) {
        HttpResponseReader reader = route.reader(request);
        // With a stateless server, hanging up is the cancellation.
        Futures.then(
                request.reply(),
                reply -> reader.abandonAfter(LINGER),
                failure -> reader.abandonAfter(stateless ? Duration.ZERO : LINGER));
        return reader;
    }

    private void post(PooledConnection connection, byte[] message, PendingRequest request) {
        HttpResponseReader reader = readerFor(request);
        if (revision == null) {
            reader.onSuccess(head -> sessionId = head.headers().get(Mcp.SESSION_HEADER));
        }
        Futures.then(
                reader.end(),
                end -> {
                    if (!request.reply().isDone()) {
                        onUnanswered(end, connection.loop(), message, request);
                    }
                },
                request::fail);
        route.send(connection, HttpMethod.POST, headersOf(request.outbound()), message, reader);
    }

    private void onUnanswered(HttpResponseReader.End end, EventLoop loop, byte[] message, PendingRequest request) {
        if (isForgotten(end)) {
            forget();
            // Many servers say 400 in place of 404. That does not prove that nothing ran, so nothing is resent.
            request.fail(
                    end.status() == 404
                            ? UpstreamException.notRun("it no longer knows the gateway's session (HTTP 404)")
                            : UpstreamException.unknown("it no longer knows the gateway's session (HTTP 400)"));
        } else if (end.status() / 100 == 3 && end.location() != null) {
            follow(end, loop, message, request);
        } else if (end.refusal() != null) {
            request.fail(end.problemOfRequest());
        } else {
            resume(end, null, USUAL_RETRY, 0, request);
        }
    }

    /** Only a handshake follows a redirect. A call may have run, so it fails, and the next session finds the new path. */
    private void follow(HttpResponseReader.End end, EventLoop loop, byte[] message, PendingRequest request) {
        String method = request.outbound().method();
        boolean isHandshake = method.equals(Mcp.INITIALIZE) || method.equals(Mcp.DISCOVER);
        if (!isHandshake || redirects.incrementAndGet() > HttpRoute.MOST_REDIRECTS) {
            listener.onLost("it answered with a redirect");
            request.fail(end.problem());
            return;
        }
        loop.execute(() -> Futures.then(
                Futures.attempt(() -> {
                    route.moveTo(Objects.requireNonNull(end.location()), "redirect");
                    return route.borrow(loop);
                }),
                connection -> post(connection, message, request),
                request::fail));
    }

    /** A server may end a stream early, and give the rest to a GET that names the last event. Nothing is resent. */
    private void resume(
            HttpResponseReader.End end,
            @Nullable String resumedFrom,
            Duration earlierRetry,
            int failures,
            PendingRequest request) {
        String from = end.lastEventId() != null ? end.lastEventId() : resumedFrom;
        boolean interrupted = (end.streamed() || end.status() == 0)
                && (end.failure() == null || end.failure() instanceof IOException);
        if (stateless || from == null || !interrupted || failures >= MOST_FAILED_RESUMPTIONS) {
            request.fail(end.problem());
            return;
        }
        Duration retry = retryAfter(end, earlierRetry);
        EventLoops.after(context.loops().next(), retry, () -> {
            if (!request.reply().isDone()) {
                Futures.then(
                        get(from, readerFor(request)),
                        next -> {
                            if (!request.reply().isDone()) {
                                resume(next, from, retry, next.streamed() ? 0 : failures + 1, request);
                            }
                        },
                        request::fail);
            }
        });
    }

    /** A stream's {@code retry} holds until it gives another. */
    private static Duration retryAfter(HttpResponseReader.End end, Duration earlier) {
        return Collections.min(List.of(Objects.requireNonNullElse(end.retry(), earlier), LONGEST_RETRY));
    }

    private boolean isForgotten(HttpResponseReader.End end) {
        return sessionId != null
                && (end.status() == 404
                        || (end.status() == 400 && HttpResponseReader.mentionsSession(end.errorText())));
    }

    private void forget() {
        forgotten = true;
        listener.onLost("the server no longer knows it");
    }

    private HttpHeaders headersOf(Outbound request) {
        HttpHeaders headers = headers();
        request.headers().forEach((name, value) -> {
            if (TraceContext.isHeader(name) ? !headers.contains(name) : stateless) {
                headers.set(name, value);
            }
        });
        if (stateless) {
            headers.set(Mcp.METHOD_HEADER, HeaderValues.encode(request.method()));
            String member = HeaderValues.namedBy(request.method());
            String name = member == null ? null : request.params().string(member);
            if (name != null) {
                headers.set(Mcp.NAME_HEADER, HeaderValues.encode(name));
            }
        }
        return headers;
    }

    private HttpHeaders headers() {
        HttpHeaders headers = route.headers();
        if (sessionId != null) {
            headers.set(Mcp.SESSION_HEADER, sessionId);
        }
        if (revision != null) {
            headers.set(Mcp.REVISION_HEADER, revision);
        }
        return headers;
    }

    private final class HttpSlot implements Slot {
        private final PooledConnection connection;

        HttpSlot(PooledConnection connection) {
            this.connection = connection;
        }

        @Override
        public void send(byte[] request, PendingRequest pending) {
            if (closed || !connection.isOpen()) {
                connection.release();
                pending.fail(UpstreamException.notRun("the connection closed before the call was sent"));
            } else {
                post(connection, request, pending);
            }
        }

        @Override
        public void release() {
            connection.release();
        }
    }
}
