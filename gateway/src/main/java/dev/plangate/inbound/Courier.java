package dev.plangate.inbound;

import dev.plangate.document.Json;
import dev.plangate.io.Body;
import dev.plangate.io.Futures;
import dev.plangate.io.OverloadedException;
import dev.plangate.io.Workers;
import dev.plangate.protocol.LogLevel;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.MessageParser;
import dev.plangate.protocol.RawJson;
import dev.plangate.replica.Cluster;
import dev.plangate.replica.Homes;
import dev.plangate.replica.Packet;
import dev.plangate.replica.Stamp;
import dev.plangate.replica.Topic;
import dev.plangate.replica.Turns;
import dev.plangate.store.StoredSession;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Joins the parts of one session that lie on several replicas. A call is held where it is served, and the listening
 * stream at the session's home. Whoever sends a message here has found the session to be its sender's. Safe for any
 * thread.
 */
public final class Courier {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** A cancellation can overtake a request that is being relayed. */
    private static final Duration HEAD_START = Duration.ofMillis(250);

    private static final int MOST_NOTIFICATIONS_UNDER_WAY = 64;
    private static final int MOST_PASSED_ON_FOR_AN_AGENT = 256;

    private final Cluster cluster;
    private final Homes homes;
    private final Turns turns;
    private final HostSessions sessions;
    private final Workers workers;
    private final Stamp stamp;
    private final MessageParser parser = new MessageParser(Json.MAX_DEPTH);
    private final Semaphore notifications = new Semaphore(MOST_NOTIFICATIONS_UNDER_WAY);
    private final Map<String, Integer> passingOn = new ConcurrentHashMap<>();

    private Courier(Cluster cluster, Homes homes, Turns turns, HostSessions sessions, Workers workers) {
        this.cluster = cluster;
        this.homes = homes;
        this.turns = turns;
        this.sessions = sessions;
        this.workers = workers;
        this.stamp = Stamp.of(cluster.replicas());
    }

    /** Before any session is served. */
    public static Courier serving(HostSessions sessions, Cluster cluster, Homes homes, Turns turns, Workers workers) {
        Courier courier = new Courier(cluster, homes, turns, sessions, workers);
        sessions.reachReplicasBy(courier);
        cluster.peers().on(Topic.FROM_HOST, (replica, packet) -> courier.takeFromHost(packet));
        cluster.peers().on(Topic.TO_HOST, (replica, packet) -> courier.takeForHost(packet));
        cluster.polls()
                .answer(
                        Topic.CANCEL,
                        packet -> CompletableFuture.completedFuture(sessions.ifSeen(packet.text())
                                .filter(session -> session.cancel(RawJson.wrap(packet.bytes())))
                                .isPresent()));
        cluster.memory().onGap(() -> {
            sessions.doubtAll();
            return Futures.done();
        });
        homes.onMove(moved -> moved.map(id -> sessions.ifSeen(id).stream())
                .orElseGet(sessions::allSeen)
                .forEach(courier::hangUpUnlessHome));
        return courier;
    }

    Stamp stamp() {
        return stamp;
    }

    /**
     * A run's id is used again, so only one replica at a time may begin it, and the end of the run before must have been
     * heard by the time that this gives the new one.
     */
    CompletableFuture<StoredSession> openRun(
            String id,
            Supplier<CompletableFuture<Optional<StoredSession>>> find,
            Supplier<CompletableFuture<StoredSession>> findOrBegin) {
        return find.get()
                .thenCompose(found ->
                        found.map(CompletableFuture::completedFuture).orElseGet(() -> turns.take(id, findOrBegin)))
                .thenCompose(run -> cluster.memory().catchUp().thenApply(heard -> run));
    }

    CompletableFuture<Void> shareLogLevel(HostSession session, LogLevel level) {
        return homes.note(session.id(), level.name());
    }

    CompletableFuture<Void> learnLogLevel(HostSession session) {
        return homes.of(session.id())
                .thenAccept(home -> home.map(Homes.Home::note)
                        .filter(note -> !note.isEmpty())
                        .map(LogLevel::valueOf)
                        .ifPresent(session::setLogLevel));
    }

    /**
     * Takes each answer and cancellation to the replica that holds its call, if that is another. These are never shed, so
     * they have bounds of their own. Fails with an {@link OverloadedException}, or as the store does.
     */
    CompletableFuture<Void> fromHost(HostSession session, List<Message> messages) {
        List<Message> forCalls =
                messages.stream().filter(McpService::helpsACallEnd).toList();
        if (forCalls.isEmpty()) {
            return Futures.done();
        }
        String agent = session.agent();
        if (passingOn.merge(agent, forCalls.size(), Integer::sum) > MOST_PASSED_ON_FOR_AN_AGENT) {
            release(agent, forCalls.size());
            return CompletableFuture.failedFuture(
                    new OverloadedException("the gateway passes at most " + MOST_PASSED_ON_FOR_AN_AGENT
                            + " of an agent's answers and cancellations between replicas at once"));
        }
        return Futures.whenAll(forCalls.stream().map(message -> passOn(session, message)))
                .whenComplete((passed, failure) -> release(agent, forCalls.size()));
    }

