package dev.plangate.rego.builtin;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Writes numbers that are not negative, as Go's {@code %f}, {@code %e} and {@code %g} do. */
final class FloatText {
    private static final int SMALLEST_PLAIN_EXPONENT = -4;
    private static final int SHORTEST_EXPONENT_LIMIT = 6;

    private FloatText() {}

    static String fixed(double number, int places) {
        return new BigDecimal(number).setScale(places, RoundingMode.HALF_EVEN).toPlainString();
    }

    static String scientific(double number, int places) {
        return scientific(rounded(number, places + 1), places);
    }

    /** A negative count of digits asks for the fewest that read back as the same number. */
    static String general(double number, int digits) {
        if (digits >= 0) {
            return general(rounded(number, Math.max(digits, 1)), Math.max(digits, 1));
        }
        int fewest = 1;
        while (Double.parseDouble(rounded(number, fewest).toString()) != number) {
            fewest++;
        }
        return general(rounded(number, fewest));
    }

    /** All of the digits, with an exponent when the number is very small or has more than six whole digits. */
    static String general(BigDecimal number) {
        return general(number, SHORTEST_EXPONENT_LIMIT);
    }

    private static String general(BigDecimal number, int exponentLimit) {
        BigDecimal stripped = number.stripTrailingZeros();
        int exponent = exponent(stripped);
        return exponent < SMALLEST_PLAIN_EXPONENT || exponent >= exponentLimit
                ? scientific(stripped, stripped.precision() - 1)
                : stripped.toPlainString();
    }

    private static String scientific(BigDecimal number, int places) {
        int exponent = exponent(number);
        String mantissa = number.movePointLeft(exponent)
                .setScale(places, RoundingMode.UNNECESSARY)
                .toPlainString();
        return mantissa + (exponent < 0 ? "e-" : "e+") + (Math.abs(exponent) < 10 ? "0" : "") + Math.abs(exponent);
    }

    private static int exponent(BigDecimal number) {
        return number.signum() == 0 ? 0 : number.precision() - number.scale() - 1;
    }

    private static BigDecimal rounded(double number, int digits) {
        return new BigDecimal(number).round(new MathContext(digits, RoundingMode.HALF_EVEN));
    }
}
