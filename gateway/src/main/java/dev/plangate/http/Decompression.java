package dev.plangate.http;

import dev.plangate.document.SafeText;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.channel.MaxMessagesRecvByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.compression.JdkZlibDecoder;
import io.netty.handler.codec.compression.ZlibWrapper;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.AsciiString;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Asks for compressed responses and decodes them as they arrive. Input is inflated a sip at a time, and each sip is
 * passed on before the next. So the reader's limit stops a bomb, and a reader that pauses the channel pauses this too.
 * Netty's own decompressor inflates all that one read brought, which can be a thousand times its size.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class Decompression extends ChannelDuplexHandler {
    private static final AsciiString ACCEPTED = AsciiString.cached("gzip, deflate");
    /** Deflate expands at most 1032 times. */
    private static final int SIP_BYTES = 256;

    private final int resultBytes;
    /** The first may be partly read. Not empty only while the channel is paused, or during {@link #drain}. */
    private final ArrayDeque<Object> backlog = new ArrayDeque<>(2);

    private @Nullable EmbeddedChannel inflater;
    private @Nullable String unknownEncoding;
    private long decodedBytes;
    private boolean draining;
    private boolean closed;

    Decompression(int resultBytes) {
        this.resultBytes = resultBytes;
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        if (message instanceof HttpRequest request && !request.headers().contains(HttpHeaderNames.ACCEPT_ENCODING)) {
            request.headers().set(HttpHeaderNames.ACCEPT_ENCODING, ACCEPTED);
        }
        context.write(message, promise);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        backlog.add(message);
        drain(context, 0);
    }

    /** Netty calls this when a paused channel is resumed. */
    @Override
    public void read(ChannelHandlerContext context) {
        drain(context, 0);
        if (backlog.isEmpty() || context.channel().config().isAutoRead()) {
            context.read();
        }
    }

    @Override
    public void close(ChannelHandlerContext context, ChannelPromise promise) {
        closed = true;
        context.close(promise);
    }

    /** A closed channel cannot be resumed, so a paused reader gets what is left now, up to one result's worth. */
    @Override
    public void channelInactive(ChannelHandlerContext context) {
        drain(context, decodedBytes + resultBytes);
        closed = true;
        drain(context, 0);
        context.fireChannelInactive();
    }

    /** A pause counts only once {@code unpausedUntil} bytes have been decoded on this connection. */
    private void drain(ChannelHandlerContext context, long unpausedUntil) {
        if (draining) {
            return;
        }
        draining = true;
        try {
            while (!closed && !backlog.isEmpty()) {
                if (inflater != null && !context.channel().config().isAutoRead() && decodedBytes >= unpausedUntil) {
                    return;
                }
                step(context);
            }
        } catch (DecoderException e) {
            fail(context, "the response's compressed body is damaged");
        } finally {
            draining = false;
            if (closed) {
                backlog.forEach(ReferenceCountUtil::release);
                backlog.clear();
                endResponse();
            }
        }
    }

    private void step(ChannelHandlerContext context) {
        Object next = backlog.getFirst();
        if (next instanceof HttpResponse head) {
            beginResponse(context, head);
        } else if (next instanceof HttpContent part && part.content().isReadable()) {
            if (unknownEncoding != null) {
                fail(
                        context,
                        "the response has the Content-Encoding " + SafeText.quote(unknownEncoding)
                                + ", and only gzip and deflate can be read; turn that encoding off on the server");
                return;
            }
            if (inflater != null) {
                sip(context, inflater, part.content());
                return;
            }
        }
        if (next instanceof LastHttpContent) {
            endResponse();
        }
        context.fireChannelRead(backlog.removeFirst());
    }

    private void beginResponse(ChannelHandlerContext context, HttpResponse head) {
        if (!head.headers().contains(HttpHeaderNames.CONTENT_ENCODING)) {
            return;
        }
        String encoding = String.join(", ", head.headers().getAll(HttpHeaderNames.CONTENT_ENCODING));
        switch (encoding.toLowerCase(Locale.ROOT)) {
            case "", "identity" -> {}
            case "gzip", "x-gzip" -> beginInflating(context, head, ZlibWrapper.GZIP);
            // Some servers leave out the zlib wrapper that the name stands for.
            case "deflate" -> beginInflating(context, head, ZlibWrapper.ZLIB_OR_NONE);
            default -> unknownEncoding = encoding;
        }
    }

    private void beginInflating(ChannelHandlerContext context, HttpResponse head, ZlibWrapper wrapper) {
        inflater = new EmbeddedChannel(new JdkZlibDecoder(wrapper, true, 0));
        head.headers().remove(HttpHeaderNames.CONTENT_ENCODING).remove(HttpHeaderNames.CONTENT_LENGTH);
        // One read can now be much work, so the loop's other connections get a turn after each.
        MaxMessagesRecvByteBufAllocator reads = context.channel().config().getRecvByteBufAllocator();
        reads.maxMessagesPerRead(1);
    }

    private void sip(ChannelHandlerContext context, EmbeddedChannel decoder, ByteBuf compressed) {
        decoder.writeInbound(compressed.readRetainedSlice(Math.min(SIP_BYTES, compressed.readableBytes())));
        while (!closed && !decoder.inboundMessages().isEmpty()) {
            ByteBuf decoded = decoder.readInbound();
            decodedBytes += decoded.readableBytes();
            context.fireChannelRead(new DefaultHttpContent(decoded));
        }
    }

    private void endResponse() {
        EmbeddedChannel ended = inflater;
        inflater = null;
        unknownEncoding = null;
        if (ended != null) {
            // Not finish(), which would throw again what damaged input has thrown.
            ended.pipeline().removeFirst();
            ended.releaseInbound();
        }
    }

    private void fail(ChannelHandlerContext context, String why) {
        closed = true;
        context.fireExceptionCaught(new IOException(why));
    }
}
