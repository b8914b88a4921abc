package dev.plangate.oauth;

import dev.plangate.config.Route;
import dev.plangate.document.Durations;
import dev.plangate.document.Json;
import dev.plangate.http.Connector;
import dev.plangate.http.OneRequest;
import dev.plangate.io.BodyTooLargeException;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Single requests with small answers, each on a connection of its own. Nothing is retried and no redirect is followed.
 * Any thread may call; futures complete on an event loop, and fail only with {@link OAuthException}.
 */
public final class OAuthHttp {
    private static final int LARGEST_BODY = 1024 * 1024;
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final Connector connector;
    private final EventLoops loops;

    public OAuthHttp(Connector connector, EventLoops loops) {
        this.connector = connector;
        this.loops = loops;
    }

    public CompletableFuture<Reply> get(URI url, Route route, Map<String, String> headers) {
        return send(HttpMethod.GET, url, route, headers, null, new byte[0]);
    }

    public CompletableFuture<Reply> postForm(
            URI url, Route route, Map<String, String> headers, Map<String, String> form) {
        byte[] body = Forms.encode(form).getBytes(StandardCharsets.US_ASCII);
        return send(HttpMethod.POST, url, route, headers, "application/x-www-form-urlencoded", body);
    }

    public CompletableFuture<Reply> postJson(URI url, Route route, Map<String, String> headers, JsonNode json) {
        return send(HttpMethod.POST, url, route, headers, "application/json", Json.bytes(json));
    }

    private CompletableFuture<Reply> send(
            HttpMethod method, URI url, Route route, Map<String, String> extra, @Nullable String type, byte[] body) {
        Supplier<CompletableFuture<OneRequest.Response>> sending = () -> {
            HttpHeaders headers = new DefaultHttpHeaders().set(HttpHeaderNames.ACCEPT, "application/json, */*;q=0.1");
            if (type != null) {
                headers.set(HttpHeaderNames.CONTENT_TYPE, type);
            }
            extra.forEach(headers::set);
            return new OneRequest(connector, loops.next(), url, route, LARGEST_BODY)
                    .send(method, headers, body, TIMEOUT);
        };
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        Futures.then(
                Futures.attempt(sending),
                whole -> reply.complete(
                        new Reply(whole.status(), whole.headers(), whole.body().toBytes())),
                failure -> reply.completeExceptionally(
                        new OAuthException("the request to " + url.getHost() + " failed: " + describe(failure))));
        return reply;
    }

    private static String describe(Throwable failure) {
        if (failure instanceof TimeoutException) {
            return "no answer within " + Durations.format(TIMEOUT);
        }
        return failure instanceof BodyTooLargeException ? "the answer is larger than 1 MiB" : Futures.describe(failure);
    }
}
