package dev.plangate.rego.builtin;

import dev.plangate.document.Ascii;
import dev.plangate.document.SafeText;
import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.CollectionValue;
import dev.plangate.rego.value.Fault;
import dev.plangate.rego.value.NumberValue;
import dev.plangate.rego.value.ObjectValue;
import dev.plangate.rego.value.SetValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code json.patch}: RFC 6902, in which a set's member is its own key. */
final class JsonPatch {
    private final Operands in;
    private Value document;

    private JsonPatch(Operands in) {
        this.in = in;
        this.document = in.first();
    }

    static Value apply(Operands in) {
        JsonPatch patch = new JsonPatch(in);
        for (Value operation : in.array(2).values()) {
            patch.perform(in.part(2, operation, ObjectValue.class, Value.Kind.OBJECT));
        }
        return patch.document;
    }

    private void perform(ObjectValue operation) {
        List<Value> path = JsonPaths.segments(in, member(operation, "path"));
        String name = in.stringPart(2, member(operation, "op"));
        switch (name) {
            case "add" -> put(path, member(operation, "value"));
            case "remove" -> put(path, null);
            case "replace" -> {
                if (!path.isEmpty()) {
                    put(path, null);
                }
                put(path, member(operation, "value"));
            }
            case "move", "copy" -> {
                List<Value> from = JsonPaths.segments(in, member(operation, "from"));
                Value taken = valueAt(from);
                if (name.equals("move") && !from.equals(path)) {
                    put(from, null);
                }
                if (name.equals("copy") || !from.equals(path)) {
                    put(path, taken);
                }
            }
            case "test" -> {
                if (!valueAt(path).equals(member(operation, "value"))) {
                    throw Fault.builtin("a test operation found another value");
                }
            }
            default -> throw Fault.builtin("unrecognized op " + SafeText.quote(name));
        }
    }

    private Value valueAt(List<Value> path) {
        Value value = document;
        for (Value key : path) {
            value = child(value, key);
        }
        return value;
    }

    /** Null removes. */
    private void put(List<Value> path, @Nullable Value value) {
        if (!path.isEmpty()) {
            document = edited(document, path, value);
        } else if (value != null) {
            document = value;
        } else {
            throw Fault.builtin("the whole document cannot be removed");
        }
    }

    private Value edited(Value holder, List<Value> path, @Nullable Value value) {
        if (!(holder instanceof CollectionValue collection)) {
            throw missing();
        }
        in.spendOnParts(collection.size() + 1L);
        Value key = path.get(0);
        boolean last = path.size() == 1;
        Value old = last && value != null ? null : child(holder, key);
        Value next = old == null || last ? value : edited(old, path.subList(1, path.size()), value);
        if (holder instanceof ObjectValue) {
            ObjectValue.Builder members = ObjectValue.builder();
            for (int i = 0; i < collection.size(); i++) {
                if (!collection.keyAt(i).equals(key)) {
                    members.put(collection.keyAt(i), collection.valueAt(i));
                }
            }
            return (next == null ? members : members.put(key, next)).build();
        }
        if (holder instanceof SetValue && old == null && !key.equals(value)) {
            throw Fault.builtin("a member of a set must equal its key");
        }
        List<Value> items = new ArrayList<>(collection.values());
        int at = holder instanceof SetValue ? Math.max(0, items.indexOf(key)) : index(key, items.size());
        if (old != null) {
            items.remove(at);
        }
        if (next != null) {
            items.add(at, next);
        }
        return holder instanceof SetValue ? SetValue.of(items) : ArrayValue.of(items);
    }

    private static Value child(Value holder, Value key) {
        Value child = holder.get(holder instanceof ArrayValue array ? NumberValue.of(index(key, array.size())) : key);
        if (child == null) {
            throw missing();
        }
        return child;
    }

    /** From 0 to {@code size}, which "-" stands for. */
    private static int index(Value key, int size) {
        String text =
                key instanceof StringValue string ? string.text() : key instanceof NumberValue n ? n.spelling() : "";
        if (text.equals("-")) {
            return size;
        }
        boolean number = Ascii.isDigits(text) && text.length() <= 9 && (text.length() == 1 || text.charAt(0) != '0');
        if (!number || Integer.parseInt(text) > size) {
            throw missing();
        }
        return Integer.parseInt(text);
    }

    private static Value member(ObjectValue operation, String name) {
        Value value = operation.get(name);
        if (value == null) {
            throw Fault.builtin("an operation has no " + SafeText.quote(name));
        }
        return value;
    }

    private static Fault missing() {
        return Fault.builtin("a path leads to nothing");
    }
}
