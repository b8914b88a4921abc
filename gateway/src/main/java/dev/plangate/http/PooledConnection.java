package dev.plangate.http;

import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.AsciiString;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A connection lent by a {@link ConnectionPool}. The borrower either sends one request or releases it; it goes back to
 * the pool by itself when the response has ended. Every method must be called on {@link #loop()}.
 */
public final class PooledConnection {
    private static final AsciiString USER_AGENT = AsciiString.cached("plangate");

    private final Channel channel;
    private final ConnectionPool pool;
    private final InetAddress address;
    private @Nullable ResponseHandler handler;
    private boolean reusable;
    private boolean informational;
    private long idleSince;
    private long pauses;

    PooledConnection(Channel channel, ConnectionPool pool, InetAddress address) {
        this.channel = channel;
        this.pool = pool;
        this.address = address;
        channel.pipeline().addLast(new Events());
    }

    public EventLoop loop() {
        return channel.eventLoop();
    }

    public boolean isOpen() {
        return channel.isActive();
    }

    /** Sends to the pool's own URL. Takes ownership of {@code headers}. */
    public void send(HttpMethod method, HttpHeaders headers, byte[] body, ResponseHandler responses) {
        send(method, pool.target(), headers, body, responses);
    }

    /** Sends to another path and query of the same origin. */
    public void send(HttpMethod method, String target, HttpHeaders headers, byte[] body, ResponseHandler responses) {
        handler = responses;
        if (!channel.isActive()) {
            fail(new IOException("the connection was closed"));
            return;
        }
        if (!headers.contains(HttpHeaderNames.HOST)) {
            headers.set(HttpHeaderNames.HOST, pool.authority());
        }
        // Firewalls commonly refuse a request that has none.
        if (!headers.contains(HttpHeaderNames.USER_AGENT)) {
            headers.set(HttpHeaderNames.USER_AGENT, USER_AGENT);
        }
        if (body.length > 0) {
            headers.setInt(HttpHeaderNames.CONTENT_LENGTH, body.length);
        }
        Channels.send(
                channel,
                new DefaultFullHttpRequest(
                        HttpVersion.HTTP_1_1,
                        method,
                        target,
                        Unpooled.wrappedBuffer(body),
                        headers,
                        EmptyHttpHeaders.INSTANCE));
    }

    public void release() {
        idleSince = System.nanoTime();
        pool.giveBack(this);
    }

    /** Gives up on a response, if it is still the one being read. Its handler is told of the failure. */
    public void abandon(ResponseHandler responses) {
        if (handler == responses) {
            fail(new IOException("the response was abandoned"));
        }
    }

    /** Stops reading the response until {@code ready}, so that a slow consumer slows the server. */
    public void pauseUntil(ResponseHandler responses, CompletableFuture<?> ready) {
        if (handler == responses && !ready.isDone()) {
            long pause = ++pauses;
            channel.config().setAutoRead(false);
            // One read brings many parts. If each could start the next read, reading would outrun the consumer.
            Futures.always(
                    ready,
                    () -> EventLoops.runOn(loop(), () -> {
                        if (pause == pauses) {
                            channel.config().setAutoRead(true);
                        }
                    }));
        }
    }

    /** The server's, or its proxy's. */
    InetAddress address() {
        return address;
    }

    long idleSince() {
        return idleSince;
    }

    void close() {
        Channels.close(channel);
    }

    private void fail(Throwable cause) {
        ResponseHandler failed = handler;
        handler = null;
        close();
        if (failed != null) {
            failed.onFailure(cause);
        }
    }

    private void read(HttpObject message, ResponseHandler responses) {
        if (message.decoderResult().isFailure()) {
            fail(new IOException("the response is not well-formed HTTP, or was cut short"));
            return;
        }
        if (message instanceof HttpResponse head) {
            informational = head.status().codeClass() == HttpStatusClass.INFORMATIONAL;
            reusable = HttpUtil.isKeepAlive(head);
            if (!informational) {
                responses.onHead(head);
            }
        }
        if (informational || !(message instanceof HttpContent content)) {
            return;
        }
        if (content.content().isReadable()) {
            responses.onContent(content.content().nioBuffer());
        }
        if (content instanceof LastHttpContent && handler == responses) {
            handler = null;
            channel.config().setAutoRead(true);
            if (reusable) {
                release();
            } else {
                close();
            }
            responses.onEnd();
        }
    }

    private final class Events extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            try {
                if (handler != null && message instanceof HttpObject part) {
                    read(part, handler);
                } else {
                    // Bytes that nobody asked for would be taken for the next borrower's response.
                    fail(new IOException("the response is not well-formed HTTP"));
                }
            } finally {
                ReferenceCountUtil.release(message);
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            fail(new IOException("the connection closed before the response ended"));
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            fail(cause);
        }
    }
}
