package dev.plangate.rego.builtin;

import dev.plangate.document.Ascii;
import dev.plangate.document.SafeText;
import dev.plangate.rego.value.Fault;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;

/** Reads durations such as {@code 1h30m} and {@code -1.5s}: Go's, with OPA's days, weeks and years of 365 days. */
final class GoDuration {
    private static final int MAX_LENGTH = 1_000;

    private GoDuration() {}

    /** In nanoseconds. */
    static long parse(String text) {
        int at = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
        if (text.substring(at).equals("0")) {
            return 0;
        }
        if (at == text.length() || text.length() > MAX_LENGTH) {
            throw invalid(text);
        }
        BigInteger total = BigInteger.ZERO;
        while (at < text.length()) {
            int wholeEnd = Ascii.endOfDigits(text, at);
            int numberEnd = text.startsWith(".", wholeEnd) ? Ascii.endOfDigits(text, wholeEnd + 1) : wholeEnd;
            int unitEnd = numberEnd;
            while (unitEnd < text.length() && text.charAt(unitEnd) != '.' && !Ascii.isDigit(text.charAt(unitEnd))) {
                unitEnd++;
            }
            String number = text.substring(at, numberEnd);
            if (number.isEmpty() || number.equals(".")) {
                throw invalid(text);
            }
            long unit = unit(text.substring(numberEnd, unitEnd), text).toNanos();
            total = total.add(
                    new BigDecimal(number).multiply(BigDecimal.valueOf(unit)).toBigInteger());
            at = unitEnd;
        }
        BigInteger signed = text.startsWith("-") ? total.negate() : total;
        if (signed.bitLength() >= Long.SIZE) {
            throw invalid(text);
        }
        return signed.longValue();
    }

    private static Duration unit(String name, String text) {
        return switch (name) {
            case "ns" -> Duration.ofNanos(1);
            case "us", "µs", "μs" -> Duration.ofNanos(1_000);
            case "ms" -> Duration.ofMillis(1);
            case "s" -> Duration.ofSeconds(1);
            case "m" -> Duration.ofMinutes(1);
            case "h" -> Duration.ofHours(1);
            case "d" -> Duration.ofDays(1);
            case "w" -> Duration.ofDays(7);
            case "y" -> Duration.ofDays(365);
            default -> throw invalid(text);
        };
    }

    private static Fault invalid(String text) {
        return Fault.builtin("invalid duration " + SafeText.quote(text));
    }
}
