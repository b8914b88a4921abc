package dev.plangate.host.bridge;

import dev.plangate.protocol.ErrorCode;
import dev.plangate.protocol.JsonPart;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawArray;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One line from the host, on its own thread, from the first attempt to the last answer. It is sent again only after
 * proof that it did not run. Each request in it is answered exactly once, unless the host cancels it.
 */
final class Delivery {
    private static final int MOST_RENEWALS = 2;
    /** A cancellation goes by another connection, and must not overtake its request. */
    private static final Duration HEAD_START = Duration.ofMillis(250);

    /** What all deliveries share. */
    record Route(Endpoint endpoint, Sessions sessions, Mirror mirror, HostOutput host, Duration patience) {}

    private final Route route;
    private final Packet packet;
    private final Message.@Nullable Request request;
    private final List<RawJson> unanswered = new CopyOnWriteArrayList<>();
    private final long readAt = System.nanoTime();
    private final CountDownLatch received = new CountDownLatch(1);
    private final boolean asks;
    private boolean sent;
    private boolean abandoned;
    private int renewals;
    private boolean relisted;
    private volatile boolean subscribed;

    Delivery(Route route, Packet packet) {
        this.route = route;
        this.packet = packet;
        this.request = packet.single() instanceof Message.Request single ? single : null;
        for (Message message : packet.messages()) {
            if (message instanceof Message.Request one) {
                unanswered.add(one.id());
            }
        }
        this.asks = !unanswered.isEmpty();
    }

    boolean asks() {
        return asks;
    }

    boolean is(String method) {
        return request != null
                ? request.method().equals(method)
                : packet.single() instanceof Message.Notification single
                        && single.method().equals(method);
    }

    boolean awaits(RawJson id) {
        return unanswered.stream().anyMatch(id::isSameId);
    }

    /** The host wants no answer. Returns whether the gateway needs telling in words; if not, interrupting says it all. */
    synchronized boolean cancel(RawJson id) {
        unanswered.removeIf(id::isSameId);
        abandoned = unanswered.isEmpty();
        return (sent && !isStateless()) || !abandoned;
    }

    synchronized boolean isAbandoned() {
        return abandoned;
    }

    void giveHeadStart() throws InterruptedException {
        received.await(HEAD_START.toMillis(), TimeUnit.MILLISECONDS);
    }

    void run() throws InterruptedException {
        Pauses pauses = new Pauses();
        while (true) {
            try {
                if (attempt()) {
                    return;
                }
            } catch (Undelivered e) {
                markSent(false);
                boolean patient = subscribed
                        || System.nanoTime() - readAt < route.patience().toNanos();
                if (!e.isPassing() || !patient) {
                    fail(String.valueOf(e.getMessage()));
                    return;
                }
                route.host().log(e.getMessage() + ". Trying again");
                pauses.take();
            } catch (Reply.TooLarge e) {
                fail("the answer was dropped: " + e.getMessage());
                return;
            } catch (IOException e) {
                if (!subscribed) {
                    fail("the connection to " + route.endpoint() + " broke before the answer came");
                    return;
                }
                pauses.take();
            }
        }
    }

    /** Answers whatever is still unanswered, and says whether it may have run. */
    void fail(String why) {
        boolean mayHaveRun;
        synchronized (this) {
            mayHaveRun = sent;
        }
        if (asks && unanswered.isEmpty()) {
            return;
        }
        route.host().log(why);
        String text = mayHaveRun
                ? "The call may have run, so check before you repeat it: " + why + "."
                : "Nothing was done: " + why + ".";
        RawObject data = RawObject.EMPTY.with("outcome", RawJson.of(mayHaveRun ? "unknown" : "not_run"));
        answerAll(Message.Failure.of(null, mayHaveRun ? ErrorCode.INTERNAL_ERROR : ErrorCode.TURNED_AWAY, text)
                .withData(data)
                .error());
    }

    /** Returns false to be called again at once. */
    private boolean attempt() throws Undelivered, IOException, InterruptedException {
        Session session =
                isStateless() || is(Mcp.INITIALIZE) ? null : route.sessions().current();
        Map<String, String> headers = headers(session);
        if (!markSent(true)) {
            return true;
        }
        Refusal refusal;
        try (Reply reply = route.endpoint()
                .post(packet.body().array(), packet.body().length(), headers, asks ? null : Endpoint.BRIEF)) {
            received.countDown();
            if (reply.isSuccess()) {
                relay(reply, session);
                return true;
            }
            refusal = Refusal.of(reply);
        }
        markSent(refusal.mayHaveRun());
        return settle(refusal, session);
    }

    private Map<String, String> headers(@Nullable Session session) {
        if (session != null) {
            return session.headers();
        }
        if (request != null && isStateless()) {
            return route.mirror().headers(request);
        }
        return packet.single() instanceof Message.Notification notification
                ? route.mirror().headers(notification)
                : Map.of();
    }

