package dev.plangate.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.io.BufferBudget;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeadMemoryTest {
    private static final String LARGE = "GET / HTTP/1.1\r\nX: " + "x".repeat(6_000);
    private static final String END = "\r\n\r\n";

    private final BufferBudget budget = BufferBudget.apart(HeadMemory.COPIES * 10_000L, "headers");

    @ParameterizedTest
    @ValueSource(strings = {"", END})
    void aLargeHeadWithoutRoomIsRefusedFinishedOrNot(String rest) {
        EmbeddedChannel slow = connect();
        assertThat(send(slow, LARGE)).isEmpty();

        EmbeddedChannel refused = connect();
        assertThat(send(refused, LARGE + rest)).startsWith("HTTP/1.1 503").contains("30000 bytes");
        assertThat(refused.isOpen()).isFalse();
        assertThat(send(connect(), "GET / HTTP/1.1" + END)).startsWith("HTTP/1.1 200");

        assertThat(send(slow, END)).startsWith("HTTP/1.1 200");
        assertThat(send(slow, LARGE + END)).startsWith("HTTP/1.1 200");
        slow.finishAndReleaseAll();
        assertThat(budget.used()).isZero();
    }

    @Test
    void aBodyIsNoHead() {
        EmbeddedChannel host = connect();

        assertThat(send(host, "POST / HTTP/1.1\r\nContent-Length: 40000" + END + "x".repeat(20_000)))
                .startsWith("HTTP/1.1 200");
        send(host, "x".repeat(20_000));

        assertThat(budget.used()).isZero();
        assertThat(host.isOpen()).isTrue();
    }

    private EmbeddedChannel connect() {
        HeadMemory heads = new HeadMemory(budget);
        HostConnection connection =
                new HostConnection(exchange -> exchange.respond(HttpResponseStatus.OK), 8_192, new Retirement());
        return new EmbeddedChannel(heads.beforeDecoder(), new HttpServerCodec(), heads.afterDecoder(), connection);
    }

    private static String send(EmbeddedChannel host, String text) {
        host.writeInbound(Unpooled.wrappedBuffer(text.getBytes(UTF_8)));
        StringBuilder answer = new StringBuilder();
        for (ByteBuf part = host.readOutbound(); part != null; part = host.readOutbound()) {
            answer.append(part.toString(UTF_8));
            part.release();
        }
        return answer.toString();
    }
}
