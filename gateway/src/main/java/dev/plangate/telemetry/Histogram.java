package dev.plangate.telemetry;

import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;

/** Counts durations in fixed buckets, which reach from one stage of a call to a wait for a person. For any thread. */
final class Histogram {
    private static final double NANOS_A_SECOND = 1e9;
    private static final long[] BOUNDS = LongStream.of(
                    10,
                    25,
                    50,
                    100,
                    250,
                    500,
                    1_000,
                    2_500,
                    5_000,
                    10_000,
                    25_000,
                    50_000,
                    100_000,
                    250_000,
                    500_000,
                    1_000_000,
                    2_500_000,
                    10_000_000,
                    30_000_000,
                    120_000_000)
            .map(micros -> micros * 1_000)
            .toArray();

    private final LongAdder[] counts = new LongAdder[BOUNDS.length + 1];
    /** In microseconds, since the nanoseconds of many slow calls at once would overflow within days. */
    private final LongAdder micros = new LongAdder();

    Histogram() {
        Arrays.setAll(counts, bucket -> new LongAdder());
    }

    void record(long nanos) {
        int bucket = 0;
        while (bucket < BOUNDS.length && nanos > BOUNDS[bucket]) {
            bucket++;
        }
        counts[bucket].increment();
        micros.add((nanos + 500) / 1_000);
    }

    /** In seconds. The last is infinite. */
    static double[] upperBounds() {
        double[] seconds = new double[BOUNDS.length + 1];
        Arrays.setAll(seconds, i -> i < BOUNDS.length ? BOUNDS[i] / NANOS_A_SECOND : Double.POSITIVE_INFINITY);
        return seconds;
    }

    /** Each bucket's own count, without those below it. */
    long[] counts() {
        return Arrays.stream(counts).mapToLong(LongAdder::sum).toArray();
    }

    double seconds() {
        return micros.doubleValue() / 1e6;
    }
}
