package dev.plangate.http;

import io.netty.handler.codec.DateFormatter;
import io.netty.util.AsciiString;
import java.time.Instant;
import java.util.Date;

/** The value of {@code Date}, written once a second. Safe for any thread. */
final class HttpDate {
    private record Written(long second, AsciiString text) {}

    private static volatile Written last = new Written(-1, AsciiString.EMPTY_STRING);

    private HttpDate() {}

    static AsciiString now() {
        long second = System.currentTimeMillis() / 1000;
        Written known = last;
        if (known.second != second) {
            known = new Written(
                    second, new AsciiString(DateFormatter.format(Date.from(Instant.ofEpochSecond(second)))));
            last = known;
        }
        return known.text;
    }
}
