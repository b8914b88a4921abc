package dev.plangate.http;

import dev.plangate.config.Route;
import dev.plangate.io.EventLoops;
import io.netty.channel.EventLoop;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keep-alive connections to one URL. Each event loop has its own, so a call never changes thread to reach a server.
 * New pools take a name's addresses in turn. Each then stays with its address for as long as that accepts connections,
 * because a session lives on one replica.
 */
public final class ConnectionPool implements AutoCloseable {
    /**
     * Under the shortest keep-alive that common servers use, two seconds. A connection that the server closes just as
     * a call is written leaves that call's outcome unknown.
     */
    private static final Duration IDLE = Duration.ofMillis(1_500);

    private final Connector connector;
    private final Destination destination;
    private final int turn;
    private final String target;
    private final ConcurrentHashMap<EventLoop, Idle> idle = new ConcurrentHashMap<>();
    private volatile @Nullable InetAddress address;
    private volatile boolean closed;

    /** {@code url} may be one that the route's server redirects to; the route knows what must not follow. */
    public ConnectionPool(Connector connector, URI url, Route route) {
        this.connector = connector;
        this.destination = Destination.of(url, route);
        this.turn = connector.nextTurn(destination.server());
        this.target = targetOf(url);
    }

    /** A URL's path and query, as a request line has them. */
    public static String targetOf(URI url) {
        String path = url.getRawPath() == null || url.getRawPath().isEmpty() ? "/" : url.getRawPath();
        String target = url.getRawQuery() == null ? path : path + "?" + url.getRawQuery();
        // Without the prefix, a path that begins with two slashes would be read as a host.
        return URI.create("/." + target).toASCIIString().substring(2);
    }

    /** Call it on {@code loop}; it completes there too. */
    public CompletableFuture<PooledConnection> borrow(EventLoop loop) {
        PooledConnection ready = idleOn(loop).take();
        if (ready != null) {
            return CompletableFuture.completedFuture(ready);
        }
        InetAddress known = address;
        if (known == null) {
            return resolve(loop).thenCompose(addresses -> connect(addresses, loop));
        }
        return connect(List.of(known), loop).exceptionallyCompose(failure -> moveOn(known, failure, loop));
    }

    @Override
    public void close() {
        closed = true;
        idle.forEach((loop, connections) -> EventLoops.runOn(loop, connections::retire));
    }

    /** The path and query of the pool's URL. */
    String target() {
        return target;
    }

    String authority() {
        return destination.server().authority();
    }

    void giveBack(PooledConnection connection) {
        if (closed) {
            connection.close();
        } else {
            idleOn(connection.loop()).put(connection);
        }
    }

    private Idle idleOn(EventLoop loop) {
        Idle existing = idle.get(loop);
        return existing != null ? existing : idle.computeIfAbsent(loop, Idle::new);
    }

    private CompletableFuture<List<InetAddress>> resolve(EventLoop loop) {
        return EventLoops.resumeOn(loop, connector.resolve(destination, turn));
    }

    private CompletableFuture<PooledConnection> moveOn(InetAddress failed, Throwable failure, EventLoop loop) {
        return resolve(loop).thenCompose(addresses -> {
            List<InetAddress> others =
                    addresses.stream().filter(other -> !other.equals(failed)).toList();
            return others.isEmpty() ? CompletableFuture.failedFuture(failure) : connect(others, loop);
        });
    }

    private CompletableFuture<PooledConnection> connect(List<InetAddress> candidates, EventLoop loop) {
        InetAddress first = candidates.get(0);
        CompletableFuture<PooledConnection> attempt = connector
                .connect(destination, first, loop)
                .thenApply(channel -> {
                    address = first;
                    return new PooledConnection(channel, this, first);
                });
        return candidates.size() == 1
                ? attempt
                : attempt.exceptionallyCompose(failure -> connect(candidates.subList(1, candidates.size()), loop));
    }

    /** One loop's idle connections, the most recently used first. Touched only on that loop. */
    private final class Idle {
        private final EventLoop loop;
        private final ArrayDeque<PooledConnection> connections = new ArrayDeque<>();
        private boolean retirementScheduled;

        Idle(EventLoop loop) {
            this.loop = loop;
        }

        @Nullable
        PooledConnection take() {
            for (PooledConnection next = connections.pollFirst(); next != null; next = connections.pollFirst()) {
                if (isFresh(next)) {
                    return next;
                }
                next.close();
            }
            return null;
        }

        void put(PooledConnection connection) {
            connections.addFirst(connection);
            scheduleRetirement();
        }

        void retire() {
            retirementScheduled = false;
            while (!connections.isEmpty() && (closed || !isFresh(connections.getLast()))) {
                connections.removeLast().close();
            }
            scheduleRetirement();
        }

        private void scheduleRetirement() {
            if (!retirementScheduled && !connections.isEmpty()) {
                retirementScheduled = true;
                EventLoops.after(loop, IDLE, this::retire);
            }
        }

        private boolean isFresh(PooledConnection connection) {
            return connection.isOpen()
                    && connection.address().equals(address)
                    && System.nanoTime() - connection.idleSince() < IDLE.toNanos();
        }
    }
}
