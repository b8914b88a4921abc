package dev.plangate.model;

import dev.langchain4j.http.client.HttpClient;
import dev.langchain4j.http.client.HttpClientBuilder;
import dev.langchain4j.http.client.HttpRequest;
import dev.langchain4j.http.client.SuccessfulHttpResponse;
import dev.langchain4j.http.client.sse.ServerSentEventListener;
import dev.langchain4j.http.client.sse.ServerSentEventParser;
import dev.plangate.config.CataloguedModel;
import dev.plangate.document.Durations;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.http.Connector;
import dev.plangate.http.OneRequest;
import dev.plangate.io.Futures;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The library's way to the network for one request, over the gateway's own connector, so that {@code tls} and {@code
 * proxy} mean what they do elsewhere. Every prompt leaves through {@link #execute}, which scrubs it. It follows no
 * redirect, since the key would go along.
 */
final class ModelHttp implements HttpClient, HttpClientBuilder {
    private static final int LARGEST_ANSWER = 8 << 20;

    /** A whole response, of any status. */
    record Reply(int status, HttpHeaders headers, String body) {}

    private final CataloguedModel.Endpoint endpoint;
    private final Scrubber scrubber;
    private final Connector connector;
    private final EventLoop loop;
    private volatile @Nullable OneRequest sending;
    private @Nullable Reply reply;

    ModelHttp(CataloguedModel.Endpoint endpoint, Scrubber scrubber, Connector connector, EventLoop loop) {
        this.endpoint = endpoint;
        this.scrubber = scrubber;
        this.connector = connector;
        this.loop = loop;
    }

    /** Whether the provider may have got the request. */
    boolean wasSent() {
        OneRequest last = sending;
        return last != null && last.wasSent();
    }

    /** The library's exceptions keep no headers, so what came back is read here. */
    @Nullable
    Reply reply() {
        return reply;
    }

    /** Blocks until the answer is whole, or the thread is interrupted. */
    @Override
    public SuccessfulHttpResponse execute(HttpRequest request) {
        byte[] body = Json.bytes(scrubber.clean(Providers.mended(endpoint.provider(), Json.parse(request.body()))));
        HttpHeaders headers = new DefaultHttpHeaders();
        request.headers().forEach(headers::set);
        endpoint.headers().forEach(headers::set);
        OneRequest one = new OneRequest(connector, loop, URI.create(request.url()), endpoint.route(), LARGEST_ANSWER);
        sending = one;
        CompletableFuture<OneRequest.Response> answer = one.send(HttpMethod.POST, headers, body, endpoint.timeout());
        try {
            // Bounded here too, since a loop that stops drops its timers.
            OneRequest.Response response = answer.get(endpoint.timeout().toMillis(), TimeUnit.MILLISECONDS);
            Reply whole = new Reply(
                    response.status(), response.headers(), response.body().text());
            reply = whole;
            if (whole.status / 100 != 2) {
                throw noAnswer("its endpoint answered with HTTP status " + whole.status);
            }
            return SuccessfulHttpResponse.builder()
                    .statusCode(whole.status)
                    .body(whole.body)
                    .build();
        } catch (InterruptedException e) {
            throw ModelException.interrupted();
        } catch (TimeoutException | ExecutionException e) {
            throw noAnswer(
                    Futures.cause(e) instanceof TimeoutException
                            ? "it gave no answer within " + Durations.format(endpoint.timeout())
                            : "the connection failed: " + SafeText.excerpt(Futures.describe(e)));
        } finally {
            answer.cancel(false);
        }
    }

    private static ModelException noAnswer(String why) {
        return new ModelException(ModelException.Kind.NO_ANSWER, why);
    }

    @Override
    public void execute(HttpRequest request, ServerSentEventParser parser, ServerSentEventListener listener) {
        throw new UnsupportedOperationException("answers are not streamed");
    }

    @Override
    public Duration connectTimeout() {
        return endpoint.timeout();
    }

    @Override
    public HttpClientBuilder connectTimeout(Duration ignored) {
        return this;
    }

    @Override
    public Duration readTimeout() {
        return endpoint.timeout();
    }

    @Override
    public HttpClientBuilder readTimeout(Duration ignored) {
        return this;
    }

    @Override
    public HttpClient build() {
        return this;
    }
}
