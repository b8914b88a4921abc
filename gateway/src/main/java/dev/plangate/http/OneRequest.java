package dev.plangate.http;

import dev.plangate.config.Route;
import dev.plangate.io.Body;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** One request on a connection of its own, with its response in memory. Nothing is retried, and no redirect is followed. */
public final class OneRequest {
    /** Of any status. A body that was not read is empty. */
    public record Response(int status, HttpHeaders headers, Body body) {}

    private final ConnectionPool pool;
    private final EventLoop loop;
    private final Body body;
    private final CompletableFuture<Response> response = new CompletableFuture<>();
    private IntPredicate readsBody = status -> true;
    private volatile boolean sent;

    public OneRequest(Connector connector, EventLoop loop, URI url, Route route, int largestBody) {
        this.pool = new ConnectionPool(connector, url, route);
        this.loop = loop;
        this.body = new Body(largestBody);
    }

    /** With any other status, the response is complete at its head. */
    public OneRequest readingBodyIf(IntPredicate status) {
        readsBody = status;
        return this;
    }

    /**
     * Once, from any thread. Completes on the loop, or fails with a {@link TimeoutException}, a {@code
     * BodyTooLargeException} or the connection's fault. Cancelling it hangs up.
     */
    public CompletableFuture<Response> send(HttpMethod method, HttpHeaders headers, byte[] content, Duration timeout) {
        try {
            loop.execute(() -> connectAndSend(method, headers, content, timeout));
        } catch (RejectedExecutionException stopped) {
            response.completeExceptionally(stopped);
        }
        return response;
    }

    /** Whether the server may have got it. */
    public boolean wasSent() {
        return sent;
    }

    private void connectAndSend(HttpMethod method, HttpHeaders headers, byte[] content, Duration timeout) {
        Future<?> timer = EventLoops.after(loop, timeout, () -> response.completeExceptionally(new TimeoutException()));
        afterwards(() -> {
            timer.cancel(false);
            pool.close();
        });
        CompletableFuture<Void> sending = Futures.attempt(() -> pool.borrow(loop))
                .thenAccept(connection -> {
                    if (response.isDone()) {
                        connection.release();
                        return;
                    }
                    sent = true;
                    Gathering gathering = new Gathering();
                    afterwards(() -> connection.abandon(gathering));
                    connection.send(method, headers, content, gathering);
                });
        Futures.then(sending, begun -> {}, response::completeExceptionally);
    }

    /** As a task of its own, since the connection may be in the middle of the response when that is complete. */
    private void afterwards(Runnable tidy) {
        Futures.always(response, () -> {
            if (!loop.isShuttingDown()) {
                loop.execute(tidy);
            }
        });
    }

    private final class Gathering implements ResponseHandler {
        private @Nullable Response gathered;

        @Override
        public void onHead(HttpResponse head) {
            gathered = new Response(head.status().code(), head.headers(), body);
            if (!readsBody.test(gathered.status())) {
                response.complete(gathered);
            }
        }

        @Override
        public void onContent(ByteBuffer content) {
            if (!response.isDone()) {
                body.append(content);
            }
        }

        @Override
        public void onEnd() {
            response.complete(Objects.requireNonNull(gathered));
        }

        @Override
        public void onFailure(Throwable cause) {
            response.completeExceptionally(cause);
        }
    }
}
