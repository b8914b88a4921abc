package dev.plangate.model;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plangate.config.CataloguedModel;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.document.Sha256;
import dev.plangate.http.RetryAfter;
import dev.plangate.io.Pause;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** When each model may next be asked. One call's refusal holds back all of this gateway's calls to that model. */
final class RateLimits {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(500);

    /** A provider counts by model and key, however many entries of the catalogue name them. */
    private record Quota(URI url, String model, String keyDigest) {
        static Quota of(CataloguedModel model) {
            CataloguedModel.Endpoint endpoint = Objects.requireNonNull(model.endpoint());
            return new Quota(endpoint.url(), model.model(), Sha256.hex(Objects.toString(endpoint.key(), "")));
        }
    }

    private final Cache<Quota, Pause> pauses =
            Caffeine.newBuilder().maximumSize(1_000).build();
    private final Clock clock;
    private final Models.Sleeper sleeper;

    RateLimits(Clock clock, Models.Sleeper sleeper) {
        this.clock = clock;
        this.sleeper = sleeper;
    }

    /** Blocks until the model's turn has come, or throws when that is further off than {@code patience}. */
    void awaitTurn(CataloguedModel model, Duration patience) {
        Instant last = clock.instant().plus(patience);
        for (Pause pause = pauses.getIfPresent(Quota.of(model));
                pause != null && pause.lastsAt(clock.instant());
                pause = pauses.getIfPresent(Quota.of(model))) {
            Instant turn = pause.until();
            if (turn.isAfter(last)) {
                throw new ModelException(
                        ModelException.Kind.NO_ANSWER,
                        "the model " + SafeText.quote(model.name()) + " is not to be asked before "
                                + turn.truncatedTo(ChronoUnit.SECONDS) + ", which is beyond models.patience");
            }
            try {
                sleeper.sleep(Duration.between(clock.instant(), turn));
            } catch (InterruptedException e) {
                throw ModelException.interrupted();
            }
        }
    }

    /** After a failure that may pass: what the provider asked for, or else a pause that doubles with each attempt. */
    void holdBack(CataloguedModel model, ModelHttp.@Nullable Reply reply, int attempt) {
        Duration asked = reply == null ? Duration.ZERO : askedFor(reply);
        Duration pause = asked.isZero() ? FIRST_PAUSE.multipliedBy(1L << (attempt - 1)) : asked;
        pauses.asMap()
                .merge(
                        Quota.of(model),
                        Pause.of(clock.instant(), pause),
                        (earlier, next) -> earlier.lastsAt(next.until()) ? earlier : next);
    }

    /** OpenAI also gives milliseconds, and Gemini gives only a {@code RetryInfo} in its body. */
    private Duration askedFor(ModelHttp.Reply reply) {
        List<Duration> asked = new ArrayList<>();
        asked.add(RetryAfter.of(reply.headers().get(HttpHeaderNames.RETRY_AFTER, ""), clock.instant()));
        asked.add(amount(reply.headers().get("retry-after-ms", ""), 1));
        try {
            for (JsonNode detail : Json.parse(reply.body()).at("/error/details")) {
                asked.add(amount(detail.path("retryDelay").stringValue("").replace("s", ""), 1_000));
            }
        } catch (JacksonException | NumberFormatException notJson) {
            // A proxy's page, which asks for nothing.
        }
        return Collections.min(List.of(Collections.max(asked), RetryAfter.LONGEST));
    }

    private static Duration amount(String number, long millisEach) {
        return number.matches("[0-9]{1,9}(\\.[0-9]{1,9})?")
                ? Duration.ofMillis((long) Math.ceil(Double.parseDouble(number) * millisEach))
                : Duration.ZERO;
    }
}
