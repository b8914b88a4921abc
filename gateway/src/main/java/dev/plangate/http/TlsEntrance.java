package dev.plangate.http;

import dev.plangate.document.SafeText;
import dev.plangate.io.Futures;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The TLS end of one listener's connections. Anyone can fail a handshake, so the log gets one line now and then. */
final class TlsEntrance {
    private static final Logger LOG = LoggerFactory.getLogger(TlsEntrance.class);
    private static final long QUIET_NANOS = Duration.ofSeconds(10).toNanos();
    private static final byte HANDSHAKE_RECORD = 22;
    private static final String ADVICE = "This port speaks TLS; use https://.\n";
    private static final byte[] PLAIN_ANSWER = ("HTTP/1.1 400 Bad Request\r\nconnection: close\r\n"
                    + "content-type: text/plain\r\ncontent-length: " + ADVICE.length() + "\r\n\r\n" + ADVICE)
            .getBytes(StandardCharsets.US_ASCII);

    private final TlsContext tls;
    private final AtomicLong lastLogged = new AtomicLong(System.nanoTime() - QUIET_NANOS);

    TlsEntrance(TlsContext tls) {
        this.tls = tls;
    }

    /** Call it before any other handler is added. */
    void guard(Channel channel) {
        channel.pipeline().addLast(new FirstByte(), new Failures());
    }

    private void log(Channel channel, String why) {
        long last = lastLogged.get();
        long now = System.nanoTime();
        if (now - last >= QUIET_NANOS && lastLogged.compareAndSet(last, now)) {
            LOG.info("TLS: refused {} on {}: {}", channel.remoteAddress(), channel.localAddress(), why);
        }
    }

    /** Tells TLS from plain HTTP, whose sender gets an answer that it can read. */
    private final class FirstByte extends ChannelInboundHandlerAdapter {
        private boolean refused;

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            ByteBuf bytes = (ByteBuf) message;
            if (!refused && bytes.getByte(bytes.readerIndex()) == HANDSHAKE_RECORD) {
                SslHandler handler = tls.accepting(context.alloc());
                context.pipeline().replace(this, null, handler);
                context.fireChannelRead(bytes);
                return;
            }
            bytes.release();
            if (!refused) {
                refused = true;
                log(context.channel(), "it does not speak TLS; use https://");
                context.writeAndFlush(Unpooled.wrappedBuffer(PLAIN_ANSWER)).addListener(ChannelFutureListener.CLOSE);
            }
        }
    }

    private final class Failures extends ChannelInboundHandlerAdapter {
        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {
            if (event instanceof SslHandshakeCompletionEvent done && done.cause() instanceof SSLException failure) {
                log(context.channel(), SafeText.excerpt(Futures.describe(failure)));
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
            Throwable cause = failure instanceof DecoderException ? failure.getCause() : failure;
            if (cause instanceof SSLException || cause instanceof RejectedExecutionException) {
                Channels.close(context.channel());
            } else {
                context.fireExceptionCaught(failure);
            }
        }
    }
}
