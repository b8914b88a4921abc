package dev.plangate.inbound;

import dev.plangate.gate.HostRequest;
import dev.plangate.gate.Methods;
import dev.plangate.gate.Sender;
import dev.plangate.gate.Subscription;
import dev.plangate.http.Exchange;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.protocol.ErrorCode;
import dev.plangate.protocol.JsonShape;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawArray;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import dev.plangate.upstream.Audience;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** A stateless host's {@code subscriptions/listen}, for as long as its stream is open. */
final class Listening implements Audience {
    static final int LONGEST_URI = 8 * 1024;

    private static final String RESOURCES = "resourceSubscriptions";
    private static final Map<String, String> LISTS = Map.of(
            "toolsListChanged", Mcp.TOOLS_CHANGED,
            "promptsListChanged", Mcp.PROMPTS_CHANGED,
            "resourcesListChanged", Mcp.RESOURCES_CHANGED);

    private final Exchange exchange;
    private final Sender sender;
    private final RawJson id;
    private final EventStream stream;
    private final List<String> lists;
    private final List<String> uris;
    private volatile boolean acknowledged;

    /** Throws a {@link Rejection} for a malformed filter. */
    Listening(Exchange exchange, Sender sender, Message.Request request) {
        this.exchange = exchange;
        this.sender = sender;
        // A copy, so that an open stream does not keep its request's body.
        this.id = RawJson.wrap(request.id().toBytes());
        this.stream = new EventStream(exchange.loop());
        RawObject filter = request.params().object("notifications");
        this.lists = LISTS.keySet().stream()
                .filter(list -> filter.get(list) instanceof RawJson wanted && wanted.isTrue())
                .sorted()
                .toList();
        this.uris = urisIn(filter, id);
    }

    Sender sender() {
        return sender;
    }

    /** The acknowledgement names only the resources that are granted, and that their servers agreed to watch. */
    CompletableFuture<?> begin(Methods methods, HostSessions sessions) {
        Runnable forget = sessions.add(this);
        List<CompletableFuture<Subscription>> subscribing = uris.stream()
                .map(uri -> {
                    Message.Request one = new Message.Request(id, Mcp.LISTEN, RawObject.EMPTY.with("uri", uri));
                    return methods.subscribe(new HostRequest(sender, one, exchange.loop(), this), uri, this);
                })
                .toList();
        return EventLoops.resumeOn(exchange.loop(), Futures.all(subscribing)).thenAccept(subscriptions -> {
            RawObject agreed = RawObject.EMPTY;
            for (String list : lists) {
                agreed = agreed.with(list, RawJson.TRUE);
            }
            List<RawJson> watched = new ArrayList<>();
            List<Runnable> ends = new ArrayList<>(List.of(forget));
            for (int i = 0; i < uris.size(); i++) {
                Runnable end = subscriptions.get(i).end();
                if (end != null) {
                    watched.add(RawJson.of(uris.get(i)));
                    ends.add(end);
                }
            }
            stream.connect(exchange, -1, false);
            RawObject params = RawObject.EMPTY.with(
                    "notifications", uris.isEmpty() ? agreed : agreed.with(RESOURCES, new RawArray(watched)));
            send(new Message.Notification(Mcp.LISTENING, tagged(params)));
            acknowledged = true;
            exchange.whenDisconnected(() -> ends.forEach(Runnable::run));
        });
    }

    void announce(ListChange change) {
        String endpoint = sender.server() == null ? Endpoints.ALL : Endpoints.of(sender.server());
        if (lists.stream().map(LISTS::get).anyMatch(change.method()::equals)
                && change.concerns(sender.agent(), endpoint)) {
            Futures.logFailure(tell(change.notification(), false), "Announcing a change");
        }
    }

    /** Ends it gracefully. From any thread. */
    void finish() {
        send(new Message.Result(id, tagged(RawObject.EMPTY.with(Mcp.RESULT_TYPE, "complete"))));
        Futures.logFailure(stream.end(), "Ending a subscription");
    }

    @Override
    public CompletableFuture<?> tell(Message.Notification notification, boolean patient) {
        return !acknowledged
                ? Futures.done()
                : stream.send(
                        new Message.Notification(notification.method(), tagged(notification.params())),
                        EventStream.Urgency.DROPPABLE);
    }

    @Override
    public CompletableFuture<Message.Response> ask(String method, RawObject params) {
        return CompletableFuture.failedFuture(new IllegalStateException("a subscription carries no requests"));
    }

    private void send(Message message) {
        Futures.logFailure(stream.send(message, EventStream.Urgency.ESSENTIAL), "Writing to a subscription");
    }

    private RawObject tagged(RawObject paramsOrResult) {
        return paramsOrResult.withMeta(Mcp.SUBSCRIPTION_META, id);
    }

    private static List<String> urisIn(RawObject filter, RawJson id) {
        RawJson list = filter.raw(RESOURCES);
        List<RawJson> given = list == null
                ? List.of()
                : JsonShape.of(list).values() > HostSession.MOST_SUBSCRIPTIONS ? null : list.items();
        if (given == null || given.stream().anyMatch(uri -> !uri.isString() || uri.size() > LONGEST_URI)) {
            throw new Rejection(
                    HttpResponseStatus.BAD_REQUEST,
                    Message.Failure.of(
                            id,
                            ErrorCode.INVALID_PARAMS,
                            RESOURCES + " must list at most " + HostSession.MOST_SUBSCRIPTIONS + " URIs."));
        }
        return given.stream()
                .map(uri -> Objects.requireNonNull(uri.string()))
                .distinct()
                .toList();
    }
}
