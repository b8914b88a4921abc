package dev.plangate.rego.builtin;

import dev.plangate.document.Ascii;
import dev.plangate.document.SafeText;
import dev.plangate.rego.builtin.TimeLayout.Token;
import dev.plangate.rego.value.Fault;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;

/** Reads a time by a Go layout, as OPA does on a machine set to UTC: a zone's abbreviation shifts nothing. */
final class TimeParser {
    private static final int UNSET = -1;

    private final String text;
    private int at;
    private int year;
    private int month = UNSET;
    private int day = UNSET;
    private int dayOfYear = UNSET;
    private int hour;
    private int minute;
    private int second;
    private int nanos;
    private int offsetSeconds;
    private boolean utc;
    private String halfOfDay = "";

    private TimeParser(String text) {
        this.text = text;
    }

    static Instant parse(List<Token> layout, String text) {
        return new TimeParser(text).run(layout);
    }

    private Instant run(List<Token> layout) {
        for (int i = 0; i < layout.size(); i++) {
            Token token = layout.get(i);
            if (token.isFraction()) {
                fraction(token.text());
            } else if (token.isField()) {
                field(token.text());
                boolean seconds = token.text().equals("05") || token.text().equals("5");
                if (seconds && !nextFieldIsFraction(layout, i)) {
                    fraction(".9");
                }
            } else if (!token.text().equals(" ")) {
                require(accept(token.text()));
            } else if (i == 0 || !layout.get(i - 1).equals(token)) {
                require(at == text.length() || text.charAt(at) == ' ');
                skipSpaces(Integer.MAX_VALUE);
            }
        }
        require(at == text.length());
        return instant();
    }

    private static boolean nextFieldIsFraction(List<Token> layout, int current) {
        return layout.stream()
                .skip(current + 1L)
                .filter(Token::isField)
                .limit(1)
                .anyMatch(Token::isFraction);
    }

    private void field(String field) {
        if (field.startsWith("_")) {
            skipSpaces(field.length() - 1);
        }
        int least = field.startsWith("0") ? field.length() : 1;
        switch (field) {
            case "January", "Jan" -> month = name(TimeLayout.MONTHS, field) + 1;
            case "Monday", "Mon" -> name(TimeLayout.DAYS, field);
            case "MST" -> zoneName();
            case "2006" -> year = number(4, 4, 9999);
            case "06" -> year = (number(2, 2, 99) + 31) % 100 + 1969;
            case "01", "1" -> month = number(least, 2, 12);
            case "02", "2", "_2" -> day = number(least, 2, 99);
            case "002", "__2" -> dayOfYear = number(least, 3, 366);
            case "15" -> hour = number(least, 2, 23);
            case "03", "3" -> hour = number(least, 2, 12);
            case "04", "4" -> minute = number(least, 2, 59);
            case "05", "5" -> second = number(least, 2, 59);
            case "PM", "pm" -> {
                halfOfDay = accept(field) ? "PM" : "AM";
                require(halfOfDay.equals("PM") || accept(field.equals("PM") ? "AM" : "am"));
            }
            default -> offset(field);
        }
    }

    private int name(List<String> names, String field) {
        for (int i = 0; i < names.size(); i++) {
            int length = field.length() == 3 ? 3 : names.get(i).length();
            if (text.regionMatches(true, at, names.get(i), 0, length)) {
                at += length;
                return i;
            }
        }
        throw mismatch();
    }

    private int number(int leastDigits, int mostDigits, int max) {
        int end = Math.min(Ascii.endOfDigits(text, at), at + mostDigits);
        require(end - at >= leastDigits);
        int number = Integer.parseInt(text, at, end, 10);
        require(number <= max);
        at = end;
        return number;
    }

    /** Nines stand for any number of digits, or none; zeros for exactly as many. */
    private void fraction(String field) {
        int digits =
                text.startsWith(".", at) || text.startsWith(",", at) ? Ascii.endOfDigits(text, at + 1) - at - 1 : 0;
        if (field.endsWith("0")) {
            require(digits >= field.length() - 1);
            digits = field.length() - 1;
        }
        if (digits > 0) {
            nanos = Integer.parseInt(text.substring(at + 1, at + 1 + Math.min(digits, 9))
                    .concat("00000000")
                    .substring(0, 9));
            at += digits + 1;
        }
    }

    private void offset(String field) {
        if (field.startsWith("Z") && accept("Z")) {
            utc = true;
            return;
        }
        int sign = accept("-") ? -1 : 1;
        require(sign < 0 || accept("+"));
        int fields = field.replace(":", "").length() / 2;
        int seconds = number(2, 2, 24) * 3600;
        for (int i = 1; i < fields; i++) {
            require(!field.contains(":") || accept(":"));
            seconds += number(2, 2, 60) * (i == 1 ? 60 : 1);
        }
        offsetSeconds = sign * seconds;
    }

    private void zoneName() {
        if (accept("UTC")) {
            utc = true;
            return;
        }
        if (accept("ChST") || accept("MeST") || accept("WITA")) {
            return;
        }
        boolean greenwich = accept("GMT");
        if (accept("+") || accept("-")) {
            number(greenwich ? 1 : 2, 4, 23);
        } else if (!greenwich) {
            int start = at;
            while (at < text.length() && text.charAt(at) >= 'A' && text.charAt(at) <= 'Z') {
                at++;
            }
            require(at - start == 3 || (at - start > 3 && at - start < 6 && text.charAt(at - 1) == 'T'));
        }
    }

    private Instant instant() {
        try {
            LocalDate date = dayOfYear == UNSET
                    ? LocalDate.of(year, month == UNSET ? 1 : month, day == UNSET ? 1 : day)
                    : LocalDate.ofYearDay(year, dayOfYear);
            require((month == UNSET || month == date.getMonthValue()) && (day == UNSET || day == date.getDayOfMonth()));
            int shift = halfOfDay.equals("PM") && hour < 12 ? 12 : halfOfDay.equals("AM") && hour == 12 ? -12 : 0;
            return date.atTime(hour + shift, minute, second, nanos)
                    .toInstant(ZoneOffset.UTC)
                    .minusSeconds(utc ? 0 : offsetSeconds);
        } catch (DateTimeException e) {
            throw mismatch();
        }
    }

    private void skipSpaces(int most) {
        int skipped = 0;
        while (skipped < most && accept(" ")) {
            skipped++;
        }
    }

    private boolean accept(String expected) {
        boolean found = text.startsWith(expected, at);
        at += found ? expected.length() : 0;
        return found;
    }

    private void require(boolean condition) {
        if (!condition) {
            throw mismatch();
        }
    }

    private Fault mismatch() {
        return Fault.builtin("the time " + SafeText.quote(text) + " does not fit its layout, or does not exist");
    }
}
