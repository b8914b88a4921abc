package dev.plangate.fuzz;

import dev.plangate.http.LocalOrigins;
import dev.plangate.http.RetryAfter;
import dev.plangate.protocol.HeaderValues;
import inet.ipaddr.HostName;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;

/** The small grammars of {@code Mcp-Name}, {@code Host} and {@code Retry-After}. */
final class HeaderOracle {
    private HeaderOracle() {}

    static void check(Input input) {
        String text = input.text();
        String encoded = HeaderValues.encode(text);
        Expect.that(encoded.chars().allMatch(c -> c == '\t' || (c >= ' ' && c <= '~')), "it fits a header", encoded);
        if (StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
            Expect.same(HeaderValues.decode(encoded.strip()), text, "a value and its round trip");
        }
        var unused = HeaderValues.decode(text);

        Duration pause = RetryAfter.of(text, Instant.EPOCH);
        Expect.that(!pause.isNegative() && pause.compareTo(RetryAfter.LONGEST) <= 0, "a pause is bounded", pause);

        if (LocalOrigins.isLoopback(input.header())) {
            HostName host = new HostName(input.header().replaceFirst(":\\d*\\z", ""));
            Expect.that(host.isLocalHost() || host.isLoopback(), "only loopback passes for loopback", host);
        }
    }
}
