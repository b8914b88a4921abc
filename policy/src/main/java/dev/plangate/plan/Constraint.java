package dev.plangate.plan;

import dev.plangate.contract.Argument;
import dev.plangate.document.Field;
import dev.plangate.document.Spelling;
import dev.plangate.facts.EgressPattern;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What one argument's value must be. Every condition must hold.
 *
 * @param rule where it is written, such as {@code steps[0].arguments.path}
 * @param exactly the operand of {@code equals}, if it has one
 * @param any it has {@code any: true}
 */
record Constraint(
        String rule,
        List<Condition> conditions,
        @Nullable Integer maxItems,
        @Nullable JsonNode exactly,
        boolean any,
        boolean optional) {

    static final List<String> TESTS =
            List.of("equals", "one_of", "under", "hosts", "glob", "pattern", "min", "max", "max_items", "from", "any");

    /** A key with no value is an error and not an omission, since dropping it would widen the constraint. */
    static Constraint read(Field field) {
        if (field.isPresent() && !field.node().isObject()) {
            throw field.error("expected a constraint, such as {equals: VALUE}");
        }
        List<Condition> conditions = new ArrayList<>();
        Integer maxItems = null;
        boolean optional = false;
        for (Map.Entry<String, Field> entry : field.entries().entrySet()) {
            Field operand = entry.getValue();
            switch (entry.getKey()) {
                case "equals" -> conditions.add(new OneOf(List.of(copy(operand))));
                case "one_of" -> conditions.add(new OneOf(atLeastOne(operand, Constraint::copy)));
                case "under" -> conditions.add(new Under(atLeastOne(operand, Under::folder)));
                case "hosts" -> conditions.add(new Hosts(atLeastOne(operand, EgressPattern::read)));
                case "glob" -> conditions.add(Globs.read(operand, atLeastOne(operand, Field::text)));
                case "pattern" -> conditions.add(new Matches(Patterns.compile(operand)));
                case "min", "max" -> conditions.add(Range.read(field));
                case "max_items" -> maxItems = (int) operand.integer(0, Integer.MAX_VALUE);
                case "optional" -> optional = operand.bool();
                case "any" -> {
                    if (!operand.bool()) {
                        throw operand.error("can only be true");
                    }
                }
                case "from" -> conditions.add(new From(Names.read(operand)));
                default -> throw operand.error("unknown constraint" + suggestion(entry.getKey()));
            }
        }
        JsonNode written = field.node();
        if (TESTS.stream().noneMatch(written::has)) {
            throw field.error("an empty constraint; give at least one of " + String.join(", ", TESTS));
        }
        return new Constraint(
                field.path(),
                conditions.stream().distinct().toList(),
                maxItems,
                field.node().has("equals") ? copy(field.get("equals")) : null,
                written.has("any"),
                optional);
    }

    private static String suggestion(String key) {
        List<String> known = new ArrayList<>(TESTS);
        known.add("optional");
        return Spelling.suggestion(key, known);
    }

    private static JsonNode copy(Field operand) {
        return operand.node().deepCopy();
    }

    private static <T> List<T> atLeastOne(Field operand, Function<Field, T> read) {
        List<T> items = operand.list(read);
        if (items.isEmpty()) {
            throw operand.error("expected at least one value");
        }
        return items;
    }

    /** The first fault of a value that the call has. */
    @Nullable
    Violation check(Argument value, CallValues call) {
        if (optional && call.isBlank(value)) {
            Argument fallback = conditions.isEmpty() ? null : call.defaultBehind(value);
            return fallback == null ? null : check(fallback, call.withoutNulls());
        }
        for (Condition condition : conditions) {
            Violation violation = check(condition, value, call);
            if (violation != null) {
                return violation;
            }
        }
        return null;
    }

    /** Servers take null and an empty list for "all", "none" or "clear it", so neither passes for want of items. */
    private @Nullable Violation check(Condition condition, Argument value, CallValues call) {
        JsonNode node = value.value();
        if (!node.isArray() && !node.isNull()) {
            Supplier<String> fault = condition.fault(value, call);
            return fault == null ? null : new Violation(value.name(), rule, fault);
        }
        if (condition.spellsOut(value, call)) {
            return null;
        }
        if (node.isEmpty()) {
            return new Violation(
                    value.name(), rule, () -> "is " + (node.isNull() ? "null" : "empty") + " but must have a value");
        }
        if (condition instanceof OneOf choice && choice.options().stream().allMatch(JsonNode::isArray)) {
            return new Violation(value.name(), rule, () -> "must be a list given for it, whole and in order");
        }
        for (int i = 0; i < node.size(); i++) {
            Violation violation = check(condition, new Argument(value.name() + "/" + i, node.get(i)), call);
            if (violation != null) {
                return violation;
            }
        }
        return null;
    }

    /** Whether values that pass are all that could: {@code equals} on each of many items leaves their number open. */
    boolean fixes(List<Argument> values) {
        if (exactly == null || optional || values.size() > 1) {
            return false;
        }
        if (values.isEmpty() || exactly.isArray()) {
            return true;
        }
        JsonNode value = values.get(0).value();
        return !value.isArray() || (value.size() == 1 && !value.get(0).isArray());
    }

    /** Whether it speaks for the members of an object, and not only for the length of a list. */
    boolean reachesInside() {
        return any || !conditions.isEmpty();
    }
}
