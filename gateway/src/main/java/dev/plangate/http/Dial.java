package dev.plangate.http;

import dev.plangate.config.ProxyServer;
import dev.plangate.document.SafeText;
import dev.plangate.io.Futures;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.proxy.HttpProxyHandler;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.netty.util.concurrent.Future;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ClosedChannelException;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import javax.net.ssl.ExtendedSSLSession;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to reach a server: TCP, TLS with a proxy, a tunnel, and TLS with the server, each where it applies. The
 * first of them to fail gives the explanation. Used only on the channel's event loop.
 */
final class Dial {
    private static final String PROXY_STATUS = ", status: ";

    private final Channel channel;
    private final Destination destination;
    private final CompletableFuture<Channel> connected = new CompletableFuture<>();
    private CompletableFuture<Channel> steps = connected;
    private @Nullable SslHandler lastTls;

    /** The channel is registered, and not yet connected. */
    Dial(Channel channel, Destination destination) {
        this.channel = channel;
        this.destination = destination;
    }

    /** Each context is there exactly when that peer speaks TLS. */
    CompletableFuture<Channel> start(InetAddress address, @Nullable TlsContext toProxy, @Nullable TlsContext toServer) {
        Origin server = destination.server();
        Origin firstHop = destination.firstHop();
        ProxyServer proxy = destination.proxy();
        InetSocketAddress remote = new InetSocketAddress(address, firstHop.port());
        if (toProxy != null) {
            secure(toProxy, firstHop.host(), firstHop.port(), String.valueOf(proxy));
        }
        if (proxy != null && toServer != null) {
            tunnel(proxy, remote);
            remote = InetSocketAddress.createUnresolved(server.host(), server.port());
        }
        if (toServer != null) {
            secure(toServer, destination.serverName(), server.port(), destination.serverName());
        }
        channel.pipeline().addLast(new Faults());
        settle(
                connected,
                channel.connect(remote),
                failure -> proxy == null
                        ? failure
                        : new IOException(proxy + " cannot be reached: " + Futures.describe(failure)));
        return steps.whenComplete((ready, failure) -> {
            if (failure != null) {
                Channels.close(channel);
            }
        });
    }

    private void secure(TlsContext context, String name, int port, String peer) {
        SslHandler handler = context.connecting(channel.alloc(), name, port);
        channel.pipeline().addLast(handler);
        lastTls = handler;
        then(handler.handshakeFuture(), failure -> TlsFaults.explain(failure, peer));
    }

    private void tunnel(ProxyServer proxy, InetSocketAddress address) {
        HttpProxyHandler handler =
                new HttpProxyHandler(address, ProxiedRequests.authorize(new DefaultHttpHeaders(), proxy));
        channel.pipeline().addLast(handler);
        then(handler.connectFuture(), failure -> {
            // Netty gives the proxy's status only within its message.
            String message = Futures.describe(failure);
            int status = message.indexOf(PROXY_STATUS);
            String why = message.substring(status < 0 ? message.lastIndexOf(", ") + 2 : status + PROXY_STATUS.length());
            return why.startsWith("407")
                    ? ProxiedRequests.unauthorized(proxy)
                    : new IOException(proxy + " opened no tunnel to "
                            + destination.server().authority() + " (" + SafeText.excerpt(why)
                            + "); to go round it, use NO_PROXY or set proxy: none");
        });
    }

    private void then(Future<?> step, UnaryOperator<Throwable> explain) {
        CompletableFuture<Channel> outcome = new CompletableFuture<>();
        settle(outcome, step, explain);
        steps = steps.thenCompose(before -> outcome);
    }

    private void settle(CompletableFuture<Channel> outcome, Future<?> step, UnaryOperator<Throwable> explain) {
        step.addListener(done -> {
            if (done.isSuccess()) {
                outcome.complete(channel);
            } else {
                outcome.completeExceptionally(explain.apply(done.cause()));
            }
        });
    }

    /**
     * Under TLS 1.3 a server refuses a client's certificate only after the client's handshake has ended, and many do
     * it by hanging up.
     */
    private final class Faults extends ChannelInboundHandlerAdapter {
        private boolean mayYetRefuse;

        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {
            if (event instanceof SslHandshakeCompletionEvent done && done.isSuccess() && lastTls != null) {
                // A server sends these only with its request for a certificate.
                mayYetRefuse = lastTls.engine().getSession() instanceof ExtendedSSLSession session
                        && session.getPeerSupportedSignatureAlgorithms().length > 0;
            }
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            mayYetRefuse = false;
            context.fireChannelRead(message);
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            if (mayYetRefuse) {
                exceptionCaught(context, new ClosedChannelException());
            }
            context.fireChannelInactive();
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            if (!steps.isDone() || steps.isCompletedExceptionally()) {
                // The step that this breaks reports it.
                Channels.close(channel);
            } else {
                context.fireExceptionCaught(mayYetRefuse ? TlsFaults.unwelcome(destination.serverName()) : cause);
            }
        }
    }
}
