package dev.plangate.app;

import dev.plangate.config.Configuration;
import dev.plangate.config.Credential;
import dev.plangate.config.ListenAddress;
import dev.plangate.config.ListenerTls;
import dev.plangate.document.BadInputException;
import dev.plangate.http.HttpListener;
import dev.plangate.http.TlsContexts;
import dev.plangate.io.EventLoops;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;

/** A listener, and its URL with the port that it was really given, which differs from the configured one for port 0. */
record Bound(HttpListener listener, String url) implements AutoCloseable {
    static Bound open(String name, Configuration configuration, EventLoops loops, TlsContexts contexts) {
        ListenerTls tls = configuration.tlsOf(name);
        ListenAddress wanted =
                Objects.requireNonNull(configuration.listeners().byName().get(name));
        try {
            InetSocketAddress resolved = wanted.toSocketAddress();
            if (resolved.isUnresolved()) {
                throw new IOException("the name does not resolve");
            }
            HttpListener listener = new HttpListener(
                    loops, resolved, configuration.limits().headerBytes(), tls == null ? null : contexts.listener(tls));
            String host = resolved.getAddress().isAnyLocalAddress() ? "127.0.0.1" : wanted.host();
            if (tls != null) {
                host = certifiedName(tls.own().load(), host, wanted.isLoopback());
            }
            return new Bound(
                    listener,
                    (tls == null ? "http://" : "https://")
                            + new ListenAddress(host, listener.address().getPort()));
        } catch (IOException e) {
            throw new BadInputException(
                    configuration.file(),
                    "listen." + name + ": cannot listen on " + wanted + ": " + e.getMessage()
                            + "; give it another address there");
        }
    }

    /** A link must use a name that the certificate holds. A loopback listener answers to no foreign name. */
    static String certifiedName(Credential certificate, String host, boolean loopback) {
        List<String> names = certificate.names();
        String wildcard = "*" + host.substring(Math.max(0, host.indexOf('.')));
        if (names.stream().anyMatch(name -> name.equalsIgnoreCase(host) || name.equalsIgnoreCase(wildcard))) {
            return host;
        }
        return names.stream()
                .filter(name -> !name.startsWith("*") && (!loopback || name.equals("localhost")))
                .findFirst()
                .orElse(host);
    }

    @Override
    public void close() {
        listener.close();
    }
}
