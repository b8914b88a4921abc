package dev.plangate.rego.builtin;

import dev.plangate.document.Pointers;
import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.CollectionValue;
import dev.plangate.rego.value.ObjectValue;
import dev.plangate.rego.value.SetValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A tree of the paths that {@code json.filter} keeps or {@code json.remove} drops. */
final class JsonPaths {
    private final Map<Value, JsonPaths> children = new TreeMap<>();

    /** A path ends here, and so covers all below. */
    private boolean complete;

    private JsonPaths() {}

    static Value filter(Operands in) {
        ObjectValue object = in.object(1);
        return read(in).apply(object, true);
    }

    static Value remove(Operands in) {
        ObjectValue object = in.object(1);
        return read(in).apply(object, false);
    }

    private static JsonPaths read(Operands in) {
        JsonPaths root = new JsonPaths();
        for (Value path : in.arrayOrSet(2).values()) {
            JsonPaths node = root;
            for (Value segment : segments(in, path)) {
                node = node.children.computeIfAbsent(segment, unused -> new JsonPaths());
            }
            node.complete = true;
        }
        return root;
    }

    static List<Value> segments(Operands in, Value path) {
        if (path instanceof ArrayValue array) {
            return array.values();
        }
        String pointer = in.stringPart(2, path);
        in.spendOnParts(pointer.length());
        int start = 0;
        while (pointer.startsWith("/", start)) {
            start++;
        }
        List<Value> segments = new ArrayList<>();
        for (String segment :
                pointer.isEmpty() ? new String[0] : pointer.substring(start).split("/", -1)) {
            segments.add(StringValue.of(Pointers.unescape(segment)));
        }
        return segments;
    }

    private Value apply(Value value, boolean keepListed) {
        if (!(value instanceof CollectionValue collection)) {
            return value;
        }
        ObjectValue.Builder members = ObjectValue.builder();
        List<Value> items = new ArrayList<>();
        for (int i = 0; i < collection.size(); i++) {
            Value key = value instanceof ArrayValue ? StringValue.of(Integer.toString(i)) : collection.keyAt(i);
            JsonPaths child = children.get(key);
            boolean partly = child != null && !child.complete;
            if (partly || (child != null) == keepListed) {
                Value part = child != null && partly
                        ? child.apply(collection.valueAt(i), keepListed)
                        : collection.valueAt(i);
                if (value instanceof ObjectValue) {
                    members.put(key, part);
                } else {
                    items.add(part);
                }
            }
        }
        if (value instanceof ObjectValue) {
            return members.build();
        }
        return value instanceof SetValue ? SetValue.of(items) : ArrayValue.of(items);
    }
}
