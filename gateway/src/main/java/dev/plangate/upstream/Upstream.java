package dev.plangate.upstream;

import dev.plangate.config.ServerSettings;
import dev.plangate.document.SafeText;
import dev.plangate.io.Backoff;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One configured server, and the sessions that the gateway holds with it: one for each agent unless the server is
 * {@code shared}, opened when needed and closed when idle. The session that first lists the tools belongs to nobody
 * until an agent takes it over, so a lone agent costs one process. Safe for any thread.
 */
public final class Upstream {
    /** How long a list or a call waits for a session to open. */
    public static final Duration OPENING_WAIT = Duration.ofSeconds(10);

    private static final Logger LOG = LoggerFactory.getLogger(Upstream.class);
    private static final String NOBODY = "";
    private static final String EVERYBODY = "*";

    private final ServerSettings settings;
    private final UpstreamContext context;
    private final ListingObserver observer;
    private final Backoff backoff = new Backoff();
    /** Read freely; changed only under this object's lock. */
    private final Map<String, ServerSession> sessions = new ConcurrentHashMap<>();

    private final Map<ServerSession, CompletableFuture<?>> closing = new ConcurrentHashMap<>();
    private boolean retryScheduled;
    private boolean stopped;

    public Upstream(ServerSettings settings, UpstreamContext context, ListingObserver observer) {
        this.settings = settings;
        this.context = context;
        this.observer = observer;
    }

    /** Lists the tools in the background, and keeps trying until that works. */
    public void start() {
        ensureListed();
        closeIdleSessions();
    }

    /**
     * Gets a live connection in the agent's session, so that no use is spent on a server that is down. Call it on
     * {@code loop}; it completes there too, and fails only with {@link UpstreamException}.
     */
    public CompletableFuture<Line> connect(String agent, EventLoop loop) {
        String owner = settings.shared() ? EVERYBODY : agent;
        ServerSession open = sessions.get(owner);
        ServerSession session;
        try {
            session = open != null ? open : sessionOf(owner);
        } catch (UpstreamException e) {
            return CompletableFuture.failedFuture(e);
        }
        session.touch();
        CompletableFuture<Map<String, String>> digests = session.digests();
        if (!digests.isDone()) {
            digests =
                    EventLoops.resumeOn(loop, digests.copy().orTimeout(OPENING_WAIT.toMillis(), TimeUnit.MILLISECONDS));
        }
        return digests.thenCompose(offered -> session.peer()
                        .wire()
                        .reserve(loop)
                        .thenApply(slot -> new Line(session, slot, loop, offered, settings.timeout())))
                .exceptionally(failure -> {
                    throw UpstreamException.notRun(
                            Futures.cause(failure) instanceof TimeoutException
                                    ? "it was not ready within " + OPENING_WAIT.toSeconds() + " seconds"
                                    : Futures.describe(failure));
                });
    }

    /** Ends every session. Completes when no process of this server is left. */
    public CompletableFuture<?> stop() {
        synchronized (this) {
            stopped = true;
        }
        for (ServerSession session : List.copyOf(sessions.values())) {
            session.peer().cancelAll("the gateway is stopping");
            close(session);
        }
        synchronized (this) {
            return CompletableFuture.allOf(closing.values().toArray(CompletableFuture<?>[]::new));
        }
    }

    private synchronized ServerSession sessionOf(String owner) {
        if (stopped) {
            throw UpstreamException.notRun("the gateway is stopping");
        }
        ServerSession session = sessions.get(owner);
        if (session == null) {
            session = sessions.remove(NOBODY);
        }
        if (session != null) {
            sessions.put(owner, session);
            return session;
        }
        ServerSession opening = new ServerSession(settings, context, observer, this::onLost);
        sessions.put(owner, opening);
        Futures.then(opening.digests(), listed -> backoff.reset(), failure -> onFailedToOpen(opening, failure));
        opening.open();
        return opening;
    }

    private synchronized void ensureListed() {
        retryScheduled = false;
        if (!stopped && sessions.isEmpty()) {
            sessionOf(NOBODY);
        }
    }

    private synchronized void onFailedToOpen(ServerSession session, Throwable failure) {
        close(session);
        if (stopped) {
            return;
        }
        String why = SafeText.visible(Futures.describe(failure));
        LOG.warn("Server {} is unavailable: {}", settings.name(), why);
        // While another agent's session works, the server's tools stay listed.
        if (sessions.isEmpty()) {
            observer.onUnavailable(settings.name(), why);
            if (!retryScheduled) {
                retryScheduled = true;
                EventLoops.after(context.loops().next(), backoff.next(), this::ensureListed);
            }
        }
    }

    private void onLost(ServerSession session, String why) {
        if (close(session)) {
            LOG.info("A session with server {} ended: {}", settings.name(), SafeText.visible(why));
        }
    }

    private synchronized boolean close(ServerSession session) {
        if (!sessions.values().remove(session)) {
            return false;
        }
        CompletableFuture<?> closed = session.peer().wire().close();
        closing.put(session, closed);
        Futures.always(closed, () -> closing.remove(session));
        return true;
    }

    private synchronized void closeIdleSessions() {
        if (stopped) {
            return;
        }
        for (ServerSession session : List.copyOf(sessions.values())) {
            if (session.digests().isDone() && session.hasBeenIdleFor(settings.idle())) {
                close(session);
            }
        }
        Duration pause = settings.idle().dividedBy(4).plusMillis(100);
        EventLoops.after(context.loops().next(), pause, this::closeIdleSessions);
    }
}
