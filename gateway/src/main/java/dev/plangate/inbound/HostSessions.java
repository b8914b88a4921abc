package dev.plangate.inbound;

import dev.plangate.config.Limits;
import dev.plangate.decision.ReasonCode;
import dev.plangate.io.Futures;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawObject;
import dev.plangate.protocol.Revision;
import dev.plangate.store.SessionStore;
import dev.plangate.store.StoredSession;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Hosts' sessions. They live in the store, and so outlast a restart; those seen by this process are also kept here,
 * until the store ends them.
 */
public final class HostSessions {
    private static final int ID_BYTES = 16;

    private final SessionStore store;
    private final Limits limits;
    private final Clock clock;
    private final SecureRandom random = new SecureRandom();
    private final Map<String, HostSession> seen = new ConcurrentHashMap<>();

    public HostSessions(SessionStore store, Limits limits, Clock clock) {
        this.store = store;
        this.limits = limits;
        this.clock = clock;
        store.onEnded(id -> {
            HostSession ended = seen.remove(id);
            if (ended != null) {
                ended.end();
            }
        });
    }

    public void announceToolsChanged(String server) {
        Message notification = new Message.Notification(Mcp.TOOLS_CHANGED, RawObject.EMPTY);
        seen.values().stream().filter(session -> session.serves(server)).forEach(session -> session.tell(notification));
    }

    /** A session with a running call or an open stream is not idle. */
    public void expireIdle() {
        seen.values().stream().filter(HostSession::isInUse).forEach(session -> store.touch(session.id()));
        Futures.logFailure(store.expireIdle(limits.sessionIdle()), "Ending idle sessions");
    }

    CompletableFuture<HostSession> open(RequestHead head, Revision revision, String capabilities) {
        byte[] id = new byte[ID_BYTES];
        random.nextBytes(id);
        Instant now = clock.instant();
        StoredSession stored = new StoredSession(
                HexFormat.of().formatHex(id),
                head.agentName(),
                head.endpoint(),
                revision.date(),
                capabilities,
                now,
                now);
        return store.create(stored, limits.sessions()).thenApply(created -> {
            if (!created) {
                throw Rejection.because(
                        HttpResponseStatus.TOO_MANY_REQUESTS,
                        ReasonCode.LIMIT_EXCEEDED.because("This agent has as many sessions as limits.sessions allows ("
                                + limits.sessions() + "). End one with DELETE, or wait for one to expire."));
            }
            return remember(stored);
        });
    }

    /** Another agent's session is as unknown as one that never was. Completes on any thread. */
    CompletableFuture<HostSession> find(RequestHead head) {
        String id = head.sessionId();
        HostSession known = seen.get(id);
        CompletableFuture<HostSession> found = known != null
                ? CompletableFuture.completedFuture(known)
                : store.find(id).thenApply(stored -> remember(stored.orElseThrow(HostSessions::unknown)));
        return found.thenApply(session -> {
            if (!session.belongsTo(head)) {
                throw unknown();
            }
            store.touch(id);
            return session;
        });
    }

    CompletableFuture<?> end(HostSession session) {
        return store.end(session.id());
    }

    private HostSession remember(StoredSession stored) {
        return seen.computeIfAbsent(stored.id(), id -> new HostSession(stored));
    }

    private static Rejection unknown() {
        return new Rejection(
                HttpResponseStatus.NOT_FOUND, "The session is unknown or has ended. Send initialize again.");
    }
}
