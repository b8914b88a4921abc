package dev.plangate.http;

import dev.plangate.config.ClientTls;
import dev.plangate.config.ProxyServer;
import dev.plangate.config.Route;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** A server and the way there. {@code firstHop} is what the gateway resolves and connects to: the proxy, if any. */
record Destination(
        Origin server,
        Origin firstHop,
        ClientTls tls,
        @Nullable ProxyServer proxy) {
    static Destination of(URI url, Route route) {
        ProxyServer proxy = route.proxy().proxyFor(url);
        return new Destination(Origin.of(url), Origin.of(proxy == null ? url : proxy.url()), route.tlsFor(url), proxy);
    }

    /** The name that the server's certificate must hold. */
    String serverName() {
        return tls.serverName() != null ? tls.serverName() : server.host();
    }
}
