package dev.plangate.rego.builtin;

import static dev.plangate.rego.builtin.Builtin.selfPaying;

import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.BooleanValue;
import dev.plangate.rego.value.CollectionValue;
import dev.plangate.rego.value.SetValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import dev.plangate.rego.value.Value.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What applies to a value of any type: comparison, type tests, {@code in} and {@code walk}. */
final class ValueBuiltins {
    private ValueBuiltins() {}

    static Builtin.@Nullable Definition named(String name) {
        return switch (name) {
            case "equal" -> selfPaying(2, in -> BooleanValue.of(in.environment().areEqual(in.first(), in.second())));
            case "neq" -> selfPaying(2, in -> BooleanValue.of(!in.environment().areEqual(in.first(), in.second())));
            case "lt" -> selfPaying(2, in -> BooleanValue.of(compare(in) < 0));
            case "lte" -> selfPaying(2, in -> BooleanValue.of(compare(in) <= 0));
            case "gt" -> selfPaying(2, in -> BooleanValue.of(compare(in) > 0));
            case "gte" -> selfPaying(2, in -> BooleanValue.of(compare(in) >= 0));
            case "is_null" -> isKind(Kind.NULL);
            case "is_boolean" -> isKind(Kind.BOOLEAN);
            case "is_number" -> isKind(Kind.NUMBER);
            case "is_string" -> isKind(Kind.STRING);
            case "is_array" -> isKind(Kind.ARRAY);
            case "is_object" -> isKind(Kind.OBJECT);
            case "is_set" -> isKind(Kind.SET);
            case "type_name" ->
                selfPaying(1, in -> StringValue.of(in.first().kind().regoName()));
            case "internal.member_2" -> selfPaying(2, ValueBuiltins::isMember);
            case "internal.member_3" -> selfPaying(3, ValueBuiltins::isEntry);
            case "walk" -> selfPaying(1, ValueBuiltins::walk);
            // There is nowhere to write to, and a debugging aid must not change a decision.
            case "trace", "internal.print" -> selfPaying(1, in -> BooleanValue.TRUE);
            default -> null;
        };
    }

    private static int compare(Operands in) {
        in.spend(Math.min(in.first().weight(), in.second().weight()));
        return in.first().compareTo(in.second());
    }

    private static Builtin.Definition isKind(Kind kind) {
        return selfPaying(1, in -> BooleanValue.of(in.first().kind() == kind));
    }

    private static Value isMember(Operands in) {
        if (in.second() instanceof SetValue set) {
            in.spend(in.first().weight());
            return BooleanValue.of(set.contains(in.first()));
        }
        if (in.second() instanceof CollectionValue collection) {
            in.spend(Math.min(
                    collection.weight(), (long) collection.size() * in.first().weight()));
            return BooleanValue.of(collection.contains(in.first()));
        }
        return BooleanValue.FALSE;
    }

    private static Value isEntry(Operands in) {
        in.spend(in.first().weight());
        Value found = in.third().get(in.first());
        return BooleanValue.of(found != null && in.environment().areEqual(found, in.second()));
    }

    /** A plan scans the array of all {@code [path, value]} pairs. */
    private static Value walk(Operands in) {
        List<Value> pairs = new ArrayList<>();
        walk(in, in.first(), new ArrayList<>(), pairs);
        return ArrayValue.of(pairs);
    }

    private static void walk(Operands in, Value value, List<Value> path, List<Value> pairs) {
        in.spendOnParts(2L + path.size());
        pairs.add(ArrayValue.of(ArrayValue.of(path), value));
        if (value instanceof CollectionValue collection) {
            for (int i = 0; i < collection.size(); i++) {
                path.add(collection.keyAt(i));
                walk(in, collection.valueAt(i), path, pairs);
                path.remove(path.size() - 1);
            }
        }
    }
}
