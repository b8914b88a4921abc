package dev.plangate.plan;

import dev.plangate.contract.Argument;
import dev.plangate.contract.ArgumentPath;
import dev.plangate.document.Ascii;
import dev.plangate.document.Field;
import dev.plangate.facts.Call;
import dev.plangate.facts.RecipientFact;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A nested name with its constraint: finds the values, and checks that they are there and not too many. */
record NamedArgument(ArgumentPath path, Constraint constraint, List<Level> levels) {

    /**
     * A list or object that the name leads through.
     *
     * @param key the member that each of its objects must have; null where the name goes on with a star or an index
     */
    record Level(ArgumentPath holder, @Nullable ArgumentPath key) {}

    static NamedArgument read(String name, Field constraint) {
        ArgumentPath path = ArgumentPath.read(name, constraint);
        List<String> parts = Arrays.asList(name.split("/", -1));
        List<Level> levels = new ArrayList<>();
        for (int i = 1; i < parts.size(); i++) {
            String part = parts.get(i);
            boolean isKey = !part.equals("*") && !Ascii.isDigits(part);
            levels.add(new Level(
                    ArgumentPath.parse(String.join("/", parts.subList(0, i))),
                    isKey ? ArgumentPath.parse(part) : null));
        }
        return new NamedArgument(path, Constraint.read(constraint), List.copyOf(levels));
    }

    /** The first fault among the values that {@link #path()} selects. */
    @Nullable
    Violation check(List<Argument> values, CallValues call) {
        for (Level level : levels) {
            Violation violation = checkHolders(level, call.call());
            if (violation != null) {
                return violation;
            }
        }
        if (values.isEmpty() && isRequired(call.call())) {
            return missing(path.toString());
        }
        Violation violation = checkValues(values, call);
        if (violation != null) {
            return violation;
        }
        List<Argument> defaults = call.selectInParentDefaults(path);
        return defaults.isEmpty() ? null : checkValues(defaults, call.filled());
    }

    private @Nullable Violation checkValues(List<Argument> values, CallValues call) {
        for (Argument value : values) {
            Violation violation = constraint.check(value, call);
            if (violation != null) {
                return violation;
            }
        }
        Integer maxItems = constraint.maxItems();
        return maxItems == null ? null : checkCount(values, maxItems, call);
    }

    private @Nullable Violation checkHolders(Level level, Call call) {
        ArgumentPath key = level.key;
        for (Argument holder :
                key == null ? level.holder.select(call.arguments()) : level.holder.selectItems(call.arguments())) {
            if (holder.value().isString()) {
                // Some servers parse such text as JSON, and would find values in it that nobody judged.
                return violation(holder.name(), "is text but must be a list or an object");
            }
            if (key != null && key.select(holder.value()).isEmpty() && isRequired(call)) {
                return missing(holder.name() + "/" + key);
            }
        }
        return null;
    }

    private boolean isRequired(Call call) {
        return !constraint.optional() && call.toolHas(path);
    }

    /** Each list is counted alone. Single values, of which a nested name can find many, are counted together. */
    private @Nullable Violation checkCount(List<Argument> values, int maxItems, CallValues call) {
        int singles = 0;
        for (Argument value : values) {
            int targets = targetsIn(value, call);
            if (value.value().isArray()) {
                int count = Math.max(value.value().size(), targets);
                if (count > maxItems) {
                    return tooMany(value.name(), count, maxItems);
                }
            } else if (!value.value().isNull()) {
                singles += Math.max(1, targets);
            }
        }
        return singles > maxItems ? tooMany(path.toString(), singles, maxItems) : null;
    }

    /** Sees through lists of lists, and through several addresses in one text. */
    private static int targetsIn(Argument value, CallValues call) {
        if (value.value().isArray()) {
            int count = 0;
            for (int i = 0; i < value.value().size(); i++) {
                count += targetsIn(
                        new Argument(value.name() + "/" + i, value.value().get(i)), call);
            }
            return count;
        }
        RecipientFact recipient = call.fact(value.name(), RecipientFact.class);
        return recipient == null
                ? Math.min(1, call.facts(value.name()).size())
                : recipient.addresses().size();
    }

    private Violation missing(String name) {
        return violation(name, "is missing but must be given");
    }

    private Violation tooMany(String name, int count, int maxItems) {
        return violation(name, "has " + count + " items but may have at most " + maxItems);
    }

    private Violation violation(String name, String fault) {
        return new Violation(name, constraint.rule(), () -> fault);
    }
}
