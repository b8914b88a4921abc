package dev.plangate.rego.builtin;

import static dev.plangate.rego.builtin.Builtin.linear;

import dev.plangate.document.SafeText;
import dev.plangate.rego.value.BooleanValue;
import dev.plangate.rego.value.Fault;
import dev.plangate.rego.value.NumberValue;
import dev.plangate.rego.value.SetValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Arithmetic: directly on small whole numbers, and otherwise rounded as OPA rounds (see {@link BinaryFloat}). */
final class NumberBuiltins {
    /** What an operation costs once it leaves {@code long}, and what each digit of its operands adds. */
    private static final int STEPS_PER_OPERATION = 500;

    private static final int STEPS_PER_DIGIT = 20;
    private static final BigDecimal HALF = new BigDecimal("0.5");

    private NumberBuiltins() {}

    static Builtin.@Nullable Definition named(String name) {
        return switch (name) {
            case "plus" -> linear(2, NumberBuiltins::plus);
            case "minus" -> linear(2, NumberBuiltins::minus);
            case "mul" -> linear(2, NumberBuiltins::multiply);
            case "div" -> linear(2, NumberBuiltins::divide);
            case "rem" -> linear(2, NumberBuiltins::remainder);
            case "abs" ->
                linear(1, in -> BinaryFloat.nearest(exact(in, 1).abs()).toValue());
            case "round" -> linear(1, NumberBuiltins::round);
            case "ceil" -> linear(1, in -> toWhole(in, true));
            case "floor" -> linear(1, in -> toWhole(in, false));
            case "sum" -> linear(1, in -> fold(in, 0, Math::addExact, BigDecimal::add));
            case "product" -> linear(1, in -> fold(in, 1, Math::multiplyExact, BigDecimal::multiply));
            case "to_number" -> linear(1, NumberBuiltins::toNumber);
            case "format_int" -> linear(2, NumberBuiltins::formatInt);
            default -> null;
        };
    }

    /** Whether both operands are whole and below this many bits, so that the result fits a {@code long}. */
    private static boolean fit(Operands in, int bits) {
        return fits(in.number(1), bits) && fits(in.number(2), bits);
    }

    private static boolean fits(NumberValue number, int bits) {
        return number.isLong() && number.longValue() > -(1L << bits) && number.longValue() < 1L << bits;
    }

    private static BigDecimal exact(Operands in, int position) {
        return exact(in, in.number(position));
    }

    static BigDecimal exact(Operands in, NumberValue number) {
        if (number.isLong()) {
            in.spend(STEPS_PER_OPERATION);
            return number.decimalValue();
        }
        BigDecimal exact = BinaryFloat.of(number).exact();
        in.spend(STEPS_PER_OPERATION + (long) STEPS_PER_DIGIT * exact.precision());
        return exact;
    }

    private static Value plus(Operands in) {
        return fit(in, 62)
                ? NumberValue.of(in.number(1).longValue() + in.number(2).longValue())
                : BinaryFloat.nearest(exact(in, 1).add(exact(in, 2))).toValue();
    }

    private static Value minus(Operands in) {
        if (in.first() instanceof SetValue set) {
            return CollectionBuiltins.select(set, in.set(2), false);
        }
        return fit(in, 62)
                ? NumberValue.of(in.number(1).longValue() - in.number(2).longValue())
                : BinaryFloat.nearest(exact(in, 1).subtract(exact(in, 2))).toValue();
    }

    private static Value multiply(Operands in) {
        return fit(in, 31)
                ? NumberValue.of(in.number(1).longValue() * in.number(2).longValue())
                : BinaryFloat.nearest(exact(in, 1).multiply(exact(in, 2))).toValue();
    }

    private static Value divide(Operands in) {
        NumberValue dividend = in.number(1);
        NumberValue divisor = in.number(2);
        if (divisor.isLong() && divisor.longValue() == 0) {
            throw Fault.builtin("divide by zero");
        }
        return fit(in, 62) && dividend.longValue() % divisor.longValue() == 0
                ? NumberValue.of(dividend.longValue() / divisor.longValue())
                : BinaryFloat.quotient(exact(in, 1), exact(in, 2)).toValue();
    }

