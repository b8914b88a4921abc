package dev.plangate.config;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.plangate.document.Field;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;

/** Sizes and durations that must be above zero. */
public final class Quantities {
    private static final Pattern SIZE = Pattern.compile("([0-9]{1,15}(?:\\.[0-9]{1,6})?) ?([a-z]*)");
    private static final Map<String, Long> BYTES_PER_UNIT = Map.of(
            "",
            1L,
            "b",
            1L,
            "kb",
            1_000L,
            "mb",
            1_000_000L,
            "gb",
            1_000_000_000L,
            "kib",
            1L << 10,
            "mib",
            1L << 20,
            "gib",
            1L << 30);

    private Quantities() {}

    static Duration positiveDuration(Field field) {
        Duration duration = field.duration();
        if (duration.isZero()) {
            throw field.error("must be longer than zero");
        }
        return duration;
    }

    public static long size(Field field, long largest) {
        Matcher form = SIZE.matcher(field.node().asString("").strip().toLowerCase(Locale.ROOT));
        Long unit = form.matches() ? BYTES_PER_UNIT.get(form.group(2)) : null;
        if (unit == null || (unit == 1 && form.group(1).contains("."))) {
            throw field.error("expected whole bytes, or a number with KiB, MiB, GiB, KB, MB or GB, such as 8MiB");
        }
        BigDecimal bytes = new BigDecimal(form.group(1)).multiply(BigDecimal.valueOf(unit));
        if (bytes.compareTo(BigDecimal.ONE) < 0 || bytes.compareTo(BigDecimal.valueOf(largest)) > 0) {
            throw field.error("must be from 1 byte to " + formatSize(largest));
        }
        return bytes.longValue();
    }

    static String formatSize(long bytes) {
        if (bytes % (1 << 30) == 0) {
            return (bytes >> 30) + "GiB";
        }
        return bytes % (1 << 20) == 0 ? (bytes >> 20) + "MiB" : bytes + " bytes";
    }
}
