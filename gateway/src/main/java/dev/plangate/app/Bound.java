package dev.plangate.app;

import dev.plangate.config.Configuration;
import dev.plangate.config.ListenAddress;
import dev.plangate.document.BadInputException;
import dev.plangate.http.HttpListener;
import dev.plangate.io.EventLoops;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Objects;

/** A listener with the address that it was really given, which differs from the configured one for port 0. */
record Bound(HttpListener listener, ListenAddress address) implements AutoCloseable {
    static Bound open(String name, Configuration configuration, EventLoops loops) {
        ListenAddress wanted =
                Objects.requireNonNull(configuration.listeners().byName().get(name));
        try {
            InetSocketAddress resolved = wanted.toSocketAddress();
            if (resolved.isUnresolved()) {
                throw new IOException("the name does not resolve");
            }
            HttpListener listener =
                    new HttpListener(loops, resolved, configuration.limits().headerBytes());
            return new Bound(
                    listener,
                    new ListenAddress(wanted.host(), listener.address().getPort()));
        } catch (IOException e) {
            throw new BadInputException(
                    configuration.file(), "listen." + name + ": cannot listen on " + wanted + ": " + e.getMessage());
        }
    }

    /** As a client on this machine reaches it. */
    String url() {
        boolean everywhere = listener.address().getAddress().isAnyLocalAddress();
        return "http://" + (everywhere ? new ListenAddress("127.0.0.1", address.port()) : address);
    }

    @Override
    public void close() {
        listener.close();
    }
}
