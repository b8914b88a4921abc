package dev.plangate.rego.value;

import java.util.HexFormat;

/** Writes values as OPA prints them, which is what {@code sprintf} shows. */
public final class RegoText {
    private static final String ESCAPED = "\007\b\f\n\r\t\013\"\\";
    private static final String ESCAPES = "abfnrtv\"\\";

    private RegoText() {}

    static String of(Value value) {
        StringBuilder out = new StringBuilder();
        write(value, out);
        return out.toString();
    }

    private static void write(Value value, StringBuilder out) {
        switch (value.kind()) {
            case NULL -> out.append("null");
            case BOOLEAN -> out.append(((BooleanValue) value).isTrue());
            case NUMBER -> out.append(((NumberValue) value).spelling());
            case STRING -> out.append(quote(((StringValue) value).text()));
            case ARRAY, OBJECT, SET -> writeParts((CollectionValue) value, out);
        }
    }

    private static void writeParts(CollectionValue collection, StringBuilder out) {
        if (collection instanceof SetValue && collection.isEmpty()) {
            out.append("set()");
            return;
        }
        out.append(collection instanceof ArrayValue ? '[' : '{');
        for (int i = 0; i < collection.size(); i++) {
            out.append(i == 0 ? "" : ", ");
            if (collection instanceof ObjectValue) {
                write(collection.keyAt(i), out);
                out.append(": ");
            }
            write(collection.valueAt(i), out);
        }
        out.append(collection instanceof ArrayValue ? ']' : '}');
    }

    /** As Go's {@code strconv.Quote}. */
    public static String quote(String text) {
        StringBuilder out = new StringBuilder(text.length() + 2).append('"');
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            i += Character.charCount(c);
            int escape = ESCAPED.indexOf(c);
            if (escape >= 0) {
                out.append('\\').append(ESCAPES.charAt(escape));
            } else if (isPrintable(c)) {
                out.appendCodePoint(c);
            } else if (c < 0x80) {
                out.append("\\x").append(HexFormat.of().toHexDigits((byte) c));
            } else if (Character.isBmpCodePoint(c)) {
                out.append("\\u").append(HexFormat.of().toHexDigits((char) c));
            } else {
                out.append("\\U").append(HexFormat.of().toHexDigits(c));
            }
        }
        return out.append('"').toString();
    }

    private static boolean isPrintable(int c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.PRIVATE_USE,
                    Character.UNASSIGNED,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> false;
            case Character.SPACE_SEPARATOR -> c == ' ';
            default -> true;
        };
    }
}
