package dev.plangate.upstream;

import dev.plangate.config.Transport;
import dev.plangate.document.SafeText;
import dev.plangate.http.ConnectionPool;
import dev.plangate.http.PooledConnection;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.protocol.Mcp;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.util.AsciiString;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Where a session's HTTP requests go, and what each carries: the configured headers and its token, not a host's. */
final class HttpRoute {
    static final byte[] NO_BODY = new byte[0];
    static final int MOST_REDIRECTS = 3;

    private static final AsciiString JSON = AsciiString.cached(Mcp.JSON);
    private static final AsciiString ACCEPTED = AsciiString.cached(Mcp.JSON + ", " + Mcp.EVENT_STREAM);
    private static final Duration POST_TIMEOUT = Duration.ofSeconds(20);
    private static final Duration AFTER_RECEIPT = Duration.ofMillis(500);
    private static final int MAX_POSTS = 256;

    private final Transport.Http transport;
    private final @Nullable Bearer bearer;
    private final UpstreamContext context;
    private final Wire.Listener listener;
    private final ConnectionPool pool;
    private final Semaphore posts = new Semaphore(MAX_POSTS);
    private volatile URI url;
    private volatile String target;
    private volatile @Nullable String token;
    private volatile Echoes echoes;
    private volatile boolean closed;

    HttpRoute(Transport.Http transport, @Nullable Bearer bearer, UpstreamContext context, Wire.Listener listener) {
        this.transport = transport;
        this.bearer = bearer;
        this.echoes = Echoes.of(transport.headers());
        this.context = context;
        this.listener = listener;
        this.pool = new ConnectionPool(context.connector(), transport.url(), transport.route());
        this.url = transport.url();
        this.target = ConnectionPool.targetOf(url);
    }

    /** Goes to another path from now on. Any other origin is refused, since the headers may hold credentials. */
    void moveTo(String reference, String how) {
        URI next;
        try {
            String path = url.getRawPath().isEmpty() ? "/" : url.getRawPath();
            // Against RFC 3986, the JDK drops the last segment for a reference that is only a query.
            next = url.resolve(path).resolve(new URI(reference.startsWith("?") ? path + reference : reference));
        } catch (URISyntaxException e) {
            throw UpstreamException.unknown("its " + how + " is no URL");
        }
        if (!url.getScheme().equalsIgnoreCase(next.getScheme())
                || !authorityOf(url).equals(authorityOf(next))) {
            throw UpstreamException.unknown("its " + how + " leads to another origin, "
                    + SafeText.quote(next.getScheme() + "://" + next.getHost())
                    + ", where its credentials are not sent; if that is right, configure that URL");
        }
        url = next;
        target = ConnectionPool.targetOf(next);
    }

    /**
     * Gets a token too, where one is needed, so that sending waits for nothing. A farewell makes do with the last one.
     * Call it on {@code loop}; it completes there too.
     */
    CompletableFuture<PooledConnection> borrow(EventLoop loop) {
        if (bearer == null || closed) {
            return connection(loop);
        }
        return EventLoops.resumeOn(loop, bearer.token()).thenCompose(fresh -> {
            if (!fresh.equals(token)) {
                use(fresh);
            }
            return connection(loop);
        });
    }

    private synchronized void use(String fresh) {
        echoes = echoes.with(fresh);
        token = fresh;
    }

    private CompletableFuture<PooledConnection> connection(EventLoop loop) {
        return pool.borrow(loop).whenComplete((connection, failure) -> {
            if (failure != null) {
                listener.onUnreachable(Futures.describe(failure));
            }
        });
    }

    HttpHeaders headers() {
        // Configured values were checked when read, and the others are encoded or came through Netty's own checks.
        HttpHeaders headers =
                DefaultHttpHeadersFactory.headersFactory().withValidation(false).newHeaders();
        transport.headers().forEach(headers::set);
        return headers.set(HttpHeaderNames.ACCEPT, ACCEPTED);
    }

    void send(
            PooledConnection connection,
            HttpMethod method,
            HttpHeaders headers,
            byte[] body,
            HttpResponseReader reader) {
        if (body.length > 0) {
            headers.set(HttpHeaderNames.CONTENT_TYPE, JSON);
        }
        String sent = token;
        if (bearer != null && sent != null) {
            headers.set(HttpHeaderNames.AUTHORIZATION, "Bearer " + sent);
            // Some servers answer 401 for a stream that they do not offer, which says nothing of the token.
            if (method.equals(HttpMethod.POST) || reader.carriesTheSession()) {
                reader.onRefusal(head -> {
                    int status = head.status().code();
                    List<String> challenges = head.headers().getAll(HttpHeaderNames.WWW_AUTHENTICATE);
                    return new HttpResponseReader.Refusal(
                            bearer.onRefused(sent, status, challenges), bearer.showsThatNothingRan(status, challenges));
                });
            }
        }
        reader.withhold(() -> echoes);
        reader.readFrom(connection);
        connection.send(method, target, headers, body, reader);
    }

    /** One exchange on a connection of its own, from any thread. With no timeout it lasts until it is abandoned. */
    CompletableFuture<HttpResponseReader.End> exchange(
            HttpMethod method,
            HttpHeaders headers,
            byte[] body,
            HttpResponseReader reader,
            @Nullable Duration timeout) {
        EventLoop loop = context.loops().next();
        loop.execute(() -> Futures.then(
                borrow(loop),
                connection -> {
                    send(connection, method, headers, body, reader);
                    if (timeout != null) {
                        reader.abandonAfter(timeout);
                    }
                },
                // This may be about a call that has been sent, which a missing token must not mark as not run.
                failure -> reader.onFailure(
                        UpstreamException.didNotRun(failure) ? new IOException(failure.getMessage()) : failure)));
        return reader.end();
    }

    /** Sends a message whose response only says that it arrived. */
    CompletableFuture<?> post(HttpHeaders headers, byte[] message) {
        if (!posts.tryAcquire()) {
            return CompletableFuture.failedFuture(
                    UpstreamException.notRun(MAX_POSTS + " earlier messages are still on their way"));
        }
        HttpResponseReader receipt = reader(PendingRequest.NONE);
        // Some servers answer with a stream that they never end.
        receipt.onSuccess(head -> receipt.abandonAfter(AFTER_RECEIPT));
        return exchange(HttpMethod.POST, headers, message, receipt, POST_TIMEOUT)
                .whenComplete((end, failure) -> posts.release())
                .thenAccept(HttpResponseReader.End::requireSuccess);
    }

    HttpResponseReader reader(@Nullable PendingRequest scope) {
        return new HttpResponseReader(context, listener, scope);
    }

    void close() {
        closed = true;
        pool.close();
    }

    private static String authorityOf(URI url) {
        String authority = String.valueOf(url.getRawAuthority()).toLowerCase(Locale.ROOT);
        String usualPort = "https".equalsIgnoreCase(url.getScheme()) ? ":443" : ":80";
        return authority.endsWith(usualPort)
                ? authority.substring(0, authority.length() - usualPort.length())
                : authority;
    }
}
