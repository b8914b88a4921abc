package dev.plangate.upstream;

import dev.plangate.document.SafeText;
import dev.plangate.http.PooledConnection;
import dev.plangate.http.ResponseHandler;
import dev.plangate.io.Body;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.protocol.EventStreamDecoder;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpUtil;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads one HTTP response from a server, as JSON or as events, and passes its messages on in order. */
final class HttpResponseReader implements ResponseHandler {
    private static final int SMALL_ERROR_BYTES = 4096;

    /** What a 401 or 403 means: what to do next, and whether it shows that the request did not run. */
    record Refusal(String advice, boolean nothingRan) {}

    /**
     * How a response ended.
     *
     * @param status 0 when no head came
     * @param errorText the body of a short response with an error status
     * @param refusal what a 401 or 403 means for the token that was sent, if one was
     * @param failure why it was cut short or could not be read, if it was
     */
    record End(
            int status,
            boolean streamed,
            @Nullable String location,
            String errorText,
            @Nullable String lastEventId,
            @Nullable Duration retry,
            @Nullable Refusal refusal,
            @Nullable Throwable failure) {

        boolean isSuccess() {
            return status / 100 == 2;
        }

        /** Why it held no answer. */
        UpstreamException problem() {
            if (isSuccess() || status == 0) {
                return failure != null
                        ? UpstreamException.afterSending(failure)
                        : UpstreamException.unknown("its response held no answer to this request");
            }
            String said = "it answered with HTTP " + status;
            if (refusal != null) {
                return UpstreamException.tokenRefused(said + ": " + refusal.advice());
            }
            return switch (status) {
                case 400, 404, 405, 406, 415, 422 -> UpstreamException.rejected(said);
                case 401, 403 ->
                    UpstreamException.unknown(
                            said + "; check the server's headers or auth in the gateway's configuration");
                default ->
                    UpstreamException.unknown(status / 100 == 3 ? said + ", a redirect, which was not followed" : said);
            };
        }

        /** For the response to a request's own POST. No other can show that the request did not run. */
        UpstreamException problemOfRequest() {
            return refusal != null && refusal.nothingRan()
                    ? UpstreamException.turnedAway(Futures.describe(problem()))
                    : problem();
        }

        void requireSuccess() {
            if (!isSuccess()) {
                throw problem();
            }
        }
    }

    private final UpstreamContext context;
    private final Wire.Listener listener;
    private final @Nullable PendingRequest scope;
    private final CompletableFuture<End> end = new CompletableFuture<>();
    /** Large messages are parsed on a worker, and a host may be slow; each message waits here for those before it. */
    private CompletableFuture<?> delivered = Futures.done();

    private Consumer<HttpResponse> heads = head -> {};
    private Consumer<String> endpoints = url -> {};
    private @Nullable Function<HttpResponse, Refusal> refusals;
    private Supplier<Echoes> echoes = () -> Echoes.NONE;
    private @Nullable Refusal refusal;
    private volatile @Nullable PooledConnection connection;
    private volatile boolean abandoned;
    private volatile boolean ended;
    private @Nullable Body body;
    private @Nullable EventStreamDecoder events;
    private @Nullable String location;
    private int status;

    /** {@code scope} is the one request that may be answered here; null when any may. */
    HttpResponseReader(UpstreamContext context, Wire.Listener listener, @Nullable PendingRequest scope) {
        this.context = context;
        this.listener = listener;
        this.scope = scope;
    }

    /** Hears a head with a status of success. */
    HttpResponseReader onSuccess(Consumer<HttpResponse> listener) {
        heads = listener;
        return this;
    }

    HttpResponseReader onEndpoint(Consumer<String> listener) {
        endpoints = listener;
        return this;
    }

    /** Hears a head with 401 or 403, and says what it means. */
    void onRefusal(Function<HttpResponse, Refusal> listener) {
        refusals = listener;
    }

    /** No message that holds one of these is passed on. A stream outlasts tokens, so they are asked for each time. */
    void withhold(Supplier<Echoes> credentials) {
        echoes = credentials;
    }

    boolean carriesTheSession() {
        return scope == null;
    }

    /** Completes, and never fails, after the last message has been passed on. */
    CompletableFuture<End> end() {
        return end;
    }

    void readFrom(PooledConnection source) {
        connection = source;
        if (abandoned) {
            source.loop().execute(this::abandon);
        }
    }

