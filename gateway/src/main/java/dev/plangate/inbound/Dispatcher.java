package dev.plangate.inbound;

import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.gate.Answer;
import dev.plangate.gate.Gate;
import dev.plangate.gate.Sender;
import dev.plangate.gate.ToolCall;
import dev.plangate.gate.Toolbox;
import dev.plangate.http.Exchange;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.io.OverloadedException;
import dev.plangate.protocol.ErrorCode;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.MessageParser;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import dev.plangate.protocol.Revision;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Gives each message of a POST its rule. Nothing here reaches a server: only the {@link Gate} can. */
public final class Dispatcher {
    private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
    private static final int LARGEST_CAPABILITIES = 8 * 1024;

    private final Gate gate;
    private final Toolbox toolbox;
    private final HostSessions sessions;

    public Dispatcher(Gate gate, Toolbox toolbox, HostSessions sessions) {
        this.gate = gate;
        this.toolbox = toolbox;
        this.sessions = sessions;
    }

    /** Completes when the POST has been answered, or fails with why it must be turned away. On the exchange's loop. */
    CompletableFuture<Void> dispatch(Exchange exchange, RequestHead head, MessageParser.Parsed parsed) {
        Message only = parsed.batch() ? null : checked(parsed.messages().get(0));
        if (only instanceof Message.Invalid invalid) {
            throw new Rejection(HttpResponseStatus.BAD_REQUEST, invalid.toFailure());
        }
        if (only instanceof Message.Request request && request.method().equals(Mcp.INITIALIZE)) {
            return initialize(exchange, head, request);
        }
        Revision named = head.revision();
        return EventLoops.resumeOn(exchange.loop(), sessions.find(head)).thenCompose(session -> {
            if (parsed.batch() && !(session.revision().allowsBatches() && (named == null || named.allowsBatches()))) {
                throw Rejection.badRequest("Only revision 2025-03-26 has batches. Send each message by itself.");
            }
            return new Post(exchange, head, session, parsed).run();
        });
    }

    private CompletableFuture<Void> initialize(Exchange exchange, RequestHead head, Message.Request request) {
        Revision revision =
                Objects.requireNonNullElse(Revision.of(request.params().string("protocolVersion")), Revision.NEWEST);
        RawJson offered = request.params().raw("capabilities");
        String capabilities = offered != null && offered.isObject() && offered.size() <= LARGEST_CAPABILITIES
                ? offered.toString()
                : "{}";
        ObjectNode own = Json.object();
        own.putObject("tools").put("listChanged", true);
        RawObject result = RawObject.EMPTY
                .with("protocolVersion", RawJson.of(revision.date()))
                .with("capabilities", RawJson.of(own))
                .with("serverInfo", RawJson.of(Mcp.implementation()));
        return EventLoops.resumeOn(exchange.loop(), sessions.open(head, revision, capabilities))
                .thenCompose(session -> {
                    exchange.responseHeaders().set(Mcp.SESSION_HEADER, session.id());
                    Responder responder = new Responder(exchange, head, false, 1);
                    responder.answer(Answer.of(new Message.Result(request.id(), result)));
                    return responder.done();
                });
    }

    /** A request without an id could get no verdict, so it is refused instead of being dropped in silence. */
    private static Message checked(Message message) {
        return message instanceof Message.Notification notification
                        && !notification.method().startsWith("notifications/")
                ? new Message.Invalid(null, SafeText.quote(notification.method()) + " is a request, and needs an id")
                : message;
    }

    /** The messages of one POST in a session. */
    private final class Post {
        private final Exchange exchange;
        private final HostSession session;
        private final Sender sender;
        private final List<Message> expectingAnswers = new ArrayList<>(1);
        private final List<Message.Notification> notifications = new ArrayList<>(0);
        private final List<ToolCall> calls = new ArrayList<>(1);
        private final Responder responder;

        Post(Exchange exchange, RequestHead head, HostSession session, MessageParser.Parsed parsed) {
            this.exchange = exchange;
            this.session = session;
            this.sender = head.sender(session);
            // The gateway asks hosts nothing, so a response from one is dropped.
            for (Message received : parsed.messages()) {
                Message message = checked(received);
                if (message instanceof Message.Notification notification) {
                    notifications.add(notification);
                } else if (!(message instanceof Message.Response)) {
                    expectingAnswers.add(message);
                }
            }
            this.responder = new Responder(exchange, head, parsed.batch(), expectingAnswers.size());
        }

        CompletableFuture<Void> run() {
            for (Message message : expectingAnswers) {
                if (message instanceof Message.Request request) {
                    Futures.then(
                            EventLoops.resumeOn(exchange.loop(), answer(request)),
                            responder::answer,
                            failure -> responder.answer(failed(request, failure)));
                } else {
                    responder.answer(Answer.of(((Message.Invalid) message).toFailure()));
                }
            }
            notifications.forEach(this::take);
            if (expectingAnswers.isEmpty()) {
                exchange.respond(HttpResponseStatus.ACCEPTED);
                return CompletableFuture.completedFuture(null);
            }
            exchange.whenDisconnected(() -> calls.forEach(ToolCall::disconnect));
            return responder.done();
        }

        private CompletableFuture<Answer> answer(Message.Request request) {
            return switch (request.method()) {
                case Mcp.TOOLS_CALL -> callTool(request);
                case Mcp.TOOLS_LIST ->
                    toolbox.list(sender).thenApply(tools -> Answer.of(new Message.Result(request.id(), tools)));
                case Mcp.PING -> now(new Message.Result(request.id(), RawObject.EMPTY));
                case Mcp.INITIALIZE ->
                    now(new Message.Invalid(request.id(), "initialize cannot be part of a batch").toFailure());
                default -> gate.refuseMethod(sender, request);
            };
        }

        private CompletableFuture<Answer> callTool(Message.Request request) {
            String name = request.params().string("name");
            if (name == null) {
                return now(Message.Failure.of(request.id(), ErrorCode.INVALID_PARAMS, "params.name must name a tool."));
            }
            ToolCall call = new ToolCall(sender, request, exchange.loop(), responder::tell);
            calls.add(call);
            session.begin(call);
            return gate.call(call, name).whenComplete((answer, failure) -> session.finish(call));
        }

        /** Only a cancellation has a rule; no notification is relayed. */
        private void take(Message.Notification notification) {
            RawJson requestId = notification.params().raw("requestId");
            if (notification.method().equals(Mcp.CANCELLED) && requestId != null) {
                session.cancel(requestId);
            }
        }

        private static CompletableFuture<Answer> now(Message.Response response) {
            return CompletableFuture.completedFuture(Answer.of(response));
        }

        private static Answer failed(Message.Request request, Throwable failure) {
            if (failure instanceof OverloadedException) {
                return Answer.of(Message.Failure.of(
                        request.id(), ErrorCode.TURNED_AWAY, "The gateway is busy: " + failure.getMessage() + "."));
            }
            LOG.error("A request failed with an unexpected error", failure);
            return Answer.of(Message.Failure.of(
                    request.id(),
                    ErrorCode.INTERNAL_ERROR,
                    "The gateway failed, and a call may have run; its log has the cause."));
        }
    }
}
