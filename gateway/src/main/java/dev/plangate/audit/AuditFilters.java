package dev.plangate.audit;

import dev.plangate.contract.Consequence;
import dev.plangate.decision.Decision;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Durations;
import dev.plangate.document.SafeText;
import dev.plangate.document.WireNames;
import dev.plangate.store.AuditField;
import dev.plangate.store.AuditQuery;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The filters of a search, which have the same names and values on the command line, in the API and on the page. */
public final class AuditFilters {
    public static final List<String> NAMES = Stream.concat(
                    Stream.of("since", "until", "text"), WireNames.all(AuditField.class).stream())
            .toList();

    private static final int LONGEST = 1024;
    private static final int MOST_CHOICES = 40;
    private static final Instant LAST = Instant.parse("9999-12-31T23:59:59Z");

    private AuditFilters() {}

    /** An empty value is no filter, as in a form. Throws a {@link BadInputException} that names the filter. */
    public static AuditQuery read(Map<String, String> given, Instant now) {
        Instant since = bound("since", value(given, "since"), now);
        Instant until = bound("until", value(given, "until"), now);
        if (since != null && until != null && !since.isBefore(until)) {
            throw new BadInputException("The filter since must be earlier than until.");
        }
        AuditQuery query = AuditQuery.ALL.between(since, until).containing(value(given, "text"));
        for (AuditField field : AuditField.values()) {
            String value = value(given, WireNames.of(field));
            if (value != null) {
                query = query.where(field, choices(field, value));
            }
        }
        return query;
    }

    /** From how long ago it was, a date or a time of day, which is UTC unless it says otherwise. */
    public static Optional<Instant> time(String written, Instant now) {
        try {
            String text = written.strip().replace(' ', 'T');
            Instant time = Durations.parse(text).map(now::minus).orElseGet(() -> moment(text));
            if (time.isAfter(LAST)) {
                return Optional.of(LAST);
            }
            return Optional.of(time.isBefore(Instant.EPOCH) ? Instant.EPOCH : time);
        } catch (DateTimeException | ArithmeticException e) {
            return Optional.empty();
        }
    }

    private static @Nullable String value(Map<String, String> given, String name) {
        String value = given.getOrDefault(name, "");
        if (value.length() > LONGEST) {
            throw new BadInputException("The filter " + name + " has more than " + LONGEST + " characters.");
        }
        return value.isEmpty() ? null : value;
    }

    /** Only the gateway's own words come in lists, since a name may hold a comma. */
    private static String[] choices(AuditField field, String value) {
        List<String> known = switch (field) {
            case DECISION ->
                Stream.of(Decision.values()).map(Decision::wireName).toList();
            case CONSEQUENCE -> WireNames.all(Consequence.class);
            default -> List.of();
        };
        if (known.isEmpty() && field != AuditField.TYPE && field != AuditField.REASON) {
            return new String[] {value};
        }
        String[] choices = Stream.of(value.split(",", -1)).map(String::strip).toArray(String[]::new);
        if (choices.length > MOST_CHOICES) {
            throw new BadInputException(
                    "The filter " + WireNames.of(field) + " has more than " + MOST_CHOICES + " values.");
        }
        for (String choice : choices) {
            if (!known.isEmpty() && !known.contains(choice)) {
                throw new BadInputException("The filter " + WireNames.of(field) + " takes " + String.join(", ", known)
                        + ", not " + SafeText.quote(choice) + ".");
            }
        }
        return choices;
    }

    private static @Nullable Instant bound(String name, @Nullable String value, Instant now) {
        if (value == null) {
            return null;
        }
        return time(value, now)
                .orElseThrow(() -> new BadInputException(
                        "The filter " + name + " takes a time such as 2026-03-01 or 2026-03-01T09:30Z,"
                                + " or how long ago, such as 24h; not " + SafeText.quote(value) + "."));
    }

    private static Instant moment(String text) {
        if (!text.contains("T")) {
            return LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant();
        }
        var parsed = DateTimeFormatter.ISO_DATE_TIME.parseBest(text, Instant::from, LocalDateTime::from);
        return parsed instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : Instant.from(parsed);
    }
}
