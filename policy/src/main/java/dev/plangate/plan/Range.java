package dev.plangate.plan;

import dev.plangate.contract.Argument;
import dev.plangate.document.Field;
import dev.plangate.document.SafeText;
import dev.plangate.facts.AmountFact;
import java.math.BigDecimal;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code min} and {@code max}, both inclusive. Numbers are only compared, so a huge exponent is never expanded. */
record Range(@Nullable BigDecimal min, @Nullable BigDecimal max) implements Condition {

    static Range read(Field constraint) {
        BigDecimal min = constraint.node().has("min") ? constraint.get("min").number() : null;
        BigDecimal max = constraint.node().has("max") ? constraint.get("max").number() : null;
        if (min != null && max != null && min.compareTo(max) > 0) {
            throw constraint.get("min").error("is above max, so no value could pass");
        }
        return new Range(min, max);
    }

    @Override
    public @Nullable Supplier<String> fault(Argument item, CallValues call) {
        AmountFact amount = call.fact(item.name(), AmountFact.class);
        if (amount == null && !item.value().isNumber()) {
            return () -> "is " + Condition.kindOf(item.value()) + " but must be a number, " + shown();
        }
        BigDecimal value = amount == null ? item.value().decimalValue() : amount.value();
        if ((min == null || value.compareTo(min) >= 0) && (max == null || value.compareTo(max) <= 0)) {
            return null;
        }
        return () -> (call.isPayload(item.name()) ? "" : "is " + SafeText.excerpt(value.toString()) + " but ")
                + "must be " + shown();
    }

    private String shown() {
        if (min == null) {
            return "at most " + max;
        }
        return max == null ? "at least " + min : "from " + min + " to " + max;
    }
}
