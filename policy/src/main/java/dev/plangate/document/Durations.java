package dev.plangate.document;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Durations as configuration and plans spell them: a whole number and one unit. */
public final class Durations {
    private record Unit(String suffix, long millis) {}

    private static final List<Unit> LARGEST_FIRST = List.of(
            new Unit("d", 86_400_000),
            new Unit("h", 3_600_000),
            new Unit("m", 60_000),
            new Unit("s", 1_000),
            new Unit("ms", 1));
    private static final Pattern FORM = Pattern.compile("([0-9]{1,9}) ?([a-z]+)");

    /** Keeps every duration convertible to nanoseconds, as timers need. */
    private static final Duration LONGEST = Duration.ofDays(36_500);

    private Durations() {}

    public static Optional<Duration> parse(String text) {
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches()) {
            return Optional.empty();
        }
        return LARGEST_FIRST.stream()
                .filter(unit -> unit.suffix.equals(form.group(2)))
                .map(unit -> Duration.ofMillis(Long.parseLong(form.group(1)) * unit.millis))
                .filter(duration -> duration.compareTo(LONGEST) <= 0)
                .findFirst();
    }

    /** In the largest unit that divides it. */
    public static String format(Duration duration) {
        long millis = duration.toMillis();
        return LARGEST_FIRST.stream()
                .filter(unit -> millis != 0 && millis % unit.millis == 0)
                .map(unit -> millis / unit.millis + unit.suffix)
                .findFirst()
                .orElse("0s");
    }
}
