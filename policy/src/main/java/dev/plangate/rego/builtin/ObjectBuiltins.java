package dev.plangate.rego.builtin;

import static dev.plangate.rego.builtin.Builtin.linear;
import static dev.plangate.rego.builtin.Builtin.selfPaying;

import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.BooleanValue;
import dev.plangate.rego.value.CollectionValue;
import dev.plangate.rego.value.ErrorCode;
import dev.plangate.rego.value.Fault;
import dev.plangate.rego.value.ObjectValue;
import dev.plangate.rego.value.SetValue;
import dev.plangate.rego.value.Value;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** The {@code object} family. */
final class ObjectBuiltins {
    private ObjectBuiltins() {}

    static Builtin.@Nullable Definition named(String name) {
        return switch (name) {
            case "object.get" -> selfPaying(3, ObjectBuiltins::get);
            case "object.keys" -> selfPaying(1, in -> keys(in, in.object(1)));
            case "object.filter" -> selfPaying(2, in -> select(in, true));
            case "object.remove" -> selfPaying(2, in -> select(in, false));
            case "object.union" -> linear(2, in -> union(in, in.object(1), in.object(2)));
            case "object.union_n" -> linear(1, ObjectBuiltins::unionOfAll);
            case "object.subset" -> linear(2, ObjectBuiltins::subset);
            default -> null;
        };
    }

    private static Value get(Operands in) {
        Value found = in.object(1);
        in.spend(in.second().weight());
        if (in.second() instanceof ArrayValue path) {
            for (int i = 0; found != null && i < path.size(); i++) {
                found = found.get(path.valueAt(i));
            }
        } else {
            found = found.get(in.second());
        }
        return found == null ? in.third() : found;
    }

    private static SetValue keys(Operands in, CollectionValue collection) {
        Value[] keys = new Value[collection.size()];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = collection instanceof ObjectValue ? collection.keyAt(i) : collection.valueAt(i);
            in.spendOnParts(keys[i].weight());
        }
        return SetValue.of(keys);
    }

    private static Value select(Operands in, boolean listed) {
        ObjectValue object = in.object(1);
        if (!(in.second() instanceof CollectionValue names)) {
            throw in.wrongType(2, "one of {object, set, array}");
        }
        SetValue keys = keys(in, names);
        ObjectValue.Builder selected = ObjectValue.builder();
        for (int i = 0; i < object.size(); i++) {
            in.spendOnParts(object.keyAt(i).weight());
            if (keys.contains(object.keyAt(i)) == listed) {
                selected.put(object.keyAt(i), object.valueAt(i));
            }
        }
        return selected.build();
    }

    private static ObjectValue union(Operands in, ObjectValue base, ObjectValue update) {
        ObjectValue.Builder merged = base.toBuilder();
        in.spend(base.size());
        for (int i = 0; i < update.size(); i++) {
            Value value = update.valueAt(i);
            if (base.get(update.keyAt(i)) instanceof ObjectValue earlier && value instanceof ObjectValue later) {
                value = union(in, earlier, later);
            }
            merged.put(update.keyAt(i), value);
        }
        return merged.build();
    }

    private static Value unionOfAll(Operands in) {
        ObjectValue merged = ObjectValue.EMPTY;
        for (Value item : in.array(1).values()) {
            merged = union(in, merged, in.part(1, item, ObjectValue.class, Value.Kind.OBJECT));
        }
        return merged;
    }

    private static Value subset(Operands in) {
        if (in.first() instanceof ArrayValue array && in.second() instanceof SetValue set) {
            // As in OPA, which counts items: one that is repeated counts each time, and an empty array covers nothing.
            int missing = set.size();
            for (Value item : array.values()) {
                missing -= set.contains(item) ? 1 : 0;
                if (missing == 0) {
                    return BooleanValue.TRUE;
                }
            }
            return BooleanValue.FALSE;
        }
        if (!(in.first() instanceof CollectionValue)
                || in.first().kind() != in.second().kind()) {
            throw new Fault(ErrorCode.TYPE, "both arguments must be of the same type, or array and set");
        }
        return BooleanValue.of(covers(in, in.first(), in.second()));
    }

    private static boolean covers(Operands in, Value whole, Value part) {
        if (whole instanceof SetValue set && part instanceof SetValue members) {
            return CollectionBuiltins.select(members, set, false).isEmpty();
        }
        if (whole instanceof ArrayValue array && part instanceof ArrayValue run) {
            in.spend((long) array.size() * run.weight());
            return Collections.indexOfSubList(array.values(), run.values()) >= 0;
        }
        if (whole instanceof ObjectValue && part instanceof ObjectValue entries) {
            for (int i = 0; i < entries.size(); i++) {
                Value own = whole.get(entries.keyAt(i));
                if (own == null || !covers(in, own, entries.valueAt(i))) {
                    return false;
                }
            }
            return true;
        }
        return whole.equals(part);
    }
}
