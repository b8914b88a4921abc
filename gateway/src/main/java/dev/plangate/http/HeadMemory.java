package dev.plangate.http;

import dev.plangate.io.BufferBudget;
import dev.plangate.io.OverloadedException;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.DecoderResult;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMessageDecoderResult;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;

/**
 * Counts a connection's largest head against its listener's budget, from the first bytes until it closes: the decoder
 * keeps a buffer of that size. A head without room is passed on as failed, with an {@link OverloadedException}.
 */
final class HeadMemory {
    /** An ordinary head is never refused, whatever other connections do. */
    static final int UNCOUNTED_BYTES = 4 << 10;

    /** The decoder's buffers, and the strings that it makes. */
    static final int COPIES = 3;

    private final BufferBudget.Lease lease;
    private int undecodedBytes;
    private boolean inBody;
    private boolean refused;

    HeadMemory(BufferBudget budget) {
        this.lease = budget.forAnyone();
    }

    ChannelHandler beforeDecoder() {
        return new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
                if (refused) {
                    ReferenceCountUtil.release(message);
                    return;
                }
                undecodedBytes += ((ByteBuf) message).readableBytes();
                context.fireChannelRead(message);
                if (undecodedBytes > UNCOUNTED_BYTES) {
                    countUnfinished(context);
                }
            }

            @Override
            public void channelInactive(ChannelHandlerContext context) {
                refused = true;
                lease.close();
                context.fireChannelInactive();
            }
        };
    }

    ChannelHandler afterDecoder() {
        return new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object message) {
                undecodedBytes = 0;
                inBody = !(message instanceof LastHttpContent);
                if (message instanceof HttpRequest head
                        && head.decoderResult() instanceof HttpMessageDecoderResult decoded) {
                    count(decoded.totalSize(), head);
                }
                context.fireChannelRead(message);
            }
        };
    }

    private void countUnfinished(ChannelHandlerContext context) {
        HttpRequest standIn = new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, "/");
        count(undecodedBytes, standIn);
        if (refused && inBody) {
            Channels.close(context.channel());
        } else if (refused) {
            context.fireChannelRead(standIn);
        }
    }

    private void count(int bytes, HttpRequest head) {
        if (bytes > UNCOUNTED_BYTES && !refused) {
            try {
                lease.growTo((long) COPIES * bytes);
            } catch (OverloadedException full) {
                refused = true;
                head.setDecoderResult(DecoderResult.failure(full));
            }
        }
    }
}