    private void release(String agent, int messages) {
        passingOn.computeIfPresent(agent, (same, count) -> count == messages ? null : count - messages);
    }

    private CompletableFuture<?> passOn(HostSession session, Message message) {
        if (message instanceof Message.Response answer && answer.id() != null) {
            String asker = Stamp.replicaIn(answer.id().string());
            if (asker != null && !asker.equals(cluster.self())) {
                return cluster.peers()
                        .send(
                                asker,
                                Topic.FROM_HOST,
                                new Packet().text(session.id()).bytes(answer.toBytes()));
            }
        }
        if (message instanceof Message.Notification notification
                && notification.method().equals(Mcp.CANCELLED)
                && notification.params().get("requestId") instanceof RawJson request) {
            return cancel(session, request)
                    .thenCompose(found -> found
                            ? CompletableFuture.completedFuture(true)
                            : new CompletableFuture<Boolean>()
                                    .completeOnTimeout(true, HEAD_START.toMillis(), TimeUnit.MILLISECONDS)
                                    .thenCompose(later -> cancel(session, request)));
        }
        return Futures.done();
    }

    /** For a session with no listening stream here. Never fails: like a host that is behind, one that is far may miss it. */
    CompletableFuture<?> tell(HostSession session, Message.Notification notification) {
        if (!notifications.tryAcquire()) {
            return Futures.done();
        }
        return homes.of(session.id())
                .thenCompose(home -> home.map(Homes.Home::replica)
                        .filter(replica -> !replica.equals(cluster.self()))
                        .map(replica -> toHost(replica, session, false, notification))
                        .orElseGet(Futures::done))
                .handle((sent, failure) -> {
                    notifications.release();
                    return true;
                });
    }

    /** For what must wait until the host listens. */
    CompletableFuture<?> sendEssential(HostSession session, Message message) {
        return homes.settle(session.id())
                .thenCompose(home -> home.equals(cluster.self())
                        ? session.sendHere(message, true).thenRun(() -> {})
                        : toHost(home, session, true, message));
    }

    void forget(String session) {
        homes.end(session);
    }

    /** The holder has taken it by the time that this completes, so that no later approval can run the call. */
    private CompletableFuture<Boolean> cancel(HostSession session, RawJson request) {
        return session.cancel(request)
                ? CompletableFuture.completedFuture(true)
                : cluster.polls()
                        .ask(
                                Topic.CANCEL,
                                new Packet().text(session.id()).bytes(request.toBytes()),
                                PATIENCE,
                                holder -> true)
                        .thenApply(holders -> !holders.isEmpty());
    }

    private CompletableFuture<Void> toHost(String home, HostSession session, boolean essential, Message message) {
        return cluster.peers()
                .send(
                        home,
                        Topic.TO_HOST,
                        new Packet().text(session.id()).flag(essential).bytes(message.toBytes()));
    }

    private void takeFromHost(Packet.Reader packet) {
        sessions.ifSeen(packet.text())
                .ifPresent(session ->
                        parse(packet.bytes(), answer -> session.questions().take((Message.Response) answer)));
    }

    private void takeForHost(Packet.Reader packet) {
        Optional<HostSession> seen = sessions.ifSeen(packet.text());
        boolean essential = packet.flag();
        seen.ifPresent(session -> parse(
                packet.bytes(),
                message -> Futures.logFailure(session.sendHere(message, essential), "Writing to a host")));
    }

    private void parse(byte[] bytes, Consumer<Message> take) {
        Futures.logFailure(
                workers.runIf(
                                bytes.length > Workers.SMALL_BODY_BYTES,
                                () -> parser.parse(Body.of(bytes)).messages().get(0))
                        .thenAccept(take),
                "Taking another replica's message");
    }

    /** The host then comes back, and is led to the new home. */
    private void hangUpUnlessHome(HostSession session) {
        if (session.streams().listeningIfAny() != null) {
            Futures.then(
                    homes.of(session.id()),
                    home -> home.filter(now -> !now.replica().equals(cluster.self()))
                            .ifPresent(elsewhere -> session.streams().stopListening()),
                    itIsAskedAgainAfterTheGap -> {});
        }
    }
}
