package dev.plangate.rego.builtin;

import dev.plangate.document.Ascii;
import dev.plangate.rego.value.Fault;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Go's time layouts, which spell out how one reference time, 2006-01-02T15:04:05-07:00, would be written. */
final class TimeLayout {
    static final List<String> DAYS = List.of("Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" ", -1));
    static final List<String> MONTHS = List.of(
            "January February March April May June July August September October November December".split(" ", -1));

    private static final Map<String, String> NAMED = Map.of(
            "ANSIC", "Mon Jan _2 15:04:05 2006",
            "UnixDate", "Mon Jan _2 15:04:05 MST 2006",
            "RubyDate", "Mon Jan 02 15:04:05 -0700 2006",
            "RFC822", "02 Jan 06 15:04 MST",
            "RFC822Z", "02 Jan 06 15:04 -0700",
            "RFC850", "Monday, 02-Jan-06 15:04:05 MST",
            "RFC1123", "Mon, 02 Jan 2006 15:04:05 MST",
            "RFC1123Z", "Mon, 02 Jan 2006 15:04:05 -0700",
            "RFC3339", "2006-01-02T15:04:05Z07:00",
            "RFC3339Nano", "2006-01-02T15:04:05.999999999Z07:00");

    /** Each comes before any that it starts with. */
    private static final List<String> FIELDS =
            List.of(("January Jan Monday Mon MST 2006 002 01 02 03 04 05 06 15 1 2 __2 _2 3 4 5 PM pm"
                            + " -070000 -07:00:00 -0700 -07:00 -07 Z070000 Z07:00:00 Z0700 Z07:00 Z07")
                    .split(" ", -1));

    /** A field, as the layout spells it, or one literal character. */
    record Token(String text, boolean isField) {
        boolean isFraction() {
            return isField && (text.charAt(0) == '.' || text.charAt(0) == ',');
        }
    }

    private TimeLayout() {}

    static List<Token> read(String layoutOrName) {
        String layout = NAMED.getOrDefault(layoutOrName, layoutOrName);
        List<Token> tokens = new ArrayList<>();
        for (int at = 0; at < layout.length(); ) {
            String field = fieldAt(layout, at);
            Token token = field == null ? new Token(layout.substring(at, at + 1), false) : new Token(field, true);
            tokens.add(token);
            at += token.text().length();
        }
        return tokens;
    }

    private static @Nullable String fieldAt(String layout, int at) {
        if (layout.charAt(at) == '.' || layout.charAt(at) == ',') {
            String digits = layout.substring(at + 1, Ascii.endOfDigits(layout, at + 1));
            boolean fraction = digits.equals("0".repeat(digits.length())) || digits.equals("9".repeat(digits.length()));
            return fraction && !digits.isEmpty() ? layout.charAt(at) + digits : null;
        }
        boolean beforeLowerCase =
                at + 3 < layout.length() && layout.charAt(at + 3) >= 'a' && layout.charAt(at + 3) <= 'z';
        for (String field : FIELDS) {
            if (layout.startsWith(field, at)) {
                boolean partOfWord = beforeLowerCase && (field.equals("Jan") || field.equals("Mon"));
                return partOfWord || layout.startsWith("_2006", at) ? null : field;
            }
        }
        return null;
    }

    static String format(List<Token> layout, ZonedDateTime time) {
        StringBuilder out = new StringBuilder();
        for (Token token : layout) {
            out.append(
                    token.isFraction()
                            ? fraction(token.text(), time)
                            : token.isField() ? field(token.text(), time) : token.text());
        }
        return out.toString();
    }

    private static String field(String field, ZonedDateTime time) {
        return switch (field) {
            case "January" -> MONTHS.get(time.getMonthValue() - 1);
            case "Jan" -> field("January", time).substring(0, 3);
            case "Monday" -> DAYS.get(time.getDayOfWeek().getValue() - 1);
            case "Mon" -> field("Monday", time).substring(0, 3);
            case "MST" -> zoneName(time);
            case "2006" -> padded(time.getYear(), field);
            case "06" -> padded(time.getYear() % 100, field);
            case "01", "1" -> padded(time.getMonthValue(), field);
            case "02", "2", "_2" -> padded(time.getDayOfMonth(), field);
            case "002", "__2" -> padded(time.getDayOfYear(), field);
            case "15" -> padded(time.getHour(), field);
            case "03", "3" -> padded((time.getHour() + 11) % 12 + 1, field);
            case "04", "4" -> padded(time.getMinute(), field);
            case "05", "5" -> padded(time.getSecond(), field);
            case "PM" -> time.getHour() < 12 ? "AM" : "PM";
            case "pm" -> time.getHour() < 12 ? "am" : "pm";
            default -> offset(field, time.getOffset().getTotalSeconds());
        };
    }

    private static String zoneName(ZonedDateTime time) {
        if (!time.getZone().equals(ZoneOffset.UTC)) {
            throw Fault.builtin(
                    "Java and OPA abbreviate zones differently, so use -0700 in the layout in place of MST");
        }
        return "UTC";
    }

    private static String padded(int number, String field) {
        String digits = Integer.toString(number);
        return (field.startsWith("_") ? " " : "0").repeat(Math.max(0, field.length() - digits.length())) + digits;
    }

    private static String fraction(String field, ZonedDateTime time) {
        String digits = padded(time.getNano(), "000000000");
        int end = Math.min(field.length() - 1, digits.length());
        while (field.endsWith("9") && end > 0 && digits.charAt(end - 1) == '0') {
            end--;
        }
        return end == 0 ? "" : field.charAt(0) + digits.substring(0, end);
    }

    private static String offset(String field, int seconds) {
        if (seconds == 0 && field.startsWith("Z")) {
            return "Z";
        }
        int size = Math.abs(seconds);
        String separator = field.contains(":") ? ":" : "";
        String all = padded(size / 3600, "00")
                + separator
                + padded(size / 60 % 60, "00")
                + separator
                + padded(size % 60, "00");
        return (seconds < 0 ? "-" : "+") + all.substring(0, field.length() - 1);
    }
}
