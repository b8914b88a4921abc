package dev.plangate.inbound;

import dev.plangate.document.Json;
import dev.plangate.gate.Answer;
import dev.plangate.gate.HostRequest;
import dev.plangate.gate.Methods;
import dev.plangate.gate.Sender;
import dev.plangate.http.Exchange;
import dev.plangate.protocol.ErrorCode;
import dev.plangate.protocol.LogLevel;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import dev.plangate.protocol.Revision;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One request of the stateless revision. It belongs to the exchange's loop. */
final class StatelessPost {
    private static final Set<String> CACHEABLE = Set.of(
            Mcp.DISCOVER, Mcp.TOOLS_LIST, Mcp.PROMPTS_LIST, Mcp.RESOURCES_LIST, Mcp.TEMPLATES_LIST, Mcp.RESOURCES_READ);
    private static final RawJson COMPLETE = RawJson.of("complete");

    private final Exchange exchange;
    private final RequestHead head;
    private final HostSession run;
    private final Methods methods;
    private final Sender sender;
    private final @Nullable Throwable fault;

    /** With a {@code fault}, the request is refused for that. */
    StatelessPost(
            Exchange exchange,
            RequestHead head,
            StatelessHead terms,
            HostSession run,
            Methods methods,
            @Nullable Throwable fault) {
        this.exchange = exchange;
        this.head = head;
        this.run = run;
        this.methods = methods;
        this.fault = fault;
        this.sender = head.sender(
                run.id(), Revision.STATELESS, terms.capabilities(), terms.logLevel(), null, terms.paramHeaders());
    }

    static HttpResponseStatus statusOf(Message.Response response) {
        if (!(response instanceof Message.Failure error)) {
            return HttpResponseStatus.OK;
        }
        if (error.is(ErrorCode.METHOD_NOT_FOUND)) {
            return HttpResponseStatus.NOT_FOUND;
        }
        boolean badRequest = error.is(ErrorCode.HEADER_MISMATCH)
                || error.is(ErrorCode.MISSING_CAPABILITY)
                || error.is(ErrorCode.UNSUPPORTED_REVISION);
        return badRequest ? HttpResponseStatus.BAD_REQUEST : HttpResponseStatus.OK;
    }

    /** Completes when the request has been answered, or its subscription has begun. */
    CompletableFuture<?> run(Message.Request received, HostSessions sessions) {
        if (received.method().equals(Mcp.LISTEN)) {
            return new Listening(exchange, sender, received).begin(methods, sessions);
        }
        Responder responder = new Responder(exchange, head, run, this::wants, false, 1);
        HostRequest request = new HostRequest(sender, received, exchange.loop(), responder);
        // In this revision, hanging up is how a host cancels.
        exchange.whenDisconnected(request::cancel);
        responder.run(
                request,
                () -> answer(request)
                        .thenApply(answer -> answer.response() instanceof Message.Result result
                                ? new Answer(
                                        new Message.Result(result.id(), completed(request.method(), result.result())),
                                        answer.settle())
                                : answer));
        return responder.delivered();
    }

    private CompletableFuture<Answer> answer(HostRequest request) {
        if (fault != null) {
            return methods.refuse(request, fault);
        }
        return request.method().equals(Mcp.DISCOVER) ? discover(request) : methods.answer(request);
    }

    private boolean wants(Message.Notification notification) {
        LogLevel level = sender.logLevel();
        return !notification.method().equals(Mcp.LOG) || (level != null && level.admits(notification.params()));
    }

    private CompletableFuture<Answer> discover(HostRequest request) {
        return methods.introduce(sender)
                .thenApply(introduction -> Answer.of(new Message.Result(
                        request.id(),
                        introduction
                                .with("supportedVersions", RawJson.of(Json.array(Revision.dates())))
                                .withMeta(Mcp.SERVER_META, RawJson.of(Mcp.implementation())))));
    }

    /** Adds what the revision requires of a result. Lists follow grants and approvals, so none may be cached. */
    private static RawObject completed(String method, RawObject result) {
        RawObject typed = result.has(Mcp.RESULT_TYPE) ? result : result.with(Mcp.RESULT_TYPE, COMPLETE);
        if (!CACHEABLE.contains(method) || !"complete".equals(typed.string(Mcp.RESULT_TYPE))) {
            return typed;
        }
        RawJson ttl = typed.raw("ttlMs");
        return (ttl != null && ttl.number() >= 0 ? typed : typed.with("ttlMs", RawJson.of(0)))
                .with("cacheScope", "private");
    }
}
