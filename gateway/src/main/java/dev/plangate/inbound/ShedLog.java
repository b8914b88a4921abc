package dev.plangate.inbound;

import dev.plangate.audit.ShedRecords;
import dev.plangate.io.Futures;
import dev.plangate.store.AuditEntry;
import dev.plangate.telemetry.Shed;
import java.time.Clock;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Counts shed requests for the audit log. A record for each would cost what shedding saves, so an agent gets one for
 * each {@link #PERIOD}. Safe for any thread.
 */
public final class ShedLog {
    public static final Duration PERIOD = Duration.ofSeconds(10);
    static final int MOST_AGENTS = 100;

    private final Function<AuditEntry, CompletableFuture<?>> log;
    private final Clock clock;
    private Map<Optional<String>, Map<Shed, Long>> unwritten = new LinkedHashMap<>();

    public ShedLog(Function<AuditEntry, CompletableFuture<?>> log, Clock clock) {
        this.log = log;
        this.clock = clock;
    }

    void count(String agent, Shed cause) {
        add(Optional.of(agent), cause, 1);
    }

    /** What the store does not take is kept for the next time. */
    public void write() {
        take().forEach((agent, counts) -> Futures.then(
                log.apply(ShedRecords.of(agent.orElse(null), counts, clock)),
                written -> {},
                failure -> counts.forEach((cause, count) -> add(agent, cause, count))));
    }

    private synchronized void add(Optional<String> agent, Shed cause, long count) {
        boolean hasRoom = unwritten.size() < MOST_AGENTS || unwritten.containsKey(agent);
        unwritten
                .computeIfAbsent(hasRoom ? agent : Optional.empty(), first -> new EnumMap<>(Shed.class))
                .merge(cause, count, Long::sum);
    }

    private synchronized Map<Optional<String>, Map<Shed, Long>> take() {
        Map<Optional<String>, Map<Shed, Long>> taken = unwritten;
        unwritten = new LinkedHashMap<>();
        return taken;
    }
}
