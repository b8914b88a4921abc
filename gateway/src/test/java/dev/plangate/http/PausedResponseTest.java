package dev.plangate.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PausedResponseTest implements ResponseHandler {
    private final EmbeddedChannel channel = new EmbeddedChannel();
    private final PooledConnection connection = new PooledConnection(channel, null, InetAddress.getLoopbackAddress());
    private final List<CompletableFuture<Void>> consumed = new ArrayList<>();

    @Test
    void readingGoesOnOnlyWhenAllThatWasReadIsConsumed() {
        connection.send(HttpMethod.GET, "/", new DefaultHttpHeaders().set("host", "server"), new byte[0], this);
        channel.writeInbound(
                new DefaultHttpContent(Unpooled.wrappedBuffer(new byte[1])),
                new DefaultHttpContent(Unpooled.wrappedBuffer(new byte[1])));

        consumed.get(0).complete(null);
        assertThat(channel.config().isAutoRead()).isFalse();

        consumed.get(1).complete(null);
        assertThat(channel.config().isAutoRead()).isTrue();
        channel.finishAndReleaseAll();
    }

    @Override
    public void onContent(ByteBuffer content) {
        CompletableFuture<Void> part = new CompletableFuture<>();
        consumed.add(part);
        connection.pauseUntil(this, part);
    }

    @Override
    public void onHead(HttpResponse head) {}

    @Override
    public void onEnd() {}

    @Override
    public void onFailure(Throwable cause) {}
}
