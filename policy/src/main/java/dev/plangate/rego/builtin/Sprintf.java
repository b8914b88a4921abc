package dev.plangate.rego.builtin;

import dev.plangate.document.Ascii;
import dev.plangate.document.SafeText;
import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.Fault;
import dev.plangate.rego.value.NumberValue;
import dev.plangate.rego.value.RegoText;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Go's {@code fmt.Sprintf} over the four types that OPA hands it: {@code int}, {@code *big.Int}, {@code float64}, and
 * {@code string} for all else. A verb that does not suit its operand gives Go's note, as in {@code %!d(string=a)}.
 */
final class Sprintf {
    private static final int NONE = -1;
    private static final int MAX_WIDTH = 1_000_000;

    private final Operands in;
    private final String format;
    private final ArrayValue arguments;
    private final StringBuilder out;
    private int at;
    private int next;
    private boolean reordered;
    private boolean badIndex;
    private String flags = "";
    private int width;
    private int precision;

    private Sprintf(Operands in) {
        this.in = in;
        this.format = in.string(1);
        this.arguments = in.array(2);
        this.out = new StringBuilder(format.length() + 64);
    }

    static String format(Operands in) {
        return new Sprintf(in).run();
    }

    private String run() {
        for (int percent = format.indexOf('%'); percent >= 0; percent = format.indexOf('%', at)) {
            out.append(format, at, percent);
            at = percent + 1;
            directive();
        }
        out.append(format, at, format.length());
        if (!reordered && next < arguments.size()) {
            flags = "";
            width = NONE;
            precision = NONE;
            for (int i = next; i < arguments.size(); i++) {
                out.append(i == next ? "%!(EXTRA " : ", ").append(described(operand(i)));
            }
            out.append(')');
        }
        return out.toString();
    }

    private void directive() {
        int start = at;
        while (at < format.length() && "+-# 0".indexOf(format.charAt(at)) >= 0) {
            at++;
        }
        flags = format.substring(start, at);
        badIndex = false;
        argumentIndex();
        width = digits();
        precision = at + 1 < format.length() && accept('.') ? Math.max(0, digits()) : NONE;
        argumentIndex();
        if (at == format.length()) {
            out.append("%!(NOVERB)");
            return;
        }
        int verb = format.codePointAt(at);
        at += Character.charCount(verb);
        if (verb == '%') {
            out.append('%');
        } else if (verb == '*') {
            throw unsupported("a width or precision from an operand");
        } else if (badIndex || next >= arguments.size()) {
            out.append("%!").appendCodePoint(verb).append(badIndex ? "(BADINDEX)" : "(MISSING)");
        } else {
            in.spendOnText(
                    (long) width + precision + 8L * arguments.valueAt(next).weight());
            // With %v, a plus asks for the names of fields, which these types lack.
            flags = verb == 'v' ? flags.replace("+", "") : flags;
            Object operand = operand(next++);
            String text = formatted(verb, operand);
            out.append(text != null ? text : "%!" + Character.toString(verb) + "(" + described(operand) + ")");
        }
    }

    private void argumentIndex() {
        if (accept('[')) {
            int index = digits();
            if (index == NONE || !accept(']')) {
                throw unsupported("a malformed operand index");
            }
            reordered = true;
            badIndex = index < 1 || index > arguments.size();
            next = badIndex ? next : index - 1;
        }
    }

    private int digits() {
        int number = NONE;
        while (at < format.length() && Ascii.isDigit(format.charAt(at))) {
            number = Math.max(0, number) * 10 + (format.charAt(at++) - '0');
            if (number > MAX_WIDTH) {
                throw Fault.limit("a width or precision is above " + MAX_WIDTH);
            }
        }
        return number;
    }

    private boolean accept(char c) {
        boolean found = at < format.length() && format.charAt(at) == c;
        at += found ? 1 : 0;
        return found;
    }

    private boolean has(char flag) {
        return flags.indexOf(flag) >= 0;
    }

    private Object operand(int index) {
        Value value = arguments.valueAt(index);
        if (!(value instanceof NumberValue number)) {
            return value instanceof StringValue string ? string.text() : value.toString();
        }
        if (number.isSpelledAsInteger()) {
            return number.isLong()
                    ? (Object) number.longValue()
                    : number.decimalValue().toBigInteger();
        }
        double approximate = Double.parseDouble(number.spelling());
        return Double.isInfinite(approximate) ? number.spelling() : (Object) approximate;
    }

