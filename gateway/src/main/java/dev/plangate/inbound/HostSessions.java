package dev.plangate.inbound;

import dev.plangate.config.Limits;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Sha256;
import dev.plangate.gate.Methods;
import dev.plangate.gate.RuleChange;
import dev.plangate.io.BufferBudget;
import dev.plangate.io.Futures;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Revision;
import dev.plangate.replica.Stamp;
import dev.plangate.store.RunRef;
import dev.plangate.store.RunStore;
import dev.plangate.store.SessionStore;
import dev.plangate.store.StoredSession;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hosts' sessions, and the runs that stand in for them in the stateless revision. They live in the store, and so
 * outlast a restart; those seen by this process are also kept here, until the store ends them.
 */
public final class HostSessions {
    private static final int ID_BYTES = 16;
    private static final int CHECKED_AT_ONCE = 256;
    private static final Duration LONGEST_RUN = Duration.ofHours(8);
    /** No endpoint has this name, so a run's id never works as a session's. */
    private static final String ANY_ENDPOINT = "*";

    private static final int KEPT_NOTIFICATIONS_BYTES = 8 << 20;

    private final SessionStore store;
    private final RunStore runs;
    private final Methods methods;
    private final Limits limits;
    private final Clock clock;
    private final SecureRandom random = new SecureRandom();
    /** Apart from the bodies' budget, so that what is kept just in case never crowds out a live call. */
    private final BufferBudget keptForResumption;

    private final Map<String, HostSession> seen = new ConcurrentHashMap<>();
    private final Map<String, CompletableFuture<HostSession>> openingRuns = new ConcurrentHashMap<>();
    private final Set<Listening> listenings = ConcurrentHashMap.newKeySet();
    private final EndCounts ends = new EndCounts();
    private volatile @Nullable Courier courier;

    public HostSessions(SessionStore store, RunStore runs, Methods methods, Limits limits, Clock clock) {
        this.store = store;
        this.runs = runs;
        this.methods = methods;
        this.limits = limits;
        this.clock = clock;
        this.keptForResumption =
                new BufferBudget((long) limits.resultBytes() + KEPT_NOTIFICATIONS_BYTES, limits.resultBytes(), 0);
        store.onEnded(id -> {
            ends.count(id);
            drop(id);
        });
    }

    /** Sends this {@code list_changed} notification to the hosts that use the server. */
    public void announce(String server, String notification) {
        announce(notification, (agent, only) -> (only == null || only.equals(server)) && methods.uses(agent, server));
    }

    /** Ends the sessions and streams that a reload shuts out, and tells the others if their lists may differ. */
    public void follow(RuleChange change) {
        for (HostSession session : seen.values()) {
            if (session.isShutOutBy(change)) {
                // Here first, so that its streams end even while the store cannot write.
                drop(session.id());
                Futures.logFailure(end(session), "Ending a session");
            }
        }
        listenings.stream()
                .filter(listening -> change.shutsOut(
                        listening.sender().agent().name(), listening.sender().server()))
                .forEach(Listening::finish);
        for (String notification : List.of(Mcp.TOOLS_CHANGED, Mcp.PROMPTS_CHANGED, Mcp.RESOURCES_CHANGED)) {
            announce(notification, change::mayChangeLists);
        }
    }

    private void announce(String notification, ListChange.Reach reach) {
        ListChange change = new ListChange(
                notification,
                (agent, only) -> reach.includes(agent, only) && (only == null || methods.hasList(only, notification)));
        seen.values().forEach(session -> session.announce(change));
        listenings.forEach(listening -> listening.announce(change));
    }

    /** A session with a running call or an open stream is not idle. */
    public void expireIdle() {
        Futures.logFailure(endIdle(), "Ending idle sessions");
        checkDoubted();
    }

    /** Tells stateless hosts that their subscriptions are over, as a gateway that stops should. */
    public void endListenings() {
        listenings.forEach(Listening::finish);
    }

    void reachReplicasBy(Courier others) {
        courier = others;
    }

    Optional<HostSession> ifSeen(String id) {
        return Optional.ofNullable(seen.get(id));
    }

