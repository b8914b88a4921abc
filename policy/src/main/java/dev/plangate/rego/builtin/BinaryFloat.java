package dev.plangate.rego.builtin;

import dev.plangate.rego.value.Fault;
import dev.plangate.rego.value.NumberValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * A binary number with a 64-bit mantissa, rounded to nearest even. OPA does its arithmetic in Go's {@code big.Float} of
 * that precision and passes on the shortest decimal that identifies the result; a comparison with a limit can turn on
 * the last digit, so this does the same.
 *
 * @param exact the number's value, which a decimal can always hold
 * @param unit the exponent of two of the mantissa's last bit
 */
record BinaryFloat(BigDecimal exact, int unit) {
    /** Beyond this many digits on either side of the point, arithmetic is refused. */
    static final int MAX_DIGITS = 1_000;

    private static final int BITS = 64;
    private static final BigDecimal TWO = BigDecimal.valueOf(2);

    static BinaryFloat of(NumberValue number) {
        return nearest(bounded(number.decimalValue()));
    }

    static BigDecimal bounded(BigDecimal number) {
        if (number.scale() > MAX_DIGITS || (long) number.precision() - number.scale() > MAX_DIGITS) {
            throw Fault.limit("a number has more than " + MAX_DIGITS + " digits on one side of its point");
        }
        return number;
    }

    static BinaryFloat nearest(BigDecimal number) {
        return quotient(number, BigDecimal.ONE);
    }

    static BinaryFloat quotient(BigDecimal dividend, BigDecimal divisor) {
        if (dividend.signum() == 0) {
            return new BinaryFloat(BigDecimal.ZERO, 0);
        }
        int scale = Math.max(dividend.scale(), divisor.scale());
        BigInteger top = dividend.setScale(scale).unscaledValue().abs();
        BigInteger bottom = divisor.setScale(scale).unscaledValue().abs();
        int shift = top.bitLength() - bottom.bitLength();
        boolean reachesNextBit =
                top.shiftLeft(Math.max(0, -shift)).compareTo(bottom.shiftLeft(Math.max(0, shift))) >= 0;
        int unit = shift - BITS + (reachesNextBit ? 1 : 0);
        BigDecimal step = powerOfTwo(unit);
        return new BinaryFloat(
                dividend.divide(divisor.multiply(step), 0, RoundingMode.HALF_EVEN)
                        .multiply(step),
                unit);
    }

    private static BigDecimal powerOfTwo(int exponent) {
        return exponent >= 0
                ? TWO.pow(exponent)
                : new BigDecimal(BigInteger.valueOf(5).pow(-exponent), -exponent);
    }

    boolean isWhole() {
        return exact.compareTo(new BigDecimal(exact.toBigInteger())) == 0;
    }

    NumberValue toValue() {
        bounded(exact.round(MathContext.DECIMAL32));
        if (isWhole()) {
            return NumberValue.of(unit <= 0 ? exact.toBigInteger() : shortest().toBigInteger());
        }
        return NumberValue.parse(
                (exact.signum() < 0 ? "-" : "") + FloatText.general(shortest().abs()));
    }

    private BigDecimal shortest() {
        BigDecimal halfStep = powerOfTwo(unit - 1);
        boolean even = !exact.divide(powerOfTwo(unit), 0, RoundingMode.UNNECESSARY)
                .toBigInteger()
                .testBit(0);
        for (int digits = 1; ; digits++) {
            BigDecimal candidate = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
            int distance = candidate.subtract(exact).abs().compareTo(halfStep);
            if (distance < 0 || (distance == 0 && even)) {
                return candidate;
            }
        }
    }
}
