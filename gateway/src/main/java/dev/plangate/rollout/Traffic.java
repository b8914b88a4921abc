package dev.plangate.rollout;

import dev.plangate.document.Json;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Picks the wanted decisions out of a log's lines, one at a time, and keeps none. */
public final class Traffic implements Consumer<byte[]> {
    /** No agents stands for all. {@code since} is included, and {@code until} is not. */
    public record Filter(Set<String> agents, Instant since, Instant until) {}

    private final Filter filter;
    private final Consumer<PastCall> next;
    private long lines;
    private long records;
    private long unreadable;
    private long firstUnreadable;

    public Traffic(Filter filter, Consumer<PastCall> next) {
        this.filter = filter;
        this.next = next;
    }

    @Override
    public void accept(byte[] line) {
        lines++;
        if (line.length == 0) {
            return;
        }
        JsonNode record;
        Instant time;
        try {
            record = Json.parse(line);
            time = Instant.parse(record.path("time").stringValue(""));
        } catch (JacksonException | DateTimeException e) {
            firstUnreadable = unreadable++ == 0 ? lines : firstUnreadable;
            return;
        }
        records++;
        if (record.path("type").stringValue("").equals("decision")
                && !time.isBefore(filter.since)
                && time.isBefore(filter.until)
                && (filter.agents.isEmpty()
                        || filter.agents.contains(record.path("agent").stringValue("")))) {
            next.accept(PastCall.of(record, time));
        }
    }

    /** Of every type, wanted or not. */
    public long records() {
        return records;
    }

    /** How many lines were no record. */
    public long unreadable() {
        return unreadable;
    }

    public long firstUnreadableLine() {
        return firstUnreadable;
    }
}
