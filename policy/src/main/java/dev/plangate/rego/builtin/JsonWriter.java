package dev.plangate.rego.builtin;

import dev.plangate.rego.value.CollectionValue;
import dev.plangate.rego.value.ObjectValue;
import dev.plangate.rego.value.StringValue;
import dev.plangate.rego.value.Value;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes JSON byte for byte as Go does, since a policy may compare or hash it: sorted keys, and HTML escaped. */
final class JsonWriter {
    private static final String ESCAPED = "\"\\\b\f\n\r\t";
    private static final String ESCAPES = "\"\\bfnrt";

    private final Operands in;
    private final @Nullable String indent;
    private final StringBuilder out = new StringBuilder();

    private JsonWriter(Operands in, @Nullable String indent) {
        this.in = in;
        this.indent = indent;
    }

    static String compact(Value value, Operands in) {
        JsonWriter writer = new JsonWriter(in, null);
        writer.write(value, "");
        return writer.out.toString();
    }

    static String pretty(Value value, String prefix, String indent, Operands in) {
        JsonWriter writer = new JsonWriter(in, indent);
        writer.out.append(prefix);
        writer.write(value, "\n" + prefix);
        return writer.out.toString();
    }

    /** The object's members as JSON has them: in order, and with a key that is no string as its JSON text. */
    static Map<StringValue, Value> members(ObjectValue object, Operands in) {
        Map<StringValue, Value> members = new TreeMap<>();
        for (int i = 0; i < object.size(); i++) {
            Value key = object.keyAt(i);
            members.put(key instanceof StringValue name ? name : StringValue.of(compact(key, in)), object.valueAt(i));
        }
        return members;
    }

    /** {@code margin} starts a new line at this depth; it is empty for compact output. */
    private void write(Value value, String margin) {
        if (value instanceof StringValue string) {
            quote(string.text());
        } else if (value instanceof CollectionValue collection) {
            writeParts(collection, margin);
        } else {
            out.append(value);
        }
    }

    private void writeParts(CollectionValue collection, String margin) {
        String inner = indent == null ? "" : margin + indent;
        in.spendOnText((inner.length() + 8L) * (collection.size() + 1));
        String separator = "";
        out.append(collection instanceof ObjectValue ? '{' : '[');
        if (collection instanceof ObjectValue object) {
            for (Map.Entry<StringValue, Value> member : members(object, in).entrySet()) {
                out.append(separator).append(inner);
                quote(member.getKey().text());
                out.append(indent == null ? ":" : ": ");
                write(member.getValue(), inner);
                separator = ",";
            }
        } else {
            for (Value item : collection.values()) {
                out.append(separator).append(inner);
                write(item, inner);
                separator = ",";
            }
        }
        out.append(collection.isEmpty() ? "" : margin).append(collection instanceof ObjectValue ? '}' : ']');
    }

    private void quote(String text) {
        in.spend(text.length());
        out.append('"');
        text.codePoints().forEach(c -> {
            int escape = ESCAPED.indexOf(c);
            if (escape >= 0) {
                out.append('\\').append(ESCAPES.charAt(escape));
            } else if (Utf8.isLoneSurrogate(c)) {
                out.append("\\ufffd");
            } else if (c < ' ' || c == '<' || c == '>' || c == '&' || c == 0x2028 || c == 0x2029) {
                out.append("\\u").append(HexFormat.of().toHexDigits((char) c));
            } else {
                out.appendCodePoint(c);
            }
        });
        out.append('"');
    }
}
