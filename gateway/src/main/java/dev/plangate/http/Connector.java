package dev.plangate.http;

import dev.plangate.io.EventLoops;
import dev.plangate.io.Workers;
import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.Future;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Opens connections to servers: name lookup, TCP and TLS. */
public final class Connector implements AutoCloseable {
    private static final int CONNECT_TIMEOUT_MILLIS = 5_000;

    private final EventLoops loops;
    private final HttpDecoderConfig decoding;
    // Apart from the other workers, so that a stalled resolver delays nothing but new connections.
    private final Workers lookups = new Workers("dns", 8, 1024);
    private volatile @Nullable SslContext tls;

    public Connector(EventLoops loops, int headerBytes) {
        this.loops = loops;
        this.decoding = new HttpDecoderConfig().setMaxHeaderSize(headerBytes).setMaxChunkSize(64 * 1024);
    }

    CompletableFuture<List<InetAddress>> resolve(Origin origin) {
        return lookups.run(() -> {
            try {
                if (origin.secure() && tls == null) {
                    // Reading the trust store is slow, so it happens here, and only for gateways that need it.
                    tls = SslContextBuilder.forClient()
                            .endpointIdentificationAlgorithm("HTTPS")
                            .build();
                }
                return List.of(InetAddress.getAllByName(origin.host()));
            } catch (UnknownHostException e) {
                throw new UncheckedIOException("the name " + origin.host() + " does not resolve", e);
            } catch (SSLException e) {
                throw new UncheckedIOException("TLS could not be set up: " + e.getMessage(), e);
            }
        });
    }

    /** Completes on {@code loop}. The address must come from {@link #resolve}. */
    CompletableFuture<Channel> connect(Origin origin, InetAddress address, EventLoop loop) {
        ChannelFuture connecting = new Bootstrap()
                .group(loop)
                .channel(loops.socketType())
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_TIMEOUT_MILLIS)
                .option(ChannelOption.SO_KEEPALIVE, true)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        if (origin.secure()) {
                            SslContext context = Objects.requireNonNull(tls);
                            channel.pipeline()
                                    .addLast(context.newHandler(channel.alloc(), origin.host(), origin.port()));
                        }
                        channel.pipeline().addLast(new HttpClientCodec(decoding, false, false));
                    }
                })
                .connect(address, origin.port());
        Channel channel = connecting.channel();
        return after(connecting, channel)
                .thenCompose(connected -> origin.secure()
                        ? after(channel.pipeline().get(SslHandler.class).handshakeFuture(), channel)
                        : CompletableFuture.completedFuture(channel));
    }

    private static CompletableFuture<Channel> after(Future<?> step, Channel channel) {
        CompletableFuture<Channel> result = new CompletableFuture<>();
        step.addListener(done -> {
            if (done.isSuccess()) {
                result.complete(channel);
            } else {
                result.completeExceptionally(done.cause());
            }
        });
        return result;
    }

    @Override
    public void close() {
        lookups.close();
    }
}