    private static Value remainder(Operands in) {
        if (fit(in, 62) && in.number(2).longValue() != 0) {
            return NumberValue.of(in.number(1).longValue() % in.number(2).longValue());
        }
        BigInteger dividend = whole(in, in.number(1));
        BigInteger divisor = whole(in, in.number(2));
        if (dividend == null || divisor == null) {
            throw Fault.builtin("modulo on floating-point number");
        }
        if (divisor.signum() == 0) {
            throw Fault.builtin("modulo by zero");
        }
        return NumberValue.of(dividend.remainder(divisor));
    }

    /** Null for a fraction. */
    static @Nullable BigInteger whole(Operands in, NumberValue number) {
        if (number.isLong()) {
            return BigInteger.valueOf(number.longValue());
        }
        BigDecimal exact = exact(in, number);
        BigInteger truncated = exact.toBigInteger();
        return exact.compareTo(new BigDecimal(truncated)) == 0 ? truncated : null;
    }

    private static Value round(Operands in) {
        BigDecimal exact = exact(in, 1);
        BigDecimal moved = BinaryFloat.nearest(exact.signum() < 0 ? exact.subtract(HALF) : exact.add(HALF))
                .exact();
        return BinaryFloat.nearest(moved.setScale(0, RoundingMode.DOWN)).toValue();
    }

    /** OPA loses the sign between -1 and 0, so its {@code ceil(-0.5)} is 1 and its {@code floor(-0.5)} is 0. */
    private static Value toWhole(Operands in, boolean up) {
        BigDecimal exact = exact(in, 1);
        BigDecimal signed = exact.abs().compareTo(BigDecimal.ONE) < 0 ? exact.abs() : exact;
        return BinaryFloat.nearest(signed.setScale(0, up ? RoundingMode.CEILING : RoundingMode.FLOOR))
                .toValue();
    }

    private static Value fold(Operands in, long start, LongBinaryOperator small, BinaryOperator<BigDecimal> large) {
        long whole = start;
        BinaryFloat total = null;
        for (Value item : in.arrayOrSet(1).values()) {
            NumberValue number = in.part(1, item, NumberValue.class, Value.Kind.NUMBER);
            if (total == null && number.isLong()) {
                try {
                    whole = small.applyAsLong(whole, number.longValue());
                    continue;
                } catch (ArithmeticException overflow) {
                    total = BinaryFloat.nearest(BigDecimal.valueOf(whole));
                }
            }
            BigDecimal sofar = total == null ? BigDecimal.valueOf(whole) : total.exact();
            in.spend((long) STEPS_PER_DIGIT * sofar.precision());
            total = BinaryFloat.nearest(large.apply(sofar, exact(in, number)));
            BinaryFloat.bounded(total.exact().round(MathContext.DECIMAL32));
        }
        return total == null ? NumberValue.of(whole) : total.toValue();
    }

    private static Value toNumber(Operands in) {
        return switch (in.first().kind()) {
            case NULL -> NumberValue.of(0);
            case BOOLEAN -> NumberValue.of(((BooleanValue) in.first()).isTrue() ? 1 : 0);
            case NUMBER -> in.first();
            case STRING -> parse(in.string(1));
            default -> throw in.wrongType(1, "one of {null, boolean, number, string}");
        };
    }

    private static Value parse(String text) {
        String unsigned = text.startsWith("-") || text.startsWith("+") ? text.substring(1) : text;
        if (Set.of("inf", "infinity", "nan").contains(unsigned.toLowerCase(Locale.ROOT))) {
            throw Operands.invalid(1, "must be a valid number string");
        }
        try {
            NumberValue number = NumberValue.parse(text);
            if (Double.isInfinite(Double.parseDouble(text))) {
                throw Fault.builtin(SafeText.quote(text) + " is out of range");
            }
            return number;
        } catch (NumberFormatException e) {
            throw Fault.builtin(SafeText.quote(text) + " is not a number");
        }
    }

    private static Value formatInt(Operands in) {
        NumberValue number = in.number(1);
        if (!List.of("2", "8", "10", "16").contains(in.number(2).spelling())) {
            throw Operands.invalid(2, "must be one of {2, 8, 10, 16}");
        }
        int radix = (int) in.integer(2);
        return StringValue.of(
                number.isLong()
                        ? Long.toString(number.longValue(), radix)
                        : exact(in, 1).toBigInteger().toString(radix));
    }
}
