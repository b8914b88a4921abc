package dev.plangate.console;

import dev.plangate.audit.AuditFilters;
import dev.plangate.audit.CallStory;
import dev.plangate.audit.ExportFormat;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Durations;
import dev.plangate.document.WireNames;
import dev.plangate.io.Futures;
import dev.plangate.io.OverloadedException;
import dev.plangate.io.Workers;
import dev.plangate.store.AuditQuery;
import dev.plangate.store.AuditReader;
import dev.plangate.store.AuditSearch;
import dev.plangate.store.StoreOverloadedException;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What the audit pages and routes share. Whatever waits for several searches does so on workers of its own. */
final class AuditDesk {
    static final int MOST_EXPORTED = 50_000;

    private static final int MOST_EXPORTED_BYTES = 32 << 20;
    private static final int EXPORT_PAGE = 2_000;
    private static final Duration EXPORT_PATIENCE = Duration.ofSeconds(20);

    private final AuditSearch log;
    private final Clock clock;
    private final Workers waiting;

    /** @param waiting not the console's workers, which must stay free for people who answer */
    AuditDesk(AuditSearch log, Workers waiting, Clock clock) {
        this.log = log;
        this.waiting = waiting;
        this.clock = clock;
    }

    /** The filters that were given, in a fixed order. Refuses any parameter but those and {@code others}. */
    static Map<String, String> filters(Parameters given, String... others) {
        given.allowOnly(
                Stream.concat(AuditFilters.NAMES.stream(), Stream.of(others)).toArray(String[]::new));
        Map<String, String> filters = new LinkedHashMap<>();
        AuditFilters.NAMES.forEach(name -> filters.put(name, given.get(name, "")));
        filters.values().removeIf(String::isEmpty);
        return filters;
    }

    static long number(Parameters given, String name, long fallback, long least, long most) {
        try {
            long number = Long.parseLong(given.get(name, Long.toString(fallback)));
            if (number >= least && number <= most) {
                return number;
            }
        } catch (NumberFormatException e) {
            // The same as one that is out of range.
        }
        throw Problem.badRequest("The parameter " + name + " takes a whole number from " + least
                + (most == Long.MAX_VALUE ? "." : " to " + most + "."));
    }

    static long before(Parameters given) {
        return number(given, "before", AuditSearch.NEWEST, 1, Long.MAX_VALUE);
    }

    AuditQuery query(Map<String, String> filters) {
        return checked(() -> AuditFilters.read(filters, clock.instant()));
    }

    CompletableFuture<AuditSearch.Page> find(AuditQuery query, long before, int limit) {
        return patiently(log.find(query, before, limit));
    }

    CompletableFuture<AuditSearch.Counts> count(AuditQuery query, int buckets) {
        return patiently(log.count(query, buckets));
    }

    CompletableFuture<CallStory> story(String id) {
        return patiently(waiting.run(() -> CallStory.of(log, id)
                .orElseThrow(() -> Problem.notFound("The audit log has no record with this id."))));
    }

    /** Oldest first, as {@code audit export} prints them. An export is whole or refused, never cut. */
    CompletableFuture<Response> export(Parameters given) {
        AuditQuery query = query(filters(given, "format"));
        ExportFormat format = checked(() -> ExportFormat.named(given.get("format", "jsonl")));
        return patiently(waiting.run(() -> gather(query, format)))
                .thenApply(file -> new Response(HttpResponseStatus.OK, format.mediaType(), Map.of(), () -> file)
                        .with("content-disposition", "attachment; filename=plangate-audit." + WireNames.of(format)));
    }

    private byte[] gather(AuditQuery query, ExportFormat format) {
        long started = System.nanoTime();
        Deque<byte[]> lines = new ArrayDeque<>();
        int bytes = 0;
        for (Long before = AuditSearch.NEWEST; before != null; ) {
            AuditSearch.Page page = log.find(query, before, EXPORT_PAGE).join();
            for (AuditReader.Line line : page.lines()) {
                lines.addFirst(format.line(line.json()).getBytes(StandardCharsets.UTF_8));
                bytes += lines.getFirst().length;
            }
            before = page.next();
            boolean late = before != null && System.nanoTime() - started > EXPORT_PATIENCE.toNanos();
            if (late || lines.size() > MOST_EXPORTED || bytes > MOST_EXPORTED_BYTES) {
                throw new Problem(
                        HttpResponseStatus.UNPROCESSABLE_ENTITY,
                        "too_large",
                        String.format(
                                Locale.ROOT,
                                "Nothing was exported, because an export from the console is limited to %,d records, %d MiB and"
                                        + " %s. Narrow the search, or give the same filters to `plangate audit export`,"
                                        + " which has no limit.",
                                MOST_EXPORTED,
                                MOST_EXPORTED_BYTES >> 20,
                                Durations.format(EXPORT_PATIENCE)));
            }
        }
        lines.addFirst(format.heading().getBytes(StandardCharsets.UTF_8));
        ByteBuffer file = ByteBuffer.allocate(bytes + lines.getFirst().length);
        lines.forEach(file::put);
        return file.array();
    }

    private static <T> T checked(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (BadInputException e) {
            throw Problem.badRequest(Futures.describe(e));
        }
    }

    /** Too many searches are no fault of the store's. */
    private static <T> CompletableFuture<T> patiently(CompletableFuture<T> search) {
        return search.exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                Futures.cause(failure) instanceof StoreOverloadedException busy
                        ? new OverloadedException(Futures.describe(busy))
                        : failure));
    }
}
