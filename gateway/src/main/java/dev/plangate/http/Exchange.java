package dev.plangate.http;

import dev.plangate.io.Body;
import dev.plangate.io.Futures;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One request and its answer. Every method must be called on {@link #loop()}. */
public final class Exchange {
    /** How long a host may take to send its body, or leave an answer unread, before it is cut off. */
    private static final int STALL_TICKS = 12;

    private enum Answer {
        NOT_BEGUN,
        STREAMING,
        WRITING,
        WRITTEN
    }

    private record Reading(Body body, CompletableFuture<Body> whole) {}

    private final Channel channel;
    private final HttpRequest head;
    private final Retirement retirement;
    private final Runnable whenOver;
    private final Runnable whenResumed;
    private final HttpHeaders responseHeaders =
            DefaultHttpHeadersFactory.headersFactory().newHeaders();
    private @Nullable Reading reading;
    private Answer answer = Answer.NOT_BEGUN;
    private boolean requestComplete;
    private boolean keepAlive;
    private boolean awaitsContinue;
    private boolean deferred;
    private int stalledTicks;
    private long unsentAtLastTick;
    private CompletableFuture<Void> caughtUp = CompletableFuture.completedFuture(null);
    private Runnable disconnected = () -> {};
    private Runnable ticked = () -> {};
    private BooleanSupplier streamHasLapsed = () -> false;

    Exchange(Channel channel, HttpRequest head, Retirement retirement, Runnable whenOver, Runnable whenResumed) {
        this.channel = channel;
        this.head = head;
        this.retirement = retirement;
        this.whenOver = whenOver;
        this.whenResumed = whenResumed;
        this.keepAlive = head.protocolVersion().isKeepAliveDefault() && HttpUtil.isKeepAlive(head);
        this.awaitsContinue = HttpUtil.is100ContinueExpected(head);
    }

    public EventLoop loop() {
        return channel.eventLoop();
    }

    public HttpMethod method() {
        return head.method();
    }

    /** The path and query, not decoded. */
    public String target() {
        return head.uri();
    }

    /** Not decoded, so that each route has exactly one spelling. */
    public String path() {
        int query = head.uri().indexOf('?');
        return query < 0 ? head.uri() : head.uri().substring(0, query);
    }

    public HttpHeaders headers() {
        return head.headers();
    }

    public @Nullable String header(CharSequence name) {
        return head.headers().get(name);
    }

    /** Zero when the request does not say. */
    public long announcedBodyBytes() {
        return HttpUtil.getContentLength(head, 0L);
    }

    public InetSocketAddress peer() {
        return (InetSocketAddress) channel.remoteAddress();
    }

    /** Whether another replica passed it on. */
    public boolean isRelayed() {
        return channel instanceof RelayedChannel;
    }

    /** Set these before answering. */
    public HttpHeaders responseHeaders() {
        return responseHeaders;
    }

    /**
     * Completes on the loop with the filled body, which the caller then closes. Fails, having closed it, with what
     * {@link Body#append} throws, or with {@link IOException} when the host has gone.
     */
    public CompletableFuture<Body> readBody(Body body) {
        Reading started = new Reading(body, new CompletableFuture<>());
        reading = started;
        try {
            body.expect(announcedBodyBytes());
        } catch (RuntimeException e) {
            stopReading(e);
            return started.whole;
        }
        if (awaitsContinue) {
            awaitsContinue = false;
            Channels.send(channel, new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
        }
        return started.whole;
    }

    /**
     * Leaves the body unread until {@code awaited} is over, however it ends. Then {@code serve} runs on the loop, as
     * if the head had just come, unless the host has gone. It must not throw.
     */
    public void defer(CompletableFuture<?> awaited, Runnable serve) {
        deferred = true;
        Futures.always(
                awaited,
                () -> loop().execute(() -> {
                    deferred = false;
                    if (channel.isActive()) {
                        serve.run();
                        whenResumed.run();
                    }
                }));
    }

    public void respond(HttpResponseStatus status) {
        var unused = respond(status, Unpooled.EMPTY_BUFFER);
    }

    public void respond(HttpResponseStatus status, CharSequence contentType, byte[] content) {
        var unused = deliver(status, contentType, content);
    }

    public void respondText(HttpResponseStatus status, String text) {
        respond(status, "text/plain; charset=utf-8", (text + "\n").getBytes(StandardCharsets.UTF_8));
    }

    /** Like {@code respond}, and tells whether the whole answer was written. */
    public CompletableFuture<Boolean> deliver(HttpResponseStatus status, CharSequence contentType, byte[] content) {
        responseHeaders.set(HttpHeaderNames.CONTENT_TYPE, contentType);
        return respond(status, Unpooled.wrappedBuffer(content));
    }

    public void beginStream(CharSequence contentType) {
        if (answer != Answer.NOT_BEGUN) {
            return;
        }
        answer = Answer.STREAMING;
        settleCommonHeaders();
        responseHeaders
                .set(HttpHeaderNames.CONTENT_TYPE, contentType)
                .set(HttpHeaderNames.CACHE_CONTROL, HttpHeaderValues.NO_CACHE)
                .set("x-accel-buffering", "no");
        // HTTP/1.0 has no chunks. Its connections are never kept, so closing ends the stream.
        if (head.protocolVersion().isKeepAliveDefault()) {
            responseHeaders.set(HttpHeaderNames.TRANSFER_ENCODING, HttpHeaderValues.CHUNKED);
        } else {
            responseHeaders.remove(HttpHeaderNames.TRANSFER_ENCODING);
        }
        Channels.send(channel, new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, responseHeaders));
    }

    boolean isStreaming() {
        return answer == Answer.STREAMING;
    }

    /** False while the host has not read what was already sent. */
    public boolean isWritable() {
        return channel.isWritable();
    }

    /** Completes when the host has caught up, or has gone. */
    public CompletableFuture<Void> caughtUp() {
        if (caughtUp.isDone() && channel.isActive() && !channel.isWritable()) {
            caughtUp = new CompletableFuture<>();
        }
        return caughtUp;
    }

    public boolean isOpen() {
        return channel.isActive();
    }

    public void write(byte[]... parts) {
        if (isStreaming()) {
            Channels.send(channel, new DefaultHttpContent(Unpooled.wrappedBuffer(parts)));
        }
    }

    /** Tells whether the whole stream was written. */
    public CompletableFuture<Boolean> endStream() {
        return isStreaming() ? finish(LastHttpContent.EMPTY_LAST_CONTENT) : CompletableFuture.completedFuture(false);
    }

    /** Runs if the host leaves before the answer has been written, at once if it already has. */
    public void whenDisconnected(Runnable action) {
        if (channel.isActive()) {
            disconnected = action;
        } else {
            action.run();
        }
    }

    /** Runs every ten seconds until the answer ends, to keep an idle stream alive. */
    public void everyTick(Runnable action) {
        ticked = action;
    }

    /** Asked every ten seconds while the answer is a stream. */
    public void cutStreamWhen(BooleanSupplier lapsed) {
        streamHasLapsed = lapsed;
    }

    public void abort() {
        Channels.close(channel);
    }

    /** Whether whatever else the connection brings must wait. */
    boolean takesNoContent() {
        return requestComplete || deferred;
    }

    /** Answers a request after which nothing more on this connection can be trusted. */
    void reject(HttpResponseStatus status, String why) {
        keepAlive = false;
        requestComplete = true;
        respondText(status, why);
    }

    void onContent(HttpContent content) {
        if (requestComplete) {
            return;
        }
        if (content.decoderResult().isFailure()) {
            reject(HttpResponseStatus.BAD_REQUEST, "The request's body is not well-formed HTTP/1.1.");
            stopReading(new IOException("the body is malformed"));
            abort();
            return;
        }
        if (reading != null) {
            try {
                reading.body.append(content.content().nioBuffer());
            } catch (RuntimeException e) {
                stopReading(e);
            }
        }
        if (content instanceof LastHttpContent) {
            requestComplete = true;
            stalledTicks = 0;
            Reading done = reading;
            reading = null;
            // Asked first, because an answer that is written from here on ends the exchange by itself.
            boolean answeredEarly = answer == Answer.WRITTEN;
            if (done != null) {
                done.whole.complete(done.body);
            }
            if (answeredEarly) {
                end();
            }
        }
    }

    void onWritable() {
        stalledTicks = 0;
        caughtUp.complete(null);
    }

    void onDisconnect() {
        caughtUp.complete(null);
        stopReading(new IOException("the host closed the connection"));
        if (answer != Answer.WRITTEN) {
            disconnected.run();
        }
    }

    void onTick() {
        boolean stalled = !requestComplete || answer == Answer.WRITING || !channel.isWritable();
        long unsent = unsentBytes();
        stalledTicks = stalled && unsent >= unsentAtLastTick ? stalledTicks + 1 : 0;
        unsentAtLastTick = unsent;
        if (stalledTicks > STALL_TICKS || (isStreaming() && streamHasLapsed.getAsBoolean())) {
            abort();
        } else if (!stalled) {
            ticked.run();
        }
    }

    /** Writability changes only when a whole message has gone, so it cannot tell a slow host from a stalled one. */
    private long unsentBytes() {
        ChannelOutboundBuffer unsent = channel.unsafe().outboundBuffer();
        return unsent == null ? 0 : unsent.totalPendingWriteBytes() - unsent.currentProgress();
    }

    private void stopReading(Exception cause) {
        Reading stopped = reading;
        reading = null;
        if (stopped != null) {
            stopped.body.close();
            stopped.whole.completeExceptionally(cause);
        }
    }

    private CompletableFuture<Boolean> respond(HttpResponseStatus status, ByteBuf content) {
        if (answer != Answer.NOT_BEGUN) {
            content.release();
            return CompletableFuture.completedFuture(false);
        }
        // A host that was never told to continue may or may not send its body, so the next request cannot be found.
        if (awaitsContinue) {
            keepAlive = false;
            requestComplete = true;
        }
        settleCommonHeaders();
        responseHeaders.setInt(HttpHeaderNames.CONTENT_LENGTH, content.readableBytes());
        return finish(new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, status, content, responseHeaders, EmptyHttpHeaders.INSTANCE));
    }

    private void settleCommonHeaders() {
        responseHeaders.set(HttpHeaderNames.DATE, HttpDate.now());
        keepAlive &= !retirement.hasBegun();
        if (!keepAlive) {
            responseHeaders.set(HttpHeaderNames.CONNECTION, HttpHeaderValues.CLOSE);
        }
    }

    private CompletableFuture<Boolean> finish(Object lastPart) {
        answer = Answer.WRITING;
        CompletableFuture<Boolean> delivered = new CompletableFuture<>();
        channel.writeAndFlush(lastPart).addListener(written -> {
            answer = Answer.WRITTEN;
            caughtUp.complete(null);
            delivered.complete(written.isSuccess());
            if (!written.isSuccess()) {
                abort();
            } else if (requestComplete) {
                // Otherwise the rest of the body is read first: closing on unread bytes would lose the answer.
                end();
            }
        });
        return delivered;
    }

    private void end() {
        if (keepAlive) {
            whenOver.run();
        } else {
            abort();
        }
    }
}
