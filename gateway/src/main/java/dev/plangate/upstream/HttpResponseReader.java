package dev.plangate.upstream;

import dev.plangate.http.ResponseHandler;
import dev.plangate.io.Body;
import dev.plangate.io.Futures;
import dev.plangate.protocol.EventStreamDecoder;
import dev.plangate.protocol.Mcp;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads one HTTP response from a server, as JSON or as events, and passes its messages on in order. */
final class HttpResponseReader implements ResponseHandler {
    private static final int SMALL_ERROR_BYTES = 4096;

    private final HttpWire wire;
    private final UpstreamContext context;
    private final Wire.Listener listener;
    /** On a response opened for no request, this one matches nothing, so no reply can come that way. */
    private final PendingRequest request;

    private final CompletableFuture<Void> done = new CompletableFuture<>();
    /** Large messages are parsed on a worker; each message waits here for those before it. */
    private CompletableFuture<?> delivered = CompletableFuture.completedFuture(null);

    private @Nullable Body body;
    private @Nullable EventStreamDecoder events;
    private volatile int status;
    private volatile boolean ended;

    HttpResponseReader(
            HttpWire wire, UpstreamContext context, Wire.Listener listener, @Nullable PendingRequest request) {
        this.wire = wire;
        this.context = context;
        this.listener = listener;
        this.request = request != null ? request : new PendingRequest(-1, progress -> {});
    }

    /** Fails unless the whole response came, with a status of success. */
    CompletableFuture<Void> done() {
        return done;
    }

    boolean hasEnded() {
        return ended;
    }

    boolean wasRefused() {
        return status != 0 && status < 500 && events == null;
    }

    @Override
    public void onHead(HttpResponse head) {
        status = head.status().code();
        String session = head.headers().get(Mcp.SESSION_HEADER);
        if (session != null && isSuccess()) {
            wire.onSessionNamed(session);
        }
        String type = head.headers().get(HttpHeaderNames.CONTENT_TYPE, "");
        if (isSuccess() && type.regionMatches(true, 0, Mcp.EVENT_STREAM, 0, Mcp.EVENT_STREAM.length())) {
            events = new EventStreamDecoder(context::newResultBody, this::deliver);
        } else {
            body = context.newResultBody();
            body.expect(HttpUtil.getContentLength(head, 0L));
        }
    }

    @Override
    public void onContent(ByteBuffer content) {
        if (events != null) {
            events.feed(content);
        } else if (body != null) {
            body.append(content);
        }
    }

    @Override
    public void onEnd() {
        ended = true;
        Body whole = body;
        // A 404 on the listening stream says little: many servers simply have no such route.
        if (status == 404 && wire.hasSession() && isForRequest()) {
            wire.onSessionForgotten();
            onFailure(UpstreamException.notRun("it no longer knows the gateway's session (HTTP 404)"));
            return;
        }
        if (whole != null && status == 400 && wire.hasSession() && isForRequest() && mentionsSession(whole)) {
            // Many servers say this in place of 404. It does not prove that nothing ran, so nothing is resent.
            wire.onSessionForgotten();
        }
        if (whole != null && whole.length() > 0 && isForRequest()) {
            body = null;
            deliver(whole);
        }
        release();
        Futures.always(delivered, this::finish);
    }

    @Override
    public void onFailure(Throwable cause) {
        ended = true;
        release();
        Futures.always(delivered, () -> {
            request.fail(cause);
            done.completeExceptionally(UpstreamException.afterSending(cause));
        });
    }

    private void deliver(Body message) {
        delivered = delivered
                .thenCompose(before -> context.workers()
                        .runIf(message.isLarge(), () -> context.parser().parse(message)))
                .handle((parsed, failure) -> {
                    if (failure == null) {
                        listener.onMessages(parsed.messages(), message, request);
                    } else {
                        message.close();
                        // Otherwise the status is the better explanation.
                        if (isSuccess()) {
                            request.fail(failure);
                        }
                    }
                    return message;
                });
    }

    private void finish() {
        if (!isSuccess()) {
            UpstreamException refused = UpstreamException.unknown("it answered with HTTP " + status + advice());
            request.fail(refused);
            done.completeExceptionally(refused);
            return;
        }
        if (!request.reply().isDone()) {
            request.fail(UpstreamException.unknown("its response held no answer to this request"));
        }
        done.complete(null);
    }

    private String advice() {
        if (status == 401 || status == 403) {
            return "; check the server's headers in the gateway's configuration";
        }
        return status / 100 == 3 ? ", a redirect, which is not followed; configure the URL that it leads to" : "";
    }

    private boolean isSuccess() {
        return status / 100 == 2;
    }

    private boolean isForRequest() {
        return request.id() >= 0;
    }

    private static boolean mentionsSession(Body error) {
        return error.length() <= SMALL_ERROR_BYTES
                && error.text().toLowerCase(Locale.ROOT).contains("session");
    }

    private void release() {
        if (body != null) {
            body.close();
        }
        if (events != null) {
            events.close();
        }
    }
}
