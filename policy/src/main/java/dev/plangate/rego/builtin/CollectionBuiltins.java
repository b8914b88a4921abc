package dev.plangate.rego.builtin;

import static dev.plangate.rego.builtin.Builtin.linear;
import static dev.plangate.rego.builtin.Builtin.selfPaying;

import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.CollectionValue;
import dev.plangate.rego.value.Drafts;
import dev.plangate.rego.value.NumberValue;
import dev.plangate.rego.value.ObjectValue;
import dev.plangate.rego.value.SetValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Aggregates, and operations on arrays, sets and graphs. */
final class CollectionBuiltins {
    private CollectionBuiltins() {}

    static Builtin.@Nullable Definition named(String name) {
        return switch (name) {
            case "count" -> selfPaying(1, CollectionBuiltins::count);
            case "max" -> linear(1, in -> extreme(in.arrayOrSet(1), 1));
            case "min" -> linear(1, in -> extreme(in.arrayOrSet(1), -1));
            case "sort" -> linear(1, CollectionBuiltins::sort);
            case "and" -> linear(2, in -> select(in.set(1), in.set(2), true));
            case "or" -> linear(2, in -> union(in.set(1), in.set(2)));
            case "union" -> linear(1, CollectionBuiltins::unionOfAll);
            case "intersection" -> linear(1, CollectionBuiltins::intersectionOfAll);
            case "array.concat" -> linear(2, in -> concat(in.array(1), in.array(2)));
            case "array.flatten" -> linear(1, CollectionBuiltins::flatten);
            case "array.reverse" -> linear(1, CollectionBuiltins::reverse);
            case "array.slice" -> selfPaying(3, CollectionBuiltins::slice);
            case "graph.reachable" -> linear(2, CollectionBuiltins::reachable);
            default -> null;
        };
    }

    private static Value count(Operands in) {
        if (in.first() instanceof CollectionValue collection) {
            return NumberValue.of(collection.size());
        }
        if (in.first() instanceof StringValue string) {
            in.spend(string.weight());
            return NumberValue.of(string.text().codePointCount(0, string.text().length()));
        }
        throw in.wrongType(1, "one of {array, object, set, string}");
    }

    private static @Nullable Value extreme(CollectionValue values, int sign) {
        Value best = null;
        for (int i = 0; i < values.size(); i++) {
            if (best == null || Integer.signum(values.valueAt(i).compareTo(best)) != -sign) {
                best = values.valueAt(i);
            }
        }
        return best;
    }

    private static Value sort(Operands in) {
        List<Value> values = in.arrayOrSet(1).values();
        Collections.sort(values);
        return ArrayValue.of(values);
    }

    /** The members of {@code set} that are in {@code other}, or those that are not. */
    static SetValue select(SetValue set, SetValue other, boolean inOther) {
        SetValue selected = SetValue.EMPTY;
        for (int i = 0; i < set.size(); i++) {
            if (other.contains(set.valueAt(i)) == inOther) {
                selected = Drafts.add(selected, set.valueAt(i));
            }
        }
        Drafts.seal(selected);
        return selected;
    }

    private static SetValue union(SetValue a, SetValue b) {
        if (a.isEmpty() || b.isEmpty()) {
            return a.isEmpty() ? b : a;
        }
        List<Value> members = a.values();
        members.addAll(b.values());
        return SetValue.of(members);
    }

    private static Value unionOfAll(Operands in) {
        List<Value> members = new ArrayList<>();
        for (Value set : in.set(1).values()) {
            members.addAll(in.part(1, set, SetValue.class, Value.Kind.SET).values());
        }
        return SetValue.of(members);
    }

    private static Value intersectionOfAll(Operands in) {
        SetValue common = null;
        for (Value member : in.set(1).values()) {
            SetValue set = in.part(1, member, SetValue.class, Value.Kind.SET);
            common = common == null ? set : select(common, set, true);
        }
        return common == null ? SetValue.EMPTY : common;
    }

    private static Value concat(ArrayValue a, ArrayValue b) {
        if (a.isEmpty() || b.isEmpty()) {
            return a.isEmpty() ? b : a;
        }
        Value[] items = new Value[a.size() + b.size()];
        for (int i = 0; i < items.length; i++) {
            items[i] = i < a.size() ? a.valueAt(i) : b.valueAt(i - a.size());
        }
        return ArrayValue.of(items);
    }

    private static Value flatten(Operands in) {
        List<Value> items = new ArrayList<>();
        for (Value item : in.array(1).values()) {
            items.addAll(item instanceof ArrayValue nested ? nested.values() : List.of(item));
        }
        return ArrayValue.of(items);
    }

    private static Value reverse(Operands in) {
        List<Value> items = in.array(1).values();
        Collections.reverse(items);
        return ArrayValue.of(items);
    }

    private static Value slice(Operands in) {
        ArrayValue array = in.array(1);
        long requestedStart = in.integer(2);
        int stop = (int) Math.max(0, Math.min(in.integer(3), array.size()));
        int start = (int) Math.max(0, Math.min(requestedStart, stop));
        in.spendOnParts(stop - start);
        Value[] items = new Value[stop - start];
        for (int i = 0; i < items.length; i++) {
            items[i] = array.valueAt(start + i);
        }
        return ArrayValue.of(items);
    }

    private static Value reachable(Operands in) {
        ObjectValue graph = in.object(1);
        Deque<Value> waiting = new ArrayDeque<>(in.arrayOrSet(2).values());
        Set<Value> reached = new TreeSet<>();
        while (!waiting.isEmpty()) {
            Value node = waiting.remove();
            Value edges = graph.get(node);
            if (edges != null && reached.add(node) && (edges instanceof ArrayValue || edges instanceof SetValue)) {
                waiting.addAll(((CollectionValue) edges).values());
            }
        }
        return SetValue.of(reached);
    }
}
