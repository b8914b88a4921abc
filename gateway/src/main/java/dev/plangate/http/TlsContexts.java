package dev.plangate.http;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plangate.config.ClientTls;
import dev.plangate.config.ListenerTls;
import dev.plangate.document.BadInputException;
import dev.plangate.http.TlsContext.Side;
import dev.plangate.io.Workers;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Clock;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every TLS context in use, and the threads that renew them and do their handshakes' arithmetic. */
public final class TlsContexts implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TlsContexts.class);
    private static final int RENEWAL_SECONDS = 2;

    private final Clock clock;
    private final Map<ListenerTls, TlsContext> listeners = new ConcurrentHashMap<>();
    private final Cache<ClientTls, TlsContext> clients =
            Caffeine.newBuilder().maximumSize(1024).build();
    // Apart from the other workers, so that a flood of handshakes delays no call on an open connection.
    private final Workers handshakes = new Workers("tls", Runtime.getRuntime().availableProcessors(), 8192);
    private final ScheduledThreadPoolExecutor renewals =
            new ScheduledThreadPoolExecutor(1, new DefaultThreadFactory("tls-renewal", true));

    public TlsContexts(Clock clock) {
        this.clock = clock;
        var unused = renewals.scheduleWithFixedDelay(this::renew, RENEWAL_SECONDS, RENEWAL_SECONDS, TimeUnit.SECONDS);
    }

    /** Blocks. Throws {@link BadInputException}. */
    public TlsContext listener(ListenerTls tls) {
        return listeners.computeIfAbsent(
                tls, key -> new TlsContext(Side.LISTENER, tls.own(), tls.clientCa(), handshakes, clock));
    }

    /** Reading Java's trust store is slow, so it happens on a worker, and only in gateways that need it. */
    CompletableFuture<TlsContext> client(ClientTls tls) {
        TlsContext known = clients.getIfPresent(tls);
        return known != null
                ? CompletableFuture.completedFuture(known)
                : handshakes.run(() ->
                        clients.get(tls, key -> new TlsContext(Side.CLIENT, tls.own(), tls.ca(), handshakes, clock)));
    }

    void renew() {
        try {
            listeners.values().forEach(TlsContext::renew);
            clients.asMap().values().forEach(TlsContext::renew);
        } catch (RuntimeException e) {
            // A periodic task that throws is never run again.
            LOG.error("TLS files could not be renewed", e);
        }
    }

    @Override
    public void close() {
        renewals.shutdownNow();
        handshakes.close();
    }
}