    Stream<HostSession> allSeen() {
        return seen.values().stream();
    }

    /** This replica may not have heard of some sessions' ends. */
    void doubtAll() {
        ends.countAll();
        seen.values().forEach(session -> session.doubt(true));
        checkDoubted();
    }

    CompletableFuture<HostSession> open(RequestHead head, Revision revision, String capabilities, EventLoop loop) {
        byte[] id = new byte[ID_BYTES];
        random.nextBytes(id);
        return create(HexFormat.of().formatHex(id), head.agentName(), head.endpoint(), revision, capabilities)
                .thenApply(stored -> {
                    HostSession session = remember(stored, loop);
                    session.usedAt(stored.lastSeen().toEpochMilli());
                    return session;
                });
    }

    /** Another agent's session is as unknown as one that never was. Completes on any thread. */
    CompletableFuture<HostSession> find(RequestHead head, EventLoop loop) {
        String id = head.sessionId();
        HostSession known = seen.get(id);
        CompletableFuture<HostSession> found = known != null && isSurelyLive(known)
                ? CompletableFuture.completedFuture(known)
                : read(id, () -> findLive(id).thenApply(stored -> stored.orElseThrow(HostSessions::unknown)), loop);
        return found.thenApply(session -> {
            if (!session.belongsTo(head)) {
                throw unknown();
            }
            touch(session);
            return session;
        });
    }

    /** The run of a stateless request, begun now if it has ended or never was. Completes on any thread. */
    CompletableFuture<HostSession> run(RequestHead head, EventLoop loop) {
        String id = "run-"
                + Sha256.hex(head.agentName() + "\n" + Objects.requireNonNullElse(head.run(), ""))
                        .substring(0, 2 * ID_BYTES);
        HostSession known = seen.get(id);
        if (known != null && isSurelyLive(known) && isYoung(known.created())) {
            touch(known);
            return CompletableFuture.completedFuture(known);
        }
        CompletableFuture<HostSession> opening = new CompletableFuture<>();
        CompletableFuture<HostSession> already = openingRuns.putIfAbsent(id, opening);
        if (already != null) {
            return already;
        }
        Futures.always(opening, () -> openingRuns.remove(id));
        Futures.then(
                read(id, () -> openRun(id, head.agentName()), loop),
                session -> {
                    touch(session);
                    opening.complete(session);
                },
                opening::completeExceptionally);
        return opening;
    }

    /** So that a person can see the run, and end it. It costs the request no visit to the store. */
    void noteRun(RequestHead head, HostSession session) {
        runs.note(new RunRef(head.agentName(), head.run()), session.id());
    }

    CompletableFuture<?> end(HostSession session) {
        return store.end(session.id());
    }

    /** Throws a {@link Rejection} when the agent has too many. Gives what to run when it has ended. */
    Runnable add(Listening listening) {
        String agent = listening.sender().agent().name();
        if (listenings.size() >= limits.sessions()
                && listenings.stream()
                                .filter(other -> other.sender().agent().name().equals(agent))
                                .count()
                        >= limits.sessions()) {
            throw tooMany("open subscriptions");
        }
        listenings.add(listening);
        return () -> listenings.remove(listening);
    }

    private void touch(HostSession session) {
        session.usedAt(clock.millis());
        store.touch(session.id());
    }

    private boolean isSurelyLive(HostSession session) {
        return !session.isDoubted() && !isIdleSince(session.usedMillis());
    }

    private boolean isIdleSince(long millis) {
        return clock.millis() - millis > limits.sessionIdle().toMillis();
    }

    /** A request that comes before the next sweep, as after a night's downtime, must not revive an idle session. */
    private CompletableFuture<Optional<StoredSession>> findLive(String id) {
        return store.find(id)
                .thenCompose(found ->
                        found.isPresent() && isIdleSince(found.get().lastSeen().toEpochMilli())
                                ? endIdle().thenCompose(ended -> store.find(id))
                                : CompletableFuture.completedFuture(found));
    }

    private CompletableFuture<?> endIdle() {
        seen.values().stream().filter(HostSession::isInUse).forEach(this::touch);
        listenings.forEach(listening -> store.touch(listening.sender().session()));
        return store.expireIdle(limits.sessionIdle());
    }

