package dev.plangate.rego.builtin;

import static dev.plangate.rego.builtin.Builtin.linear;

import dev.plangate.document.SafeText;
import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.Fault;
import dev.plangate.rego.value.NumberValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code time} family. A time is nanoseconds since 1970, alone or as {@code [time, zone, layout]}. */
final class TimeBuiltins {
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final int STEPS = 50;

    private TimeBuiltins() {}

    static Builtin.@Nullable Definition named(String name) {
        return switch (name) {
            case "time.now_ns" -> linear(0, in -> nanos(in.environment().now()));
            case "time.parse_ns" -> linear(2, in -> parse(in, in.string(1), in.string(2)));
            case "time.parse_rfc3339_ns" -> linear(1, in -> parse(in, "RFC3339", in.string(1)));
            case "time.parse_duration_ns" -> linear(1, in -> NumberValue.of(GoDuration.parse(in.string(1))));
            case "time.format" -> linear(1, TimeBuiltins::format);
            case "time.date" -> linear(1, in -> date(time(in, 1)));
            case "time.clock" -> linear(1, in -> clock(time(in, 1)));
            case "time.weekday" ->
                linear(
                        1,
                        in -> StringValue.of(
                                TimeLayout.DAYS.get(time(in, 1).getDayOfWeek().getValue() - 1)));
            case "time.add_date" -> linear(4, TimeBuiltins::addDate);
            case "time.diff" -> linear(2, TimeBuiltins::diff);
            default -> null;
        };
    }

    private static Value nanos(Instant time) {
        BigInteger nanos = BigInteger.valueOf(time.getEpochSecond())
                .multiply(BigInteger.valueOf(NANOS_PER_SECOND))
                .add(BigInteger.valueOf(time.getNano()));
        if (nanos.bitLength() >= Long.SIZE) {
            throw outOfRange();
        }
        return NumberValue.of(nanos);
    }

    private static Fault outOfRange() {
        return Fault.builtin("time outside of valid range");
    }

    private static ZonedDateTime time(Operands in, int position) {
        in.spend(STEPS);
        Value time = in.get(position);
        String zone = "";
        if (time instanceof ArrayValue parts && !parts.isEmpty()) {
            time = parts.valueAt(0);
            zone = parts.size() > 1 ? in.stringPart(position, parts.valueAt(1)) : "";
        }
        if (!(time instanceof NumberValue nanos)) {
            throw in.wrongType(position, "either number (ns) or [number (ns), string (tz)]");
        }
        if (!nanos.isLong()) {
            throw Fault.builtin("timestamp too big");
        }
        return Instant.EPOCH.plusNanos(nanos.longValue()).atZone(zone(in, zone));
    }

    private static ZoneId zone(Operands in, String name) {
        if (name.isEmpty() || name.equals("UTC")) {
            return ZoneOffset.UTC;
        }
        if (name.equals("Local")) {
            return in.environment().zone();
        }
        if (!Zones.NAMES.contains(name)) {
            throw Fault.builtin("unknown time zone " + SafeText.quote(name));
        }
        return ZoneId.of(name);
    }

    /** Loaded on first use. Java would also take offsets such as {@code +02:00}, which OPA refuses. */
    private static final class Zones {
        static final Set<String> NAMES = Set.copyOf(ZoneId.getAvailableZoneIds());
    }

    private static Value parse(Operands in, String layout, String text) {
        in.spend(STEPS * (1L + layout.length()));
        return nanos(TimeParser.parse(TimeLayout.read(layout), text));
    }

    private static Value format(Operands in) {
        ZonedDateTime time = time(in, 1);
        String layout =
                in.first() instanceof ArrayValue parts && parts.size() > 2 ? in.stringPart(1, parts.valueAt(2)) : "";
        in.spend((long) STEPS * layout.length());
        return StringValue.of(TimeLayout.format(TimeLayout.read(layout.isEmpty() ? "RFC3339Nano" : layout), time));
    }

    private static Value date(ZonedDateTime time) {
        return numbers(time.getYear(), time.getMonthValue(), time.getDayOfMonth());
    }

    private static Value clock(ZonedDateTime time) {
        return numbers(time.getHour(), time.getMinute(), time.getSecond());
    }

    private static Value numbers(long... numbers) {
        return ArrayValue.of(Arrays.stream(numbers).mapToObj(NumberValue::of).toList());
    }

    /** Days overflow into the next month, so a month after 31 January is in March. */
    private static Value addDate(Operands in) {
        ZonedDateTime time = time(in, 1);
        try {
            LocalDateTime local = time.toLocalDateTime()
                    .withDayOfMonth(1)
                    .plusYears(in.integer(2))
                    .plusMonths(in.integer(3))
                    .plusDays(in.integer(4))
                    .plusDays(time.getDayOfMonth() - 1);
            // Go's choice for a skipped or repeated hour: the offset in force at a first guess.
            ZoneOffset guess = time.getZone().getRules().getOffset(local.toInstant(ZoneOffset.UTC));
            return nanos(local.toInstant(time.getZone().getRules().getOffset(local.toInstant(guess))));
        } catch (DateTimeException | ArithmeticException e) {
            throw outOfRange();
        }
    }

    /** Field by field on the first time's calendar; a borrowed month is as long as the earlier time's. */
    private static Value diff(Operands in) {
        ZonedDateTime first = time(in, 1);
        ZonedDateTime second = time(in, 2).withZoneSameInstant(first.getZone());
        ZonedDateTime from = first.isAfter(second) ? second : first;
        ZonedDateTime to = first.isAfter(second) ? first : second;
        long day = Duration.ofDays(1).toSeconds();
        long seconds =
                (long) to.toLocalTime().toSecondOfDay() - from.toLocalTime().toSecondOfDay();
        long days = to.getDayOfMonth() - from.getDayOfMonth() + Math.floorDiv(seconds, day);
        long months = YearMonth.from(from).until(YearMonth.from(to), ChronoUnit.MONTHS) - (days < 0 ? 1 : 0);
        long rest = Math.floorMod(seconds, day);
        return numbers(
                Math.floorDiv(months, 12),
                Math.floorMod(months, 12),
                days < 0 ? days + from.toLocalDate().lengthOfMonth() : days,
                rest / 3600,
                rest / 60 % 60,
                rest % 60);
    }
}
