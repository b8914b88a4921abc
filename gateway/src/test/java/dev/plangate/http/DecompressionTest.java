package dev.plangate.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.DefaultLastHttpContent;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DecompressionTest {
    private static final int MIB = 1 << 20;
    private static final String TEXT =
            IntStream.range(0, 20_000).mapToObj(i -> "é" + i).collect(Collectors.joining());

    private static Network network;

    @BeforeAll
    static void start(@TempDir Path folder) {
        network = new Network(folder);
    }

    @AfterAll
    static void stop() {
        network.close();
    }

    private static OutputStream compressing(String form, OutputStream out) throws IOException {
        return form.equals("gzip")
                ? new GZIPOutputStream(out, true)
                : new DeflaterOutputStream(out, new Deflater(6, form.equals("raw")), true);
    }

    private static byte[] compress(String form, byte[]... members) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (byte[] member : members) {
            try (OutputStream out = compressing(form, bytes)) {
                out.write(member);
            }
        }
        return bytes.toByteArray();
    }

    private static ConnectionPool serving(String encoding, byte[] body) throws IOException {
        return network.pool("url: http://127.0.0.1:"
                + network.http(exchange -> {
                    exchange.getResponseHeaders().set("Content-Encoding", encoding);
                    Network.answer(exchange, body);
                }));
    }

    @Test
    void asksForWhatItCanRead() throws IOException {
        int port = network.http(exchange -> Network.answer(
                exchange,
                exchange.getRequestHeaders().getFirst("Accept-Encoding").getBytes(UTF_8)));

        assertThat(network.get(network.pool("url: http://127.0.0.1:" + port))).isEqualTo("gzip, deflate");
    }

    @ParameterizedTest
    @CsvSource({"gzip, gzip", "X-GZIP, gzip", "deflate, zlib", "deflate, raw"})
    void decodesOneResponseAfterAnother(String encoding, String form) throws IOException {
        ConnectionPool pool = serving(encoding, compress(form, TEXT.getBytes(UTF_8)));

        for (int i = 0; i < 2 * Runtime.getRuntime().availableProcessors(); i++) {
            assertThat(network.get(pool)).isEqualTo(TEXT);
        }
    }

    @Test
    void decodesEveryMemberOfAGzipBody() throws IOException {
        assertThat(network.get(serving("gzip", compress("gzip", new byte[] {'a'}, new byte[] {'b'}))))
                .isEqualTo("ab");
    }

    @ParameterizedTest
    @CsvSource({"gzip, gzip", "deflate, zlib"})
    void anEventArrivesBeforeTheNextIsSent(String encoding, String form) throws IOException {
        CompletableFuture<Void> seen = new CompletableFuture<>();
        int port = network.http(exchange -> {
            exchange.getResponseHeaders().set("Content-Encoding", encoding);
            exchange.sendResponseHeaders(200, 0);
            try (OutputStream out = compressing(form, exchange.getResponseBody())) {
                out.write("data: 1\n\n".getBytes(UTF_8));
                out.flush();
                seen.join();
                out.write("data: 2\n\n".getBytes(UTF_8));
            }
        });

        Network.Reader reader = network.send(network.pool("url: http://127.0.0.1:" + port), new Network.Reader(MIB));

        await().until(() -> reader.soFar().equals("data: 1\n\n"));
        seen.complete(null);
        assertThat(reader.outcome()).isEqualTo("data: 1\n\ndata: 2\n\n");
    }

    @Test
    void theLimitCountsDecodedBytes() throws IOException {
        assertThat(network.get(serving("gzip", compress("gzip", new byte[MIB]))))
                .hasSize(MIB);
        assertThat(network.get(serving("gzip", compress("gzip", new byte[MIB + 1]))))
                .isEqualTo("failed: the body is larger than 1048576 bytes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"br", "zstd", "gzip, gzip"})
    void anUnknownEncodingIsNamed(String encoding) throws IOException {
        assertThat(network.get(serving(encoding, new byte[] {'a'}))).contains('"' + encoding + '"', "only gzip");
        assertThat(network.get(serving(encoding, new byte[0]))).isEmpty();
        assertThat(network.get(serving("identity", new byte[] {'a'}))).isEqualTo("a");
    }

    @Test
    void aDamagedBodyIsAFault() throws IOException {
        byte[] wrongChecksum = compress("gzip", TEXT.getBytes(UTF_8));
        wrongChecksum[wrongChecksum.length - 6] ^= 1;

        assertThat(network.get(serving("gzip", wrongChecksum))).contains("damaged");
        assertThat(network.get(serving("gzip", TEXT.getBytes(UTF_8)))).contains("damaged");
    }

    @Test
    void aBombIsNotInflatedPastAReaderThatGivesUp() throws IOException {
        Counter reader = new Counter(16 * MIB, 32 * MIB, Channels::close);

        assertThat(reader.bytes).isBetween(1L, MIB / 2L);
        assertThat(reader.ended).isFalse();
    }

    @Test
    void aPauseStopsInflatingAndLosesNothing() throws IOException {
        Counter reader =
                new Counter(16 * MIB, 32 * MIB, channel -> channel.config().setAutoRead(false));
        assertThat(reader.bytes).isBetween(1L, MIB / 2L);

        for (int i = 0; i < 1000 && !reader.ended; i++) {
            reader.channel.config().setAutoRead(true);
        }

        assertThat(reader.bytes).isEqualTo(16 * MIB);
        assertThat(reader.ended).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"1, true", "16, false"})
    void whenTheServerLeavesAPausedReaderGetsUpToOneResult(int mebibytes, boolean whole) throws IOException {
        Counter reader = new Counter(
                mebibytes * MIB, 2 * MIB, channel -> channel.config().setAutoRead(false));

        reader.channel.pipeline().fireChannelInactive();

        assertThat(reader.ended).isEqualTo(whole);
        assertThat(reader.bytes).isBetween((long) MIB, 3L * MIB);
    }

    /** Is given so many zeros, compressed, in one read, and reacts to each part that it gets. */
    private static final class Counter extends SimpleChannelInboundHandler<HttpContent> {
        final EmbeddedChannel channel;
        long bytes;
        boolean ended;

        private final Consumer<EmbeddedChannel> reaction;

        Counter(int zeros, int resultBytes, Consumer<EmbeddedChannel> reaction) throws IOException {
            this.reaction = reaction;
            channel = new EmbeddedChannel(new Decompression(resultBytes), this);
            HttpResponse head = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
            head.headers().set("Content-Encoding", "gzip");
            channel.writeInbound(
                    head, new DefaultLastHttpContent(Unpooled.wrappedBuffer(compress("gzip", new byte[zeros]))));
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, HttpContent part) {
            bytes += part.content().readableBytes();
            ended = part instanceof LastHttpContent;
            reaction.accept(channel);
        }
    }
}
