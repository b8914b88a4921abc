package dev.plangate.upstream;

import dev.plangate.config.Transport;
import dev.plangate.http.ConnectionPool;
import dev.plangate.http.PooledConnection;
import dev.plangate.io.Backoff;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.util.AsciiString;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** The Streamable HTTP transport. Only configured headers reach the server; none of a host's ever do. */
final class HttpWire implements Wire {
    private static final Duration POST_TIMEOUT = Duration.ofSeconds(20);
    private static final Duration GOODBYE_TIMEOUT = Duration.ofSeconds(1);
    /** How long a response may go on after the reply that it was opened for. */
    private static final Duration LINGER = Duration.ofSeconds(2);

    private static final int MAX_POSTS = 256;
    private static final byte[] NO_BODY = new byte[0];
    private static final AsciiString JSON = AsciiString.cached(Mcp.JSON);
    private static final AsciiString ACCEPTED = AsciiString.cached(Mcp.JSON + ", " + Mcp.EVENT_STREAM);

    private final UpstreamContext context;
    private final Listener listener;
    private final Map<String, String> configuredHeaders;
    private final ConnectionPool pool;
    private final Semaphore posts = new Semaphore(MAX_POSTS);
    private final Backoff listenBackoff = new Backoff();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private volatile @Nullable String sessionId;
    private volatile @Nullable String revision;
    private volatile boolean forgotten;
    private volatile @Nullable Runnable stopListening;

    HttpWire(Transport.Http transport, UpstreamContext context, Listener listener) {
        this.context = context;
        this.listener = listener;
        this.configuredHeaders = transport.headers();
        this.pool = new ConnectionPool(context.connector(), transport.url(), transport.route());
    }

    @Override
    public CompletableFuture<Slot> reserve(EventLoop loop) {
        return pool.borrow(loop).thenApply(HttpSlot::new);
    }

    @Override
    public CompletableFuture<?> post(Message message) {
        if (!posts.tryAcquire()) {
            return CompletableFuture.failedFuture(
                    UpstreamException.notRun(MAX_POSTS + " earlier messages are still on their way"));
        }
        return exchange(HttpMethod.POST, message.toBytes(), POST_TIMEOUT)
                .whenComplete((done, failure) -> posts.release());
    }

    @Override
    public void negotiated(String chosen) {
        revision = chosen;
    }

    @Override
    public void listen() {
        if (closed.isDone()) {
            return;
        }
        EventLoop loop = context.loops().next();
        HttpResponseReader reader = new HttpResponseReader(this, context, listener, null);
        loop.execute(() -> Futures.then(
                pool.borrow(loop),
                connection -> {
                    connection.send(HttpMethod.GET, headers(false), NO_BODY, reader);
                    stopListening = () -> EventLoops.runOn(loop, () -> connection.abandon(reader));
                    if (closed.isDone()) {
                        connection.abandon(reader);
                    }
                },
                reader::onFailure));
        // A server that has no such stream says so with a status; one that had it is asked again when it ends.
        Futures.always(reader.done(), () -> {
            if (!reader.wasRefused() && !closed.isDone()) {
                EventLoops.after(loop, listenBackoff.next(), this::listen);
            }
        });
    }

    @Override
    public CompletableFuture<?> close() {
        closed.complete(null);
        Runnable stop = stopListening;
        if (stop != null) {
            stop.run();
        }
        pool.close();
        return sessionId == null || forgotten
                ? closed
                : exchange(HttpMethod.DELETE, NO_BODY, GOODBYE_TIMEOUT).exceptionally(failure -> null);
    }

    boolean hasSession() {
        return sessionId != null;
    }

    /** Only the response to {@code initialize} can name the session. */
    void onSessionNamed(String id) {
        if (revision == null) {
            sessionId = id;
        }
    }

    void onSessionForgotten() {
        forgotten = true;
        listener.onLost("the server no longer knows it");
    }

    private CompletableFuture<Void> exchange(HttpMethod method, byte[] body, Duration timeout) {
        EventLoop loop = context.loops().next();
        HttpResponseReader reader = new HttpResponseReader(this, context, listener, null);
        loop.execute(() -> Futures.then(
                pool.borrow(loop),
                connection -> {
                    Future<?> timer = EventLoops.after(loop, timeout, () -> connection.abandon(reader));
                    Futures.always(reader.done(), () -> timer.cancel(false));
                    connection.send(method, headers(body.length > 0), body, reader);
                },
                reader::onFailure));
        return reader.done();
    }

    private HttpHeaders headers(boolean hasBody) {
        // Configured values were checked when read, and the session id came through Netty's own checks.
        HttpHeaders headers =
                DefaultHttpHeadersFactory.headersFactory().withValidation(false).newHeaders();
        configuredHeaders.forEach(headers::set);
        headers.set(HttpHeaderNames.ACCEPT, ACCEPTED);
        if (hasBody) {
            headers.set(HttpHeaderNames.CONTENT_TYPE, JSON);
        }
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
            if (closed.isDone() || !connection.isOpen()) {
                connection.release();
                pending.fail(UpstreamException.notRun("the connection closed before the call was sent"));
                return;
            }
            HttpResponseReader reader = new HttpResponseReader(HttpWire.this, context, listener, pending);
            connection.send(HttpMethod.POST, headers(true), request, reader);
            Futures.always(pending.reply(), () -> {
                if (!reader.hasEnded()) {
                    Future<?> timer = EventLoops.after(connection.loop(), LINGER, () -> connection.abandon(reader));
                    Futures.always(reader.done(), () -> timer.cancel(false));
                }
            });
        }

        @Override
        public void release() {
            connection.release();
        }
    }
}
