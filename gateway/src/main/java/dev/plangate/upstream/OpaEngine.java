package dev.plangate.upstream;

import dev.plangate.config.OpaSettings;
import dev.plangate.document.Durations;
import dev.plangate.http.ConnectionPool;
import dev.plangate.http.Connector;
import dev.plangate.http.PooledConnection;
import dev.plangate.http.ResponseHandler;
import dev.plangate.io.Body;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.protocol.Mcp;
import dev.plangate.rego.OpaDataApi;
import dev.plangate.rego.PolicyEngine;
import dev.plangate.rego.PolicyException;
import dev.plangate.rego.PolicyInput;
import dev.plangate.rego.Verdict;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** Asks an OPA server for each verdict, over its Data API. */
public final class OpaEngine implements PolicyEngine, AutoCloseable {
    private static final int LARGEST_ANSWER = 1 << 20;

    private final OpaSettings settings;
    private final EventLoops loops;
    private final ConnectionPool pool;

    public OpaEngine(OpaSettings settings, EventLoops loops, Connector connector) {
        this.settings = settings;
        this.loops = loops;
        this.pool = new ConnectionPool(connector, URI.create(settings.url() + OpaDataApi.PATH), settings.route());
    }

    @Override
    public CompletableFuture<Verdict> evaluate(PolicyInput input) {
        Query query = new Query(input);
        EventLoop loop = loops.next();
        loop.execute(() -> {
            Future<?> timer = EventLoops.after(
                    loop,
                    settings.timeout(),
                    () -> query.verdict.completeExceptionally(new PolicyException(
                            "the OPA server did not answer within " + Durations.format(settings.timeout()))));
            Futures.always(query.verdict, () -> timer.cancel(false));
            Futures.then(pool.borrow(loop), query::send, query::onFailure);
        });
        return query.verdict;
    }

    @Override
    public void close() {
        pool.close();
    }

    /** One decision, handled on one event loop. */
    private final class Query implements ResponseHandler {
        private final PolicyInput input;
        private final CompletableFuture<Verdict> verdict = new CompletableFuture<>();
        private final Body body = new Body(LARGEST_ANSWER);
        private int status;

        Query(PolicyInput input) {
            this.input = input;
        }

        void send(PooledConnection connection) {
            HttpHeaders headers = new DefaultHttpHeaders();
            settings.headers().forEach(headers::set);
            headers.set(HttpHeaderNames.CONTENT_TYPE, Mcp.JSON);
            connection.send(HttpMethod.POST, headers, OpaDataApi.requestBody(input), this);
            Futures.always(verdict, () -> connection.abandon(this));
        }

        @Override
        public void onHead(HttpResponse head) {
            status = head.status().code();
        }

        @Override
        public void onContent(ByteBuffer content) {
            body.append(content);
        }

        @Override
        public void onEnd() {
            try {
                verdict.complete(OpaDataApi.readResponse(input, status, Arrays.copyOf(body.array(), body.length())));
            } catch (RuntimeException e) {
                verdict.completeExceptionally(e);
            }
        }

        @Override
        public void onFailure(Throwable cause) {
            verdict.completeExceptionally(
                    new PolicyException("the OPA server could not be asked: " + Futures.describe(cause), cause));
        }
    }
}
