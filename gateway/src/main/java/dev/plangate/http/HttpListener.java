package dev.plangate.http;

import dev.plangate.io.BufferBudget;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpServerCodec;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A listening socket. It is bound first and served later, since what a service must refuse depends on the ports that
 * all listeners got.
 */
public final class HttpListener implements AutoCloseable {
    private static final int MAX_CONNECTIONS = 20_000;
    private static final int MAX_REQUEST_LINE = 8 * 1024;

    private final ChannelGroup connections;
    private final Channel socket;
    private final Retirement retirement = new Retirement();
    private volatile HttpService service = Exchange::abort;

    /** Without {@code tls}, it speaks plain HTTP. */
    public HttpListener(EventLoops loops, InetSocketAddress address, int headerBytes, @Nullable TlsContext tls)
            throws IOException {
        TlsEntrance entrance = tls == null ? null : new TlsEntrance(tls);
        BufferBudget largeHeads = BufferBudget.apart(
                Math.max(
                        Runtime.getRuntime().maxMemory() / 16,
                        4L * HeadMemory.COPIES * (headerBytes + MAX_REQUEST_LINE)),
                "headers over " + HeadMemory.UNCOUNTED_BYTES + " bytes");
        connections = new DefaultChannelGroup(loops.next(), true);
        HttpDecoderConfig decoding = new HttpDecoderConfig()
                .setMaxInitialLineLength(MAX_REQUEST_LINE)
                .setMaxHeaderSize(headerBytes)
                .setMaxChunkSize(64 * 1024);
        ChannelFuture bound = new ServerBootstrap()
                .group(loops.group())
                .channel(loops.listenerType())
                .option(ChannelOption.AUTO_READ, false)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        if (connections.size() >= MAX_CONNECTIONS) {
                            Channels.close(channel);
                            return;
                        }
                        connections.add(channel);
                        if (entrance != null) {
                            entrance.guard(channel);
                        }
                        HeadMemory heads = new HeadMemory(largeHeads);
                        channel.pipeline()
                                .addLast(
                                        heads.beforeDecoder(),
                                        new HttpServerCodec(decoding),
                                        heads.afterDecoder(),
                                        new HostConnection(service, headerBytes, retirement));
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new IOException(Futures.describe(bound.cause()), bound.cause());
        }
        socket = bound.channel();
    }

    public InetSocketAddress address() {
        return (InetSocketAddress) socket.localAddress();
    }

    public void serve(HttpService newService) {
        service = newService;
        socket.config().setAutoRead(true);
    }

    /** Every answer that begins from now on says {@code Connection: close}. */
    public void closeConnectionsAfterUse() {
        retirement.begin();
    }

    /** Counted from {@link #closeConnectionsAfterUse} at the earliest. */
    public Duration sinceLastRequest() {
        return retirement.silence();
    }

    /** Closes the connections that are between requests, so that a balancer sends no more on them. */
    public void closeIdleConnections() {
        connections.forEach(channel -> EventLoops.runOn(channel.eventLoop(), () -> {
            HostConnection connection = channel.pipeline().get(HostConnection.class);
            if (connection != null && connection.isIdle()) {
                Channels.close(channel);
            }
        }));
    }

    /** Blocks. Open connections are still served. */
    public void stopAccepting() {
        socket.close().awaitUninterruptibly();
    }

    @Override
    public void close() {
        stopAccepting();
        connections.close().awaitUninterruptibly();
    }
}