    private String described(Object operand) {
        String type = operand instanceof String ? "string" : operand instanceof Long ? "int" : "float64";
        return (operand instanceof BigInteger ? "*big.Int" : type) + "=" + formatted('v', operand);
    }

    private @Nullable String formatted(int verb, Object operand) {
        if (verb == 'T' || verb == 'p' || (has('#') && "xXob".indexOf(verb) < 0)) {
            throw unsupported("%" + flags + SafeText.visible(Character.toString(verb)));
        }
        if (operand instanceof String text) {
            return string(verb, text);
        }
        if (operand instanceof Double number) {
            return decimal(verb, number);
        }
        return operand instanceof Long number
                ? integer(verb, BigInteger.valueOf(number))
                : integer(verb == 's' ? 'd' : verb, (BigInteger) operand);
    }

    private @Nullable String string(int verb, String text) {
        if (verb == 'x' || verb == 'X') {
            if (has('#') || has(' ') || precision != NONE) {
                throw unsupported("a flag or precision with %x of a string");
            }
            return padded("", cased(verb, HexFormat.of().formatHex(Utf8.encode(text))), true);
        }
        boolean cut = precision != NONE && precision < text.codePointCount(0, text.length());
        String shown = cut ? text.substring(0, text.offsetByCodePoints(0, precision)) : text;
        if (verb == 'q' && has('+')) {
            throw unsupported("%+q");
        }
        return switch (verb) {
            case 's', 'v' -> padded("", shown, true);
            case 'q' -> padded("", RegoText.quote(shown), true);
            default -> null;
        };
    }

    private @Nullable String integer(int verb, BigInteger number) {
        if (verb == 'c') {
            boolean valid = number.bitLength() < Integer.SIZE && Character.isValidCodePoint(number.intValue());
            return padded("", Character.toString(valid ? number.intValue() : 0xFFFD), true);
        }
        if (verb == 'q' || verb == 'U' || verb == 'O') {
            throw unsupported("%" + (char) verb + " of a number");
        }
        int radix = switch (verb) {
            case 'd', 'v' -> 10;
            case 'x', 'X' -> 16;
            case 'o' -> 8;
            case 'b' -> 2;
            default -> 0;
        };
        if (radix == 0) {
            return null;
        }
        String sign = sign(number.signum() < 0);
        if (precision == 0 && number.signum() == 0) {
            return padded("", "", false);
        }
        int least = precision == NONE && has('0') && !has('-') ? width - sign.length() : precision;
        String digits = number.abs().toString(radix);
        digits = "0".repeat(Math.max(0, least - digits.length())) + digits;
        if (has('#')) {
            digits = (radix != 8 ? "0" + (char) verb : digits.startsWith("0") ? "" : "0") + digits;
        }
        return padded(sign, cased(verb, digits), false);
    }

    private @Nullable String decimal(int verb, double number) {
        double size = Math.abs(number);
        int places = precision == NONE ? 6 : precision;
        String digits = switch (verb) {
            case 'f', 'F' -> FloatText.fixed(size, places);
            case 'e', 'E' -> FloatText.scientific(size, places);
            case 'g', 'G', 'v' -> FloatText.general(size, precision);
            case 'b', 'x', 'X' -> throw unsupported("%" + (char) verb + " of a fraction");
            default -> null;
        };
        return digits == null ? null : padded(sign(Math.copySign(1, number) < 0), cased(verb, digits), true);
    }

    private String sign(boolean negative) {
        return negative ? "-" : has('+') ? "+" : has(' ') ? " " : "";
    }

    private static String cased(int verb, String text) {
        return Character.isUpperCase(verb) ? text.toUpperCase(Locale.ROOT) : text;
    }

    private String padded(String sign, String body, boolean zerosAllowed) {
        int missing = width == NONE ? 0 : width - sign.length() - body.codePointCount(0, body.length());
        if (missing <= 0) {
            return sign.isEmpty() ? body : sign + body;
        }
        if (has('-')) {
            return sign + body + " ".repeat(missing);
        }
        return zerosAllowed && has('0') ? sign + "0".repeat(missing) + body : " ".repeat(missing) + sign + body;
    }

    private static Fault unsupported(String what) {
        return Fault.builtin("the embedded evaluator does not format " + what);
    }
}
