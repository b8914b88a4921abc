package dev.plangate.rego.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** A Rego number, held exactly. {@code 1} equals {@code 1.0}, though each keeps its spelling. */
public final class NumberValue extends Value {
    private static final int MAX_SPELLING = 10_000;
    private static final int MAX_LONG_DIGITS = 19;
    private static final NumberValue[] SMALL = new NumberValue[256];

    static {
        for (int i = 0; i < SMALL.length; i++) {
            SMALL[i] = new NumberValue(i, null, null);
        }
    }

    private final long whole;

    /** Null exactly when the number is a whole one that fits {@link #whole}. */
    private final @Nullable BigDecimal decimal;

    private final @Nullable String spelling;

    private NumberValue(long whole, @Nullable BigDecimal decimal, @Nullable String spelling) {
        super(spelling == null ? 1 : 1 + spelling.length() / StringValue.CHARACTERS_PER_WEIGHT);
        this.whole = whole;
        this.decimal = decimal;
        this.spelling = spelling;
    }

    public static NumberValue of(long value) {
        return value >= 0 && value < SMALL.length ? SMALL[(int) value] : new NumberValue(value, null, null);
    }

    public static NumberValue of(BigInteger value) {
        return value.bitLength() < Long.SIZE ? of(value.longValue()) : of(new BigDecimal(value));
    }

    public static NumberValue of(BigDecimal value) {
        return spelled(value, value.toString());
    }

    /** Throws {@link NumberFormatException} unless the text is a decimal number of a sane length. */
    public static NumberValue parse(String text) {
        if (text.length() > MAX_SPELLING || text.chars().anyMatch(c -> c > 'e')) {
            throw new NumberFormatException("not a decimal number of at most " + MAX_SPELLING + " characters");
        }
        return spelled(new BigDecimal(text), text);
    }

    private static NumberValue spelled(BigDecimal value, String spelling) {
        if (value.signum() == 0) {
            return new NumberValue(0, null, spelling);
        }
        // Counting digits first keeps 1e999999999 and 1e-999999999 from being written out.
        long wholeDigits = (long) value.precision() - value.scale();
        if (wholeDigits > 0 && wholeDigits <= MAX_LONG_DIGITS) {
            long whole = value.longValue();
            if (value.compareTo(BigDecimal.valueOf(whole)) == 0) {
                return new NumberValue(whole, null, spelling);
            }
        }
        return new NumberValue(0, value, spelling);
    }

    /** Whether this is a whole number that fits a {@code long}. */
    public boolean isLong() {
        return decimal == null;
    }

    /** Meaningful only when {@link #isLong}. */
    public long longValue() {
        return whole;
    }

    /** The exponent may be huge: check it before arithmetic. */
    public BigDecimal decimalValue() {
        return decimal == null ? BigDecimal.valueOf(whole) : decimal;
    }

    /** Whether the spelling has neither a point nor an exponent, which some of OPA's builtins insist on. */
    public boolean isSpelledAsInteger() {
        return spelling == null
                || (spelling.indexOf('.') < 0 && spelling.indexOf('e') < 0 && spelling.indexOf('E') < 0);
    }

    public String spelling() {
        return spelling == null ? Long.toString(whole) : spelling;
    }

    @Override
    public Kind kind() {
        return Kind.NUMBER;
    }

    @Override
    int compareSameKind(Value other) {
        NumberValue that = (NumberValue) other;
        return isLong() && that.isLong()
                ? Long.compare(whole, that.whole)
                : decimalValue().compareTo(that.decimalValue());
    }

    @Override
    int computeHash() {
        return decimal == null ? Long.hashCode(whole) : Double.hashCode(decimal.doubleValue());
    }
}