    private CompletableFuture<StoredSession> openRun(String id, String agent) {
        Supplier<CompletableFuture<Optional<StoredSession>>> find =
                () -> findLive(id).thenApply(stored -> stored.filter(run -> isYoung(run.created())));
        Supplier<CompletableFuture<StoredSession>> findOrBegin = () -> find.get()
                .thenCompose(young -> young.map(CompletableFuture::completedFuture)
                        .orElseGet(() -> store.end(id)
                                .thenCompose(ended -> create(id, agent, ANY_ENDPOINT, Revision.STATELESS, "{}"))));
        Courier others = courier;
        return others == null ? findOrBegin.get() : others.openRun(id, find, findOrBegin);
    }

    /** The news of an end may come between the reading and the remembering, and then finds nothing to drop. */
    private CompletableFuture<HostSession> read(
            String id, Supplier<CompletableFuture<StoredSession>> reading, EventLoop loop) {
        long endsBefore = ends.of(id);
        return reading.get().thenApply(stored -> {
            ifSeen(id).filter(earlier -> isEarlier(earlier, stored)).ifPresent(earlier -> drop(id));
            HostSession session = remember(stored, loop);
            confirm(session, endsBefore);
            return session;
        });
    }

    /** A few at a time, and those with a call or a stream first. A request for any other asks the store itself. */
    private void checkDoubted() {
        Stream.of(true, false)
                .flatMap(inUse -> allSeen().filter(session -> session.isDoubted() && session.isInUse() == inUse))
                .limit(CHECKED_AT_ONCE)
                .forEach(this::check);
    }

    private void check(HostSession session) {
        long endsBefore = ends.of(session.id());
        Futures.then(
                store.find(session.id()),
                stored -> {
                    if (stored.isPresent() && !isEarlier(session, stored.get())) {
                        confirm(session, endsBefore);
                    } else if (session.equals(seen.get(session.id()))) {
                        drop(session.id());
                    }
                },
                stillDoubted -> {});
    }

    /** In this order, so that a doubt that is raised meanwhile stands. */
    private void confirm(HostSession session, long endsBefore) {
        session.doubt(false);
        if (courier != null && ends.of(session.id()) != endsBefore) {
            session.doubt(true);
        }
    }

    /** Runs use an id again. The store keeps milliseconds. */
    private static boolean isEarlier(HostSession session, StoredSession stored) {
        return session.created().toEpochMilli() < stored.created().toEpochMilli();
    }

    private CompletableFuture<StoredSession> create(
            String id, String agent, String endpoint, Revision revision, String capabilities) {
        Instant now = clock.instant();
        StoredSession stored = new StoredSession(id, agent, endpoint, revision.date(), capabilities, now, now);
        return store.create(stored, limits.sessions()).thenApply(created -> {
            if (!created) {
                throw tooMany("sessions and runs");
            }
            return stored;
        });
    }

    private void drop(String id) {
        HostSession ended = seen.remove(id);
        if (ended != null) {
            ended.end();
            methods.forget(id);
            Courier others = courier;
            if (others != null) {
                others.forget(id);
            }
        }
    }

    private boolean isYoung(Instant created) {
        return created.plus(LONGEST_RUN).isAfter(clock.instant());
    }

    private HostSession remember(StoredSession stored, EventLoop loop) {
        Courier others = courier;
        Stamp stamp = others == null ? Stamp.NONE : others.stamp();
        return seen.computeIfAbsent(
                stored.id(),
                id -> new HostSession(
                        stored, new Resumptions(keptForResumption, stored.agent(), loop, stamp), stamp, others));
    }

    private Rejection tooMany(String what) {
        return Rejection.because(
                HttpResponseStatus.TOO_MANY_REQUESTS,
                ReasonCode.LIMIT_EXCEEDED.because("This agent has as many " + what + " as limits.sessions allows ("
                        + limits.sessions() + "). End one, or wait for one to expire."));
    }

    private static Rejection unknown() {
        return new Rejection(
                HttpResponseStatus.NOT_FOUND, "The session is unknown or has ended. Send initialize again.");
    }
}
