package dev.plangate.http;

import dev.plangate.io.OverloadedException;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.handler.codec.http.TooLongHttpLineException;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One accepted connection, served one {@link Exchange} at a time. It keeps reading while an answer is awaited, so that
 * a host that leaves is noticed; if a pipelined request arrives instead, reading stops until its turn.
 *
 * <p>One slow tick for each connection stands in for a timer for each request.
 */
final class HostConnection extends ChannelInboundHandlerAdapter {
    static final int TICK_SECONDS = 10;

    /** Longer than common load balancers and clients keep an idle connection, so that they close first. */
    private static final int IDLE_TICKS = 13;

    private static final Pattern WHOLE_URL = Pattern.compile("(?i)https?://([!-~&&[^/?#@]]++)(?:/|(?=\\?)|$)(.*)");

    private static final Logger LOG = LoggerFactory.getLogger(HostConnection.class);

    private final HttpService service;
    private final int headerBytes;
    private final Retirement retirement;
    private final ArrayDeque<HttpObject> pipelined = new ArrayDeque<>(2);
    private @Nullable Exchange current;
    private @Nullable Future<?> ticker;
    private int idleTicks;
    private boolean draining;

    HostConnection(HttpService service, int headerBytes, Retirement retirement) {
        this.service = service;
        this.headerBytes = headerBytes;
        this.retirement = retirement;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        ticker = context.executor()
                .scheduleWithFixedDelay(() -> tick(context), TICK_SECONDS, TICK_SECONDS, TimeUnit.SECONDS);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (!pipelined.isEmpty() || awaitsAnswer()) {
            pipelined.add((HttpObject) message);
            context.channel().config().setAutoRead(false);
        } else {
            accept(context, (HttpObject) message);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        if (ticker != null) {
            ticker.cancel(false);
        }
        pipelined.forEach(ReferenceCountUtil::release);
        pipelined.clear();
        if (current != null) {
            current.onDisconnect();
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (current != null && context.channel().isWritable()) {
            current.onWritable();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (!(cause instanceof IOException)) {
            LOG.warn("Closing a connection after an unexpected error", cause);
        }
        Channels.close(context.channel());
    }

    /** On the connection's loop. */
    boolean isIdle() {
        return current == null;
    }

    private boolean awaitsAnswer() {
        return current != null && current.takesNoContent();
    }

    private void accept(ChannelHandlerContext context, HttpObject message) {
        try {
            if (message instanceof HttpRequest head) {
                begin(context, head);
            }
            if (message instanceof HttpContent content && current != null) {
                current.onContent(content);
            }
        } finally {
            ReferenceCountUtil.release(message);
        }
    }

    private void begin(ChannelHandlerContext context, HttpRequest head) {
        idleTicks = 0;
        retirement.onRequest();
        Exchange exchange =
                new Exchange(context.channel(), head, retirement, () -> next(context), () -> drain(context));
        current = exchange;
        Throwable malformed = head.decoderResult().cause();
        if (malformed instanceof TooLongHttpHeaderException) {
            exchange.reject(
                    HttpResponseStatus.REQUEST_HEADER_FIELDS_TOO_LARGE,
                    "The headers are larger than limits.header_bytes (" + headerBytes + ").");
        } else if (malformed instanceof TooLongHttpLineException) {
            exchange.reject(HttpResponseStatus.REQUEST_URI_TOO_LONG, "The request line is too long.");
        } else if (malformed instanceof OverloadedException) {
            exchange.responseHeaders().setInt(HttpHeaderNames.RETRY_AFTER, 1);
            exchange.reject(
                    HttpResponseStatus.SERVICE_UNAVAILABLE, "The gateway is busy: " + malformed.getMessage() + ".");
        } else if (malformed != null || hasAmbiguousFraming(head) || hasTwoHosts(head)) {
            exchange.reject(HttpResponseStatus.BAD_REQUEST, "The request is not well-formed HTTP/1.1.");
        } else {
            takeHostFromTarget(head);
            service.serve(exchange);
        }
    }

    private static boolean hasTwoHosts(HttpRequest head) {
        return head.headers().getAll(HttpHeaderNames.HOST).size() > 1;
    }

    /** A target may be a whole URL, whose host then counts in place of the header. */
    private static void takeHostFromTarget(HttpRequest head) {
        Matcher url = head.uri().startsWith("/") ? null : WHOLE_URL.matcher(head.uri());
        if (url != null && url.matches()) {
            head.headers().set(HttpHeaderNames.HOST, url.group(1));
            head.setUri("/" + url.group(2));
        }
    }

    private static boolean hasAmbiguousFraming(HttpRequest head) {
        if (!head.headers().contains(HttpHeaderNames.TRANSFER_ENCODING)) {
            return false;
        }
        List<String> codings = head.headers().getAll(HttpHeaderNames.TRANSFER_ENCODING);
        return codings.size() > 1
                || !codings.get(0).equalsIgnoreCase("chunked")
                || head.headers().contains(HttpHeaderNames.CONTENT_LENGTH);
    }

    private void next(ChannelHandlerContext context) {
        current = null;
        drain(context);
    }

    private void drain(ChannelHandlerContext context) {
        if (draining || pipelined.isEmpty()) {
            return;
        }
        // Answers given at once come back here; the flag turns that recursion into this loop.
        draining = true;
        try {
            while (!pipelined.isEmpty() && !awaitsAnswer()) {
                accept(context, pipelined.remove());
            }
        } catch (RuntimeException e) {
            exceptionCaught(context, e);
        } finally {
            draining = false;
        }
        context.channel().config().setAutoRead(pipelined.isEmpty());
    }

    private void tick(ChannelHandlerContext context) {
        if (current != null) {
            current.onTick();
        } else if (++idleTicks >= IDLE_TICKS) {
            Channels.close(context.channel());
        }
    }
}
