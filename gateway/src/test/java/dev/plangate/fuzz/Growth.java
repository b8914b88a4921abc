package dev.plangate.fuzz;

import java.io.ByteArrayOutputStream;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/**
 * Looks for time that grows faster than the input, and for recursion without a bound, which a fuzzer's short inputs
 * never show. It repeats a piece of a seed, or words of the dictionary, somewhere in that seed. Half the time a
 * second piece follows, repeated too, since each of the first may send a reader over all of the second.
 */
final class Growth {
    private static final int FIRST_BYTES = 4 << 10;
    private static final int MOST_BYTES = 256 << 10;
    private static final int STEP = 4;
    /** Four times the input takes 4 times as long in linear time, and 16 times in quadratic time. */
    private static final int SUSPECT_RATIO = 10;

    private static final Duration SLOW = Duration.ofMillis(250);
    /** An input that is read faster than this for its size is not worth growing. */
    private static final int QUICK_NANOS_PER_BYTE = 250;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Shape(byte[] seed, int at, byte[] unit, byte[] second) {
        byte[] grownTo(int size) {
            ByteArrayOutputStream input = new ByteArrayOutputStream();
            input.write(seed, 0, at);
            while (input.size() < size) {
                input.writeBytes(input.size() < size / 2 ? unit : second);
            }
            input.write(seed, at, seed.length - at);
            return input.toByteArray();
        }

        @Override
        public String toString() {
            return "repeating <%s>, then <%s>, after <%s> and before <%s>"
                    .formatted(
                            Primer.escape(unit),
                            Primer.escape(second),
                            Primer.escape(Arrays.copyOf(seed, at)),
                            Primer.escape(Arrays.copyOfRange(seed, at, seed.length)));
        }
    }

    private final Target target;
    private final List<byte[]> seeds;
    private final List<byte[]> words;
    private final Random random = new Random();

    Growth(Target target) {
        this.target = target;
        this.seeds = Primer.of(target).seeds();
        this.words = Primer.of(target).words();
    }

    /** Tries one shape, and describes it if it is a finding. */
    Optional<String> next() {
        Shape shape = shape();
        try {
            long before = nanos(shape.grownTo(FIRST_BYTES));
            for (int size = FIRST_BYTES * STEP; size <= MOST_BYTES; size *= STEP) {
                long now = nanos(shape.grownTo(size));
                // A collection or a first use can slow one run, so a slow one is measured twice.
                now = now > SLOW.toNanos() ? Math.min(now, nanos(shape.grownTo(size))) : now;
                if (now > SLOW.toNanos() && now > before * SUSPECT_RATIO) {
                    return Optional.of("%d ms for %d KiB, %s".formatted(now / 1_000_000, size >> 10, shape));
                }
                if (now < (long) size * QUICK_NANOS_PER_BYTE || now < before * 5) {
                    break;
                }
                before = now;
            }
            return Optional.empty();
        } catch (Exception | AssertionError | VirtualMachineError e) {
            String said = e.toString();
            return Optional.of(said.substring(0, Math.min(said.length(), 100)) + ", " + shape);
        }
    }

    private Shape shape() {
        byte[] seed = seeds.get(random.nextInt(seeds.size()));
        int at = random.nextInt(seed.length + 1);
        byte[] unit = piece(seed, at);
        return new Shape(seed, at, unit, random.nextBoolean() ? unit : piece(seed, random.nextInt(seed.length + 1)));
    }

    private byte[] piece(byte[] seed, int at) {
        ByteArrayOutputStream unit = new ByteArrayOutputStream();
        if (random.nextBoolean()) {
            unit.write(seed, at, Math.min(seed.length - at, 1 + random.nextInt(16)));
        }
        while (unit.size() == 0 || random.nextInt(3) == 0) {
            unit.writeBytes(words.get(random.nextInt(words.size())));
            unit.writeBytes(random.nextInt(4) == 0 ? new byte[] {' '} : new byte[0]);
        }
        return unit.toByteArray();
    }

    /** The thread's own time, which a busy machine does not stretch. */
    private long nanos(byte[] input) throws Exception {
        long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        target.check(input);
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start;
    }
}
