package dev.plangate.discovery;

import dev.plangate.bundle.Network;
import dev.plangate.card.Sentence;
import dev.plangate.config.DiscoverySettings;
import dev.plangate.document.Field;
import dev.plangate.document.InvalidFieldException;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.document.Sha256;
import dev.plangate.http.OneRequest;
import dev.plangate.http.RetryAfter;
import dev.plangate.io.Disk;
import dev.plangate.io.Futures;
import dev.plangate.io.Pause;
import dev.plangate.io.Workers;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A copy of one registry's whole list, in memory and on the disk. A registry matches names only, and a query would tell it
 * what an agent wants, so none is sent. Reading goes on in the background, and resumes where it stopped.
 */
final class Registry {
    private static final Logger LOG = LoggerFactory.getLogger(Registry.class);
    private static final int LARGEST_PAGE = 4 << 20;
    private static final int PAGE = 100;
    private static final int MOST_PAGES = 1_000;
    private static final long MOST_BYTES = 64L << 20;
    private static final int MOST_RETRIES = 2;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(30);
    private static final Duration LONGEST_PAUSE = Duration.ofDays(1);

    /** @param complete whether the listings are all that the registry has */
    record Copy(List<Listing> listings, boolean complete, List<Sentence> notes) {}

    private final DiscoverySettings.Registry settings;
    private final Network network;
    private final Workers workers;
    private final Clock clock;
    private final Path file;

    // All guarded by this.
    private Map<String, Listing> earlier = new LinkedHashMap<>();
    private Map<String, Listing> current = new LinkedHashMap<>();
    private final Set<String> cursors = new HashSet<>();
    private @Nullable String cursor;
    private Instant finished = Instant.EPOCH;
    private Instant notBefore = Instant.EPOCH;
    private long bytes;
    private int malformed;
    private String problem = "";
    private boolean unsaved;
    private CompletableFuture<?> reading = Futures.done();

    /** Blocks on the disk. */
    Registry(DiscoverySettings.Registry settings, Path folder, Network network, Workers workers, Clock clock) {
        this.settings = settings;
        this.network = network;
        this.workers = workers;
        this.clock = clock;
        this.file =
                folder.resolve("registries").resolve(Sha256.hex(settings.url().toString()) + ".json");
        load();
    }

    /** Completes when the copy is fresh, or cannot be made so now. */
    synchronized CompletableFuture<?> refresh(Duration maxAge, Duration timeout) {
        Instant now = clock.instant();
        boolean isFresh = Pause.of(finished, maxAge).lastsAt(now);
        if (reading.isDone() && !isFresh && !new Pause(notBefore.minus(LONGEST_PAUSE), notBefore).lastsAt(now)) {
            problem = "";
            reading = next(timeout, 0).exceptionally(failure -> {
                stop(describe(failure), AFTER_FAILURE);
                return null;
            });
        }
        return reading;
    }

    synchronized Copy copy() {
        Map<String, Listing> all = new LinkedHashMap<>(earlier);
        all.putAll(current);
        all.values().removeIf(listing -> listing.status() == Listing.Status.DELETED);
        Sentence subject = Sentence.of("The registry ").name(settings.toString());
        String kept = all.isEmpty() ? "" : " What was read earlier was searched.";
        List<Sentence> notes = new ArrayList<>();
        if (!reading.isDone()) {
            notes.add(subject.words(" has not given its whole list yet." + kept));
        } else if (!problem.isEmpty()) {
            notes.add(subject.words(" could not be read: ").value(problem).words("." + kept));
        }
        if (malformed > 0) {
            notes.add(subject.words(" lists malformed entries, which were skipped: " + malformed + "."));
        }
        return new Copy(List.copyOf(all.values()), reading.isDone() && problem.isEmpty(), notes);
    }

    /** Blocks on the disk. A copy that cannot be saved is only read again. */
    synchronized void save() {
        if (!unsaved) {
            return;
        }
        unsaved = false;
        ObjectNode json = Json.object()
                .put("cursor", cursor)
                .put("finished", finished.toEpochMilli())
                .put("not_before", notBefore.toEpochMilli())
                .put("bytes", bytes)
                .put("malformed", malformed)
                .put("problem", problem);
        // As text, so that no whole list is ever one tree.
        json.set(
                "earlier",
                Json.array(earlier.values().stream().map(Listing::toText).toList()));
        json.set(
                "current",
                Json.array(current.values().stream().map(Listing::toText).toList()));
        try {
            Disk.replacePrivately(file, Json.bytes(json));
        } catch (IOException e) {
            LOG.warn("The list of {} could not be cached in {}: {}", settings, file, Futures.describe(e));
        }
    }

