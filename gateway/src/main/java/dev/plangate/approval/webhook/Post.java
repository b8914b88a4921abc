package dev.plangate.approval.webhook;

import dev.plangate.config.WebhookSettings;
import dev.plangate.document.Durations;
import dev.plangate.http.Connector;
import dev.plangate.http.OneRequest;
import dev.plangate.http.RetryAfter;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/** One attempt to deliver a post, signed by the Standard Webhooks scheme. */
final class Post {
    /**
     * @param problem null on success; safe to log, since it never holds the receiver's words or address
     * @param retryAfter the pause that the receiver asked for, or zero
     */
    record Result(@Nullable String problem, boolean worthRetrying, Duration retryAfter) {}

    private Post() {}

    /** Never fails. */
    static CompletableFuture<Result> send(
            WebhookSettings to, String id, byte[] body, Connector connector, EventLoop loop, Clock clock) {
        return new OneRequest(connector, loop, to.url(), to.route(), 0)
                .readingBodyIf(status -> false)
                .send(HttpMethod.POST, headers(to, id, body, clock.instant()), body, to.timeout())
                .handle((response, failure) -> failure == null
                        ? resultOf(response, clock.instant())
                        : new Result(describe(failure, to), true, Duration.ZERO));
    }

    private static Result resultOf(OneRequest.Response response, Instant now) {
        int status = response.status();
        return new Result(
                status / 100 == 2 ? null : "HTTP status " + status,
                status >= 500 || status == 408 || status == 429,
                RetryAfter.of(response.headers().get(HttpHeaderNames.RETRY_AFTER, ""), now));
    }

    /** The failure's message names the host, which may be all of the URL that matters. */
    private static String describe(Throwable failure, WebhookSettings to) {
        Throwable root = Objects.requireNonNullElse(failure.getCause(), failure);
        return failure instanceof TimeoutException
                ? "no answer within " + Durations.format(to.timeout())
                : "the connection failed with " + root.getClass().getSimpleName();
    }

    private static HttpHeaders headers(WebhookSettings to, String id, byte[] body, Instant now) {
        HttpHeaders headers = new DefaultHttpHeaders();
        to.headers().forEach(headers::set);
        headers.set(HttpHeaderNames.CONTENT_TYPE, "application/json")
                .set("webhook-id", id)
                .set("webhook-timestamp", Long.toString(now.getEpochSecond()));
        if (to.secret() != null) {
            headers.set("webhook-signature", "v1," + sign(to.secret(), id + "." + now.getEpochSecond() + ".", body));
        }
        return headers;
    }

    private static String sign(SecretKey secret, String head, byte[] body) {
        try {
            Mac mac = Mac.getInstance(secret.getAlgorithm());
            mac.init(secret);
            mac.update(head.getBytes(StandardCharsets.US_ASCII));
            return Base64.getEncoder().encodeToString(mac.doFinal(body));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has HMAC-SHA-256", e);
        }
    }
}