    /** Hangs up, from any thread. */
    void abandon() {
        abandoned = true;
        PooledConnection source = connection;
        if (source != null) {
            EventLoops.runOn(source.loop(), () -> source.abandon(this));
        }
    }

    void abandonAfter(Duration time) {
        PooledConnection source = connection;
        if (source == null) {
            abandon();
        } else if (!ended) {
            Future<?> timer = EventLoops.after(source.loop(), time, this::abandon);
            Futures.always(end, () -> timer.cancel(false));
        }
    }

    @Override
    public void onHead(HttpResponse head) {
        status = head.status().code();
        location = head.headers().get(HttpHeaderNames.LOCATION);
        String type = head.headers().get(HttpHeaderNames.CONTENT_TYPE, "");
        if (status / 100 == 2) {
            heads.accept(head);
        } else if (refusals != null && (status == 401 || status == 403)) {
            refusal = refusals.apply(head);
        }
        if (status / 100 == 2 && type.regionMatches(true, 0, Mcp.EVENT_STREAM, 0, Mcp.EVENT_STREAM.length())) {
            events = new EventStreamDecoder(this::newBody, this::deliver).onEndpoint(endpoints);
        } else {
            body = newBody();
            body.expect(HttpUtil.getContentLength(head, 0L));
        }
    }

    @Override
    public void onContent(ByteBuffer content) {
        if (events != null) {
            events.feed(content);
            Objects.requireNonNull(connection).pauseUntil(this, delivered);
        } else if (body != null) {
            body.append(content);
        }
    }

    @Override
    public void onEnd() {
        Body whole = body;
        boolean isError = status / 100 != 2;
        String errorText = whole != null && isError && whole.length() <= SMALL_ERROR_BYTES ? whole.text() : "";
        // An error about the session is for the gateway to act on, though it may bear the request's id.
        boolean aboutSession = (status == 400 || status == 404) && mentionsSession(errorText);
        if (whole != null
                && whole.length() > 0
                && scope != null
                && scope.isReal()
                && !aboutSession
                && refusal == null) {
            body = null;
            delivered =
                    EventLoops.afterOthers(Objects.requireNonNull(connection).loop(), whole);
            deliver(whole);
        }
        finish(errorText, null);
    }

    @Override
    public void onFailure(Throwable cause) {
        finish("", cause);
    }

    static boolean mentionsSession(String errorText) {
        return errorText.toLowerCase(Locale.ROOT).contains("session");
    }

    /** Where it is known whose answer this is, a server that stalls half way holds only that agent's memory. */
    private Body newBody() {
        Body fresh = context.newResultBody();
        if (scope != null) {
            scope.charge(fresh);
        }
        return fresh;
    }

    private void deliver(Body message) {
        delivered = delivered.thenCompose(before -> Futures.either(
                context.workers().runIf(message.isLarge(), () -> passable(message)),
                parsed -> listener.onMessages(parsed, message, scope).thenApply(ready -> message),
                failure -> {
                    message.close();
                    // With an error status, that is the better explanation.
                    if (scope != null && status / 100 == 2) {
                        scope.fail(failure);
                    }
                    return CompletableFuture.completedFuture(message);
                }));
    }

    /** Whatever comes with a credential is dropped, and the request that it answers fails. */
    private List<Message> passable(Body message) {
        String echoed = echoes.get().foundIn(message);
        if (echoed == null) {
            return context.parser().parse(message).messages();
        }
        UpstreamException why = UpstreamException.withheld(
                "its answer holds the credential that the gateway sent it as " + SafeText.quote(echoed));
        List<Message> messages;
        try {
            messages = context.parser().parse(message).messages();
        } catch (RuntimeException unreadable) {
            // A parser's complaint may quote the text.
            throw why;
        }
        for (Message each : messages) {
            if (scope != null && !(each instanceof Message.Notification)) {
                scope.fail(why);
            } else if (each instanceof Message.Response response && response.id() != null) {
                listener.onUnreadable(response.id().counter(), why);
            }
        }
        return List.of();
    }

    private void finish(String errorText, @Nullable Throwable failure) {
        ended = true;
        if (body != null) {
            body.close();
        }
        if (events != null) {
            events.close();
        }
        End how = new End(
                status,
                events != null,
                location,
                errorText,
                events == null ? null : events.lastEventId(),
                events == null ? null : events.retry(),
                refusal,
                failure);
        Futures.always(delivered, () -> end.complete(how));
    }
}
