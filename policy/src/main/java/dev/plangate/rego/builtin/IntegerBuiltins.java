package dev.plangate.rego.builtin;

import static dev.plangate.rego.builtin.Builtin.linear;

import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.Fault;
import dev.plangate.rego.value.NumberValue;
import dev.plangate.rego.value.Value;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Ranges and bit operations, on whole numbers of any size within the bound on digits. */
final class IntegerBuiltins {
    private static final int MAX_SHIFT = 3 * BinaryFloat.MAX_DIGITS;

    private IntegerBuiltins() {}

    static Builtin.@Nullable Definition named(String name) {
        return switch (name) {
            case "numbers.range" -> linear(2, in -> range(in, integer(in, 1), integer(in, 2), BigInteger.ONE));
            case "numbers.range_step" -> linear(3, in -> range(in, integer(in, 1), integer(in, 2), integer(in, 3)));
            case "bits.and" -> linear(2, in -> NumberValue.of(integer(in, 1).and(integer(in, 2))));
            case "bits.or" -> linear(2, in -> NumberValue.of(integer(in, 1).or(integer(in, 2))));
            case "bits.xor" -> linear(2, in -> NumberValue.of(integer(in, 1).xor(integer(in, 2))));
            case "bits.negate" -> linear(1, in -> NumberValue.of(integer(in, 1).not()));
            case "bits.lsh" -> linear(2, in -> NumberValue.of(integer(in, 1).shiftLeft(shift(in))));
            case "bits.rsh" -> linear(2, in -> NumberValue.of(integer(in, 1).shiftRight(shift(in))));
            default -> null;
        };
    }

    private static BigInteger integer(Operands in, int position) {
        BigInteger whole = NumberBuiltins.whole(in, in.number(position));
        if (whole == null) {
            throw Operands.invalid(position, "must be integer number but got floating-point number");
        }
        return whole;
    }

    private static int shift(Operands in) {
        BigInteger shift = integer(in, 2);
        if (shift.signum() < 0) {
            throw Operands.invalid(2, "must be an unsigned integer number but got a negative integer");
        }
        if (shift.compareTo(BigInteger.valueOf(MAX_SHIFT)) > 0) {
            throw Fault.limit("a shift is above " + MAX_SHIFT + " bits");
        }
        return shift.intValue();
    }

    private static Value range(Operands in, BigInteger from, BigInteger to, BigInteger step) {
        if (step.signum() <= 0) {
            throw Fault.builtin("step must be a positive integer");
        }
        BigInteger count = to.subtract(from).abs().divide(step).add(BigInteger.ONE);
        int size = count.min(BigInteger.valueOf(Integer.MAX_VALUE)).intValue();
        in.spendOnParts((long) size * (2 + Math.max(from.bitLength(), to.bitLength()) / Long.SIZE * 8));
        BigInteger signedStep = from.compareTo(to) <= 0 ? step : step.negate();
        Value[] items = new Value[size];
        BigInteger next = from;
        for (int i = 0; i < size; i++) {
            items[i] = NumberValue.of(next);
            next = next.add(signedStep);
        }
        return ArrayValue.of(items);
    }
}
