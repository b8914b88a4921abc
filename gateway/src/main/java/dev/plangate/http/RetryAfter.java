package dev.plangate.http;

import dev.plangate.document.Ascii;
import io.netty.handler.codec.DateFormatter;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The {@code Retry-After} header. */
public final class RetryAfter {
    public static final Duration LONGEST = Duration.ofMinutes(15);

    /** Netty throws at a longer one. */
    private static final int LONGEST_DATE = 64;

    private static final int MOST_DIGITS = 9;

    private RetryAfter() {}

    /** At most {@link #LONGEST}. A header that cannot be read asks for no pause. */
    public static Duration of(String header, Instant now) {
        return upTo(LONGEST, header, now).orElse(Duration.ZERO);
    }

    /** Empty unless the header is seconds or a date. */
    public static Optional<Duration> upTo(Duration longest, String header, Instant now) {
        Optional<Duration> asked = Ascii.isDigits(header)
                ? Optional.of(header.length() > MOST_DIGITS ? longest : Duration.ofSeconds(Long.parseLong(header)))
                : Optional.ofNullable(header.length() > LONGEST_DATE ? null : DateFormatter.parseHttpDate(header))
                        .map(date -> Duration.between(now, date.toInstant()));
        return asked.map(pause -> pause.isNegative() ? Duration.ZERO : Collections.min(List.of(pause, longest)));
    }
}
