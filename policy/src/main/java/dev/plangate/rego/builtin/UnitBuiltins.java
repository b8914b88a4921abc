package dev.plangate.rego.builtin;

import static dev.plangate.rego.builtin.Builtin.linear;

import dev.plangate.document.SafeText;
import dev.plangate.rego.value.Fault;
import dev.plangate.rego.value.NumberValue;
import dev.plangate.rego.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads quantities such as {@code 10Gi}, {@code 1.5MB} and {@code 250m}. */
final class UnitBuiltins {
    private static final String PREFIXES = "kmgtpe";
    private static final int DECIMAL_PLACES = 10;
    private static final int STEPS = 1_000;

    /** OPA's milli is the {@code float64} nearest to a thousandth. */
    private static final BigDecimal MILLI = new BigDecimal(Double.parseDouble("0.001"));

    private UnitBuiltins() {}

    private record Quantity(NumberValue amount, String unit) {}

    static Builtin.@Nullable Definition named(String name) {
        return switch (name) {
            case "units.parse" -> linear(1, UnitBuiltins::parse);
            case "units.parse_bytes" -> linear(1, UnitBuiltins::parseBytes);
            default -> null;
        };
    }

    private static Value parse(Operands in) {
        Quantity quantity = quantity(in);
        BigDecimal factor =
                quantity.unit().equals("m") ? MILLI : factor(quantity.unit().toLowerCase(Locale.ROOT), quantity);
        BigDecimal total = BinaryFloat.bounded(quantity.amount().decimalValue()).multiply(factor);
        return total.compareTo(new BigDecimal(total.toBigInteger())) == 0
                ? NumberValue.of(total.toBigInteger())
                : NumberValue.parse(
                        total.setScale(DECIMAL_PLACES, RoundingMode.HALF_UP).toPlainString());
    }

    private static Value parseBytes(Operands in) {
        Quantity quantity = quantity(in);
        String unit = quantity.unit().toLowerCase(Locale.ROOT);
        BigDecimal factor =
                factor(unit.length() > 1 && unit.endsWith("b") ? unit.substring(0, unit.length() - 1) : unit, quantity);
        BigDecimal total = NumberBuiltins.exact(in, quantity.amount()).multiply(factor);
        return NumberValue.of(BinaryFloat.nearest(total).exact().toBigInteger());
    }

    private static BigDecimal factor(String unit, Quantity quantity) {
        if (unit.isEmpty()) {
            return BigDecimal.ONE;
        }
        int power = PREFIXES.indexOf(unit.charAt(0)) + 1;
        boolean binary = unit.substring(1).equals("i");
        if (power == 0 || (unit.length() > 1 && !binary)) {
            throw Fault.builtin("unit " + SafeText.quote(quantity.unit()) + " not recognized");
        }
        return BigDecimal.valueOf(binary ? 1024 : 1000).pow(power);
    }

    private static Quantity quantity(Operands in) {
        in.spend(STEPS);
        String text = in.string(1).replace("\"", "");
        if (text.contains(" ")) {
            throw Fault.builtin("spaces not allowed in resource strings");
        }
        int end = 0;
        while (isNumeric(text, end) || (text.regionMatches(true, end, "e", 0, 1) && isSignOrDigit(text, end + 1))) {
            end++;
        }
        try {
            return new Quantity(NumberValue.parse(text.substring(0, end)), text.substring(end));
        } catch (NumberFormatException e) {
            throw Fault.builtin(end == 0 ? "no amount provided" : "could not parse amount to a number");
        }
    }

    private static boolean isNumeric(String text, int at) {
        return isSignOrDigit(text, at) || text.startsWith(".", at);
    }

    private static boolean isSignOrDigit(String text, int at) {
        return at < text.length() && "0123456789+-".indexOf(text.charAt(at)) >= 0;
    }
}
