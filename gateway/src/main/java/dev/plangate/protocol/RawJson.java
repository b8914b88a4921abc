package dev.plangate.protocol;

import dev.plangate.document.Json;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One JSON value as the bytes that it came in. Relaying these, and never a parsed copy, is what keeps every digit and
 * every unknown field. The array is shared and never written to.
 */
public final class RawJson implements JsonPart {
    public static final RawJson TRUE = wrap("true".getBytes(StandardCharsets.US_ASCII));

    private final byte[] source;
    private final int offset;
    private final int length;

    RawJson(byte[] source, int offset, int length) {
        this.source = source;
        this.offset = offset;
        this.length = length;
    }

    public static RawJson of(JsonNode value) {
        return wrap(Json.bytes(value));
    }

    public static RawJson of(String text) {
        byte[] quoted = new byte[text.length() + 2];
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                return wrap(Json.MAPPER.writeValueAsBytes(text));
            }
            quoted[i + 1] = (byte) c;
        }
        quoted[0] = '"';
        quoted[quoted.length - 1] = '"';
        return wrap(quoted);
    }

    public static RawJson of(long number) {
        return wrap(Long.toString(number).getBytes(StandardCharsets.US_ASCII));
    }

    /** The bytes must be one well-formed JSON value. */
    public static RawJson wrap(byte[] json) {
        return new RawJson(json, 0, json.length);
    }

    @Override
    public JsonNode tree() {
        return Json.parse(source, offset, length);
    }

    /** Its members if it is an object, and otherwise none. Throws {@link MalformedJsonException} for too many. */
    public RawObject open() {
        return isObject() ? MessageParser.split(source, offset, length, Splitter::readPlainObject) : RawObject.EMPTY;
    }

    /** Its items if it is an array, and otherwise null. */
    public @Nullable List<RawJson> items() {
        return source[offset] == '[' ? MessageParser.split(source, offset, length, Splitter::readItems) : null;
    }

    /** The text, if this is a string. */
    public @Nullable String string() {
        if (source[offset] != '"') {
            return null;
        }
        for (int i = offset; i < offset + length; i++) {
            if (source[i] == '\\') {
                return tree().stringValue();
            }
        }
        return new String(source, offset + 1, length - 2, StandardCharsets.UTF_8);
    }

    /** The JSON text in place, from the buffer's position to its limit. It must not be written to. */
    public ByteBuffer bytes() {
        return ByteBuffer.wrap(source, offset, length);
    }

    public boolean isString() {
        return source[offset] == '"';
    }

    public boolean isObject() {
        return source[offset] == '{';
    }

    public boolean isNull() {
        return source[offset] == 'n';
    }

    public boolean isTrue() {
        return source[offset] == 't';
    }

    public boolean isFalse() {
        return source[offset] == 'f';
    }

    public boolean isInteger() {
        for (int i = source[offset] == '-' ? offset + 1 : offset; i < offset + length; i++) {
            if (source[i] < '0' || source[i] > '9') {
                return false;
            }
        }
        return true;
    }

    /** The value if this is a non-negative integer of up to 18 digits, and otherwise -1. */
    public long counter() {
        return length <= 18 && source[offset] != '-' && isInteger() ? Long.parseLong(toString()) : -1;
    }

    /** The value as JavaScript reads it, if this is a number; otherwise NaN. */
    public double number() {
        byte first = source[offset];
        return first == '-' || (first >= '0' && first <= '9') ? Double.parseDouble(toString()) : Double.NaN;
    }

    /** Whether two ids name the same request: {@code 1} and {@code "1"} do not, however a string is escaped. */
    public boolean isSameId(RawJson other) {
        String text = string();
        return text != null
                ? text.equals(other.string())
                : Arrays.equals(
                        source, offset, offset + length, other.source, other.offset, other.offset + other.length);
    }

    @Override
    public int size() {
        return length;
    }

    @Override
    public int copyTo(byte[] out, int position) {
        System.arraycopy(source, offset, out, position, length);
        return position + length;
    }

    @Override
    public String toString() {
        return new String(source, offset, length, StandardCharsets.UTF_8);
    }
}
