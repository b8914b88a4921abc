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
import dev.plangate.rego.OwnInput;
import dev.plangate.rego.OwnRules;
import dev.plangate.rego.PolicyEngine;
import dev.plangate.rego.PolicyException;
import dev.plangate.rego.PolicyInput;
import dev.plangate.rego.Verdict;
import dev.plangate.rego.value.Value;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponse;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** Asks an OPA server for each verdict, over its Data API. */
public final class OpaEngine implements PolicyEngine, AutoCloseable {
    private static final int LARGEST_ANSWER = 1 << 20;

    private final OpaSettings settings;
    private final EventLoops loops;
    private final ConnectionPool pool;
    private CompletableFuture<Optional<String>> lastCheck = CompletableFuture.completedFuture(Optional.empty());

    public OpaEngine(OpaSettings settings, EventLoops loops, Connector connector) {
        this.settings = settings;
        this.loops = loops;
        this.pool = new ConnectionPool(connector, URI.create(settings.url() + OpaDataApi.PATH), settings.route());
    }

    @Override
    public CompletableFuture<Verdict> evaluate(PolicyInput input) {
        return post(new Query<>(
                OpaDataApi.PATH,
                () -> OpaDataApi.requestBody(input),
                (status, body) -> OpaDataApi.readResponse(input, status, body)));
    }

    /** An admin's own rules on the same server. Their input holds the arguments, so a worker writes it. */
    public OwnRules ownRules(Executor workers) {
        return new OwnRules() {
            @Override
            public CompletableFuture<Findings> evaluate(OwnInput input) {
                return CompletableFuture.supplyAsync(() -> OpaDataApi.requestBody(input), workers)
                        .thenCompose(request -> valueOf(DENY, request)
                                .thenCombine(
                                        valueOf(ASK, request),
                                        (deny, ask) -> new Findings(deny.orElse(null), ask.orElse(null))));
            }

            /** The gateway cannot see the server's copy. */
            @Override
            public String digest() {
                return "on the OPA server";
            }
        };
    }

    /** Why the server could give no verdict now; empty when it could. Those who ask together share one request. */
    public synchronized CompletableFuture<Optional<String>> fault() {
        if (lastCheck.isDone()) {
            lastCheck = valueOf(OpaDataApi.CANARY, OpaDataApi.CANARY_REQUEST.getBytes(StandardCharsets.UTF_8))
                    .thenApply(value -> value.isPresent()
                            ? Optional.<String>empty()
                            : Optional.of("the OPA server lacks the rules that `plangate policy export` writes"))
                    .exceptionally(failure -> Optional.of(Futures.describe(failure)));
        }
        return lastCheck;
    }

    @Override
    public void close() {
        pool.close();
    }

    private CompletableFuture<Optional<Value>> valueOf(String rule, byte[] request) {
        return post(new Query<>(
                OpaDataApi.path(rule),
                () -> request,
                (status, body) -> Optional.ofNullable(OpaDataApi.readResult(status, body))));
    }

    private <T> CompletableFuture<T> post(Query<T> query) {
        EventLoop loop = loops.next();
        loop.execute(() -> {
            Future<?> timer = EventLoops.after(
                    loop,
                    settings.timeout(),
                    () -> query.answer.completeExceptionally(new PolicyException(
                            "the OPA server did not answer within " + Durations.format(settings.timeout()))));
            Futures.always(query.answer, () -> timer.cancel(false));
            Futures.then(pool.borrow(loop), query::send, query::onFailure);
        });
        return query.answer;
    }

    /** One rule's value, handled on one event loop. */
    private final class Query<T> implements ResponseHandler {
        private final String path;
        private final Supplier<byte[]> request;
        private final BiFunction<Integer, byte[], T> reader;
        private final CompletableFuture<T> answer = new CompletableFuture<>();
        private final Body body = new Body(LARGEST_ANSWER);
        private int status;

        Query(String path, Supplier<byte[]> request, BiFunction<Integer, byte[], T> reader) {
            this.path = path;
            this.request = request;
            this.reader = reader;
        }

        void send(PooledConnection connection) {
            HttpHeaders headers = new DefaultHttpHeaders();
            settings.headers().forEach(headers::set);
            headers.set(HttpHeaderNames.CONTENT_TYPE, Mcp.JSON);
            connection.send(HttpMethod.POST, settings.url().getRawPath() + path, headers, request.get(), this);
            Futures.always(answer, () -> connection.abandon(this));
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
                answer.complete(reader.apply(status, body.toBytes()));
            } catch (RuntimeException e) {
                answer.completeExceptionally(e);
            }
        }

        @Override
        public void onFailure(Throwable cause) {
            answer.completeExceptionally(
                    new PolicyException("the OPA server could not be asked: " + Futures.describe(cause), cause));
        }
    }
}