    private synchronized void load() {
        try {
            Field json = Field.root(Json.parse(Files.readAllBytes(file)));
            json.get("earlier").items().forEach(item -> put(earlier, cached(item)));
            json.get("current").items().forEach(item -> put(current, cached(item)));
            cursor = json.get("cursor").orNull(Field::text);
            finished = Instant.ofEpochMilli(json.get("finished").integer(0, Long.MAX_VALUE));
            notBefore = Instant.ofEpochMilli(json.get("not_before").integer(0, Long.MAX_VALUE));
            bytes = json.get("bytes").integer(0, Long.MAX_VALUE);
            malformed = (int) json.get("malformed").integer(0, Integer.MAX_VALUE);
            problem = json.get("problem").text();
        } catch (IOException | JacksonException | InvalidFieldException absentOrDamaged) {
            earlier.clear();
            startOver();
            finished = Instant.EPOCH;
        }
    }

    private Listing cached(Field item) {
        return Listing.read(Field.root(Json.parse(item.text())), settings.toString());
    }

    private synchronized CompletableFuture<Void> next(Duration timeout, int retries) {
        String query = "?version=latest&limit=" + PAGE
                + (cursor == null
                        ? ""
                        : "&cursor="
                                + URLEncoder.encode(cursor, StandardCharsets.UTF_8)
                                        .replace("+", "%20"));
        URI url = URI.create(settings.url() + "/v0.1/servers" + query);
        return Futures.attempt(() -> get(url, timeout))
                .thenCompose(reply -> workers.compose(() -> take(reply, timeout, retries)));
    }

    private CompletableFuture<OneRequest.Response> get(URI url, Duration timeout) {
        HttpHeaders headers = new DefaultHttpHeaders().set(HttpHeaderNames.ACCEPT, "application/json");
        settings.headers().forEach(headers::set);
        return new OneRequest(network.connector(), network.loops().next(), url, settings.route(), LARGEST_PAGE)
                .send(HttpMethod.GET, headers, new byte[0], timeout);
    }

    private synchronized CompletableFuture<Void> take(OneRequest.Response reply, Duration timeout, int retries) {
        if (reply.status() == 200) {
            return takePage(reply.body().text()) ? next(timeout, 0) : Futures.done();
        }
        Optional<Duration> asked = pauseAskedBy(reply);
        if (asked.isPresent() && asked.get().compareTo(LONGEST_WAIT) <= 0 && retries < MOST_RETRIES) {
            return new CompletableFuture<Boolean>()
                    .completeOnTimeout(true, asked.get().toMillis(), TimeUnit.MILLISECONDS)
                    .thenCompose(waited -> next(timeout, retries + 1));
        }
        if (reply.status() == 400) {
            // A cursor from an earlier day may no longer be known.
            startOver();
        }
        stop("it answered with HTTP " + reply.status(), asked.orElse(AFTER_FAILURE));
        return Futures.done();
    }

    /** Whether there is another page. */
    private boolean takePage(String body) {
        JsonNode page = Json.parse(body);
        if (!page.path("servers").isArray() && !page.path("servers").isNull()) {
            throw new CompletionException(new IOException("its answer has no list of servers"));
        }
        unsaved = true;
        if (cursor == null) {
            malformed = 0;
        }
        for (JsonNode item : page.path("servers")) {
            try {
                Listing listing = Listing.read(Field.root(item), settings.toString());
                bytes += listing.entry().getBytes(StandardCharsets.UTF_8).length;
                put(current, listing);
            } catch (InvalidFieldException e) {
                malformed++;
            }
        }
        String following = page.at("/metadata/nextCursor").stringValue("");
        boolean endless = !following.isEmpty()
                && (!cursors.add(Sha256.hex(following)) || cursors.size() >= MOST_PAGES || bytes > MOST_BYTES);
        if (following.isEmpty() || endless) {
            problem = endless ? "its list repeats itself, or is too long" : "";
            earlier = current;
            finished = clock.instant();
            startOver();
            save();
            return false;
        }
        cursor = following;
        return true;
    }

    private static void put(Map<String, Listing> listings, Listing listing) {
        if (listing.status() != Listing.Status.SUPERSEDED) {
            listings.put(listing.name(), listing);
        }
    }

    private void startOver() {
        current = new LinkedHashMap<>();
        cursor = null;
        cursors.clear();
        bytes = 0;
    }

    private synchronized void stop(String why, Duration pause) {
        problem = SafeText.excerpt(why);
        notBefore = clock.instant().plus(pause);
        unsaved = true;
    }

    private Optional<Duration> pauseAskedBy(OneRequest.Response reply) {
        String header = reply.headers().get(HttpHeaderNames.RETRY_AFTER);
        if (header == null || (reply.status() != 429 && reply.status() != 503)) {
            return Optional.empty();
        }
        return RetryAfter.upTo(LONGEST_PAUSE, header, clock.instant());
    }

    private static String describe(Throwable failure) {
        Throwable cause = Futures.cause(failure);
        if (cause instanceof JacksonException) {
            return "its answer is not well-formed JSON";
        }
        return cause instanceof TimeoutException
                ? "it did not answer within discovery.timeout"
                : Futures.describe(cause);
    }
}
