package dev.plangate.upstream;

import dev.plangate.document.SafeText;
import dev.plangate.io.Futures;
import dev.plangate.protocol.ErrorCode;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the host that a server's request or notification is for. On stdio and on a listening stream a message does not
 * say which call caused it, so a request goes to a host only when no other host could have. Safe for any thread.
 */
final class Switchboard {
    private static final int MOST_OPEN_REQUESTS = 64;

    private record Open(RawJson id, CompletableFuture<Message.Response> answer) {}

    private final Peer peer;
    private final boolean shared;
    private final Map<String, Audience> hosts = new ConcurrentHashMap<>();
    private final Set<Open> open = ConcurrentHashMap.newKeySet();
    /** The one host that this session is for, if it is. */
    private volatile @Nullable Audience soleHost;

    Switchboard(Peer peer, boolean shared) {
        this.peer = peer;
        this.shared = shared;
    }

    void attach(Client client, boolean exclusive) {
        Audience audience = client.betweenCalls();
        if (audience != null && !hosts.containsKey(client.session())) {
            hosts.put(client.session(), audience);
            soleHost = exclusive ? audience : null;
        }
    }

    void detach(String hostSession) {
        hosts.remove(hostSession);
    }

    boolean isAttached(String hostSession) {
        return hosts.containsKey(hostSession);
    }

    void withdrawAll() {
        open.forEach(request -> request.answer.cancel(false));
    }

    CompletableFuture<?> route(Message.Notification notification, @Nullable PendingRequest cause) {
        if (notification.method().equals(Mcp.CANCELLED)) {
            RawJson id = notification.params().raw("requestId");
            open.stream()
                    .filter(request -> id != null && request.id.isSameId(id))
                    .forEach(request -> request.answer.cancel(false));
            return Futures.done();
        }
        // Each host hears only of its own tasks, whichever way the news comes.
        boolean ofTask = notification.method().equals(Mcp.TASK_STATUS);
        PendingRequest call = cause != null || ofTask ? cause : soleCaller();
        Audience audience = call == null ? null : call.outbound().audience();
        if (audience != null) {
            // Waiting holds up whatever else shares the stream, so on a shared server it must be the call's own.
            return audience.tell(
                    notification, !shared || (cause != null && peer.wire().hasStreamForEachRequest()));
        }
        if (shared && !ofTask) {
            return Futures.done();
        }
        return Futures.whenAll(hosts.values().stream().map(host -> host.tell(notification, false)));
    }

    /** Completes when the request has been answered or withdrawn. */
    CompletableFuture<?> route(Message.Request request, @Nullable PendingRequest cause) {
        if (request.method().equals(Mcp.PING)) {
            peer.post(new Message.Result(request.id(), RawObject.EMPTY));
            return Futures.done();
        }
        PendingRequest call = cause != null && cause.outbound().audience() != null ? cause : soleCaller();
        Audience audience = call == null ? soleHost : call.outbound().audience();
        if (audience == null || open.size() >= MOST_OPEN_REQUESTS) {
            refuse(
                    request,
                    audience == null
                            ? "it belongs to no running call, or to one of several hosts' calls"
                            : MOST_OPEN_REQUESTS + " earlier requests are unanswered");
            return Futures.done();
        }
        Open asked = new Open(request.id(), audience.ask(request.method(), request.params()));
        open.add(asked);
        if (call != null) {
            call.openQuestions().incrementAndGet();
        }
        Futures.always(asked.answer, () -> {
            open.remove(asked);
            if (call != null) {
                call.openQuestions().decrementAndGet();
            }
        });
        Futures.then(asked.answer, response -> peer.post(response.withId(request.id())), failure -> {
            if (!(failure instanceof CancellationException)) {
                refuse(request, Futures.describe(failure));
            }
        });
        return asked.answer;
    }

    /** Of one host's running calls, the newest that is not already waiting for an answer. Null if hosts differ. */
    private @Nullable PendingRequest soleCaller() {
        List<PendingRequest> calls = peer.pending().stream()
                .filter(request -> request.outbound().hostSession() != null)
                .toList();
        if (calls.stream().map(call -> call.outbound().hostSession()).distinct().count() != 1) {
            return null;
        }
        String host = calls.get(0).outbound().hostSession();
        if (shared && peer.hostsOfCancelled().stream().anyMatch(other -> !other.equals(host))) {
            return null;
        }
        return Collections.min(
                calls,
                Comparator.<PendingRequest>comparingInt(
                                call -> call.openQuestions().get())
                        .thenComparingLong(call -> -call.id()));
    }

    private void refuse(Message.Request request, String why) {
        peer.post(Message.Failure.of(
                request.id(),
                ErrorCode.REFUSED,
                "plangate did not relay " + SafeText.quote(request.method()) + " to a host: " + why + "."));
    }
}
