package dev.plangate.telemetry;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;

/**
 * Where the gateway's parts publish their numbers. These are plain adders and callbacks, so no metrics library is loaded
 * before the first scrape. A reader replaces an earlier one of its name; a counter or a histogram that is asked for again is the same one.
 *
 * <p>A label's value must come from the code or the configuration, never from an agent or a server.
 */
public final class Metrics {
    /** Takes a metric's values during a scrape. */
    public interface Samples {
        void add(double value, String... labelValues);
    }

    sealed interface Metric {
        String name();

        String help();

        List<String> labels();
    }

    /** {@code reader} runs on the scraping thread, where it may block briefly. */
    record Reading(String name, String help, List<String> labels, boolean onlyGrows, Consumer<Samples> reader)
            implements Metric {}

    record Durations(String name, String help, List<String> labels, Family<Histogram> family) implements Metric {}

    private static final Map<String, Metric> ALL = new ConcurrentHashMap<>();
    private static final Map<String, Family<LongAdder>> COUNTS = new ConcurrentHashMap<>();
    private static final Map<String, Family<Histogram>> TIMES = new ConcurrentHashMap<>();

    private Metrics() {}

    /** The name ends in {@code _total}. */
    public static Family<LongAdder> counter(String name, String help, String... labels) {
        Family<LongAdder> family = COUNTS.computeIfAbsent(name, any -> new Family<>(labels.length, LongAdder::new));
        counters(
                name,
                help,
                List.of(labels),
                samples -> family.forEach((values, count) -> samples.add(count.doubleValue(), values)));
        return family;
    }

    /** For counts that their owner keeps. The name ends in {@code _total}. */
    public static void counters(String name, String help, List<String> labels, Consumer<Samples> reader) {
        ALL.put(name, new Reading(name, help, labels, true, reader));
    }

    public static void gauge(String name, String help, DoubleSupplier value) {
        gauges(name, help, List.of(), samples -> samples.add(value.getAsDouble()));
    }

    /** A reader that adds nothing leaves the metric out of that scrape. */
    public static void gauges(String name, String help, List<String> labels, Consumer<Samples> reader) {
        ALL.put(name, new Reading(name, help, labels, false, reader));
    }

    /** The name ends in {@code _seconds}. */
    static Family<Histogram> histogram(String name, String help, String... labels) {
        Family<Histogram> family = TIMES.computeIfAbsent(name, any -> new Family<>(labels.length, Histogram::new));
        ALL.put(name, new Durations(name, help, List.of(labels), family));
        return family;
    }

    static Collection<Metric> all() {
        return ALL.values();
    }
}