    private void relay(Reply reply, @Nullable Session session) throws IOException, InterruptedException {
        Consumer<Packet> toHost = answer -> toHost(answer, reply);
        boolean broke = reply.readUntilBreak(toHost, unanswered::isEmpty);
        String place = reply.lastEventId();
        if (session != null && place != null) {
            Resumption.follow(route.endpoint(), session, place, toHost, unanswered::isEmpty);
        }
        if (is(Mcp.INITIALIZED)) {
            route.sessions().listen();
        }
        if ((broke || subscribed) && !unanswered.isEmpty()) {
            throw new IOException("the stream was lost");
        }
        if (asks) {
            fail(
                    reply.isStream()
                            ? "the gateway ended the stream before the answer came"
                            : route.endpoint() + " sent no MCP answer. Check the URL");
        }
    }

    private void toHost(Packet answer, Reply reply) {
        // A stopping gateway ends its subscriptions, but the host's server is the bridge, which stays.
        if (subscribed && answer.single() instanceof Message.Result) {
            return;
        }
        for (Message message : answer.messages()) {
            if (message instanceof Message.Response response) {
                take(response, reply);
            }
        }
        if (is(Mcp.LISTEN)
                && answer.single() instanceof Message.Notification notice
                && notice.method().equals(Mcp.LISTENING)) {
            if (subscribed) {
                announceChanges(notice);
                return;
            }
            subscribed = true;
        }
        route.sessions().toHost(answer);
    }

    /** Before the host sees the answer, so that its next message finds all of this in place. */
    private void take(Message.Response response, Reply reply) {
        RawJson id = response.id();
        if (id == null || !unanswered.removeIf(id::isSameId)) {
            return;
        }
        if (request == null || !(response instanceof Message.Result result)) {
            return;
        }
        if (is(Mcp.INITIALIZE)) {
            route.sessions().begin(packet, Session.of(reply, result));
        } else if (!isStateless()) {
            route.sessions().remember(request);
        } else if (is(Mcp.TOOLS_LIST)) {
            route.mirror().learn(result);
        }
    }

    /** The host has its acknowledgement already. What it needs now is word of what it may have missed. */
    private void announceChanges(Message.Notification acknowledged) {
        JsonPart filter = acknowledged.params().get("notifications");
        RawObject params = RawObject.EMPTY.with(Mcp.META, acknowledged.params().object(Mcp.META));
        for (String list : List.of("tools", "prompts", "resources")) {
            if (filter != null && filter.tree().path(list + "ListChanged").asBoolean(false)) {
                route.host().send(new Message.Notification(Session.changeOf(list), params));
            }
        }
    }

    private boolean settle(Refusal refusal, @Nullable Session session) throws Undelivered, InterruptedException {
        if (refusal.isBusy() || (subscribed && refusal.status() >= 500)) {
            throw new Undelivered(refusal.explain(route.endpoint()), true);
        }
        if (refusal.isUnknownSession() && session != null && session.id() != null && renewals < MOST_RENEWALS) {
            route.sessions().renew(session);
            renewals++;
            // A notification or an answer was about the lost session, and means nothing to the new one.
            return !asks;
        }
        if (refusal.isHeaderMismatch() && isStateless() && !relisted) {
            relisted = true;
            if (request != null && is(Mcp.TOOLS_CALL) && route.mirror().relistFor(request)) {
                return false;
            }
        }
        passOn(refusal);
        return true;
    }

    /** The gateway's own errors keep their code and data, since hosts choose a revision by them. */
    private void passOn(Refusal refusal) {
        Packet body = refusal.packet();
        Message.Failure failure = refusal.failure();
        RawJson id = failure == null ? null : failure.id();
        if (body != null && id != null && unanswered.removeIf(id::isSameId)) {
            route.host().send(body);
        } else if (failure != null && asks && !refusal.mayHaveRun()) {
            String why = refusal.explain(route.endpoint());
            route.host().log(why);
            answerAll(failure.error().with("message", RawJson.of("Nothing was done: " + why + ".")));
        }
        fail(refusal.explain(route.endpoint()));
    }

    private void answerAll(RawObject error) {
        List<Message.Failure> answers =
                unanswered.stream().map(id -> new Message.Failure(id, error)).toList();
        unanswered.clear();
        if (packet.batch() && !answers.isEmpty()) {
            route.host().send(new RawArray(answers.stream().map(Message::toJson).toList()));
        } else {
            answers.forEach(route.host()::send);
        }
    }

    /** Returns false if the host has cancelled it. */
    private synchronized boolean markSent(boolean now) {
        sent = now;
        return !abandoned;
    }

    private boolean isStateless() {
        return request != null && Mirror.revisionOf(request) != null;
    }
}
