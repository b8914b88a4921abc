package dev.plangate.facts;

import dev.plangate.document.Ascii;
import java.math.BigDecimal;
import tools.jackson.databind.JsonNode;

/** Reads an exact quantity from a number, or from text that holds nothing but one. */
final class AmountReader {
    private static final int MAX_DIGITS = 40;

    private AmountReader() {}

    static BigDecimal read(JsonNode value) {
        BigDecimal amount = value.isNumber() ? value.decimalValue() : parse(value.stringValue(""));
        if (Math.abs((long) amount.scale()) > MAX_DIGITS || amount.precision() - amount.scale() > MAX_DIGITS) {
            throw new UnreadableException(
                    "it has more than " + MAX_DIGITS + " digits on one side of the point; round it");
        }
        if (amount.signum() < 0) {
            throw new UnreadableException("it is negative, which would slip under every limit; send zero or more");
        }
        return amount;
    }

    /** Separators, signs, exponents and leading zeros mean different things to different servers. */
    private static BigDecimal parse(String text) {
        int point = text.indexOf('.');
        String whole = point < 0 ? text : text.substring(0, point);
        if (text.length() > 2 * MAX_DIGITS + 1
                || !Ascii.isDigits(whole)
                || (whole.length() > 1 && whole.startsWith("0"))
                || (point >= 0 && !Ascii.isDigits(text.substring(point + 1)))) {
            throw new UnreadableException("it is not a plain decimal number; write it like 1250.50");
        }
        return new BigDecimal(text);
    }
}
