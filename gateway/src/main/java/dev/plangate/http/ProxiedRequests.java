package dev.plangate.http;

import dev.plangate.config.ProxyServer;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;

/** Sends {@code http://} requests to a proxy with their whole URL, as curl does: most proxies tunnel only to 443. */
final class ProxiedRequests extends ChannelDuplexHandler {
    private final ProxyServer proxy;
    private final Origin server;

    ProxiedRequests(ProxyServer proxy, Origin server) {
        this.proxy = proxy;
        this.server = server;
    }

    static HttpHeaders authorize(HttpHeaders headers, ProxyServer proxy) {
        return proxy.authorization() == null
                ? headers
                : headers.set(HttpHeaderNames.PROXY_AUTHORIZATION, proxy.authorization());
    }

    static IOException unauthorized(ProxyServer proxy) {
        return new IOException(proxy + (proxy.authorization() == null ? " wants a" : " refused the")
                + " user and password (HTTP 407); they go in its URL, as http://USER:PASSWORD@HOST:PORT");
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        if (message instanceof HttpRequest request) {
            authorize(
                    request.setUri("http://" + server.authority() + request.uri())
                            .headers(),
                    proxy);
        }
        context.write(message, promise);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof HttpResponse head
                && head.status().equals(HttpResponseStatus.PROXY_AUTHENTICATION_REQUIRED)) {
            ReferenceCountUtil.release(message);
            context.fireExceptionCaught(unauthorized(proxy));
        } else {
            context.fireChannelRead(message);
        }
    }
}
