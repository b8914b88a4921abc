package dev.plangate.audit;

import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.store.AuditEntry;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Serialises one record. Records are pure ASCII, so that no editor, encoding or terminal reads them differently. The
 * bytes are those of {@link #ASCII}, which is asked only for what needs escapes: setting it up costs more than a record.
 */
final class RecordWriter {
    static final ObjectWriter ASCII = Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    /** Names come from hosts and servers, and an unknown tool's may be as long as a request. */
    private static final int LONGEST_TEXT = 1024;

    private static final int USUAL_BYTES = 1024;

    private record Moment(long millis, String text) {}

    /** Under load many records share a millisecond, and formatting costs more than the rest of a small record. */
    private static volatile Moment latest = new Moment(Long.MIN_VALUE, "");

    private byte[] out = new byte[USUAL_BYTES];
    private int length;
    private final String id;

    RecordWriter(String type, Clock clock) {
        long now = clock.millis();
        id = RecordIds.next(now);
        put('{');
        text("type", type).text("id", id).text("time", time(now));
    }

    RecordWriter text(String name, @Nullable String value) {
        name(name);
        if (value == null) {
            put("null");
        } else {
            quote(SafeText.shorten(value, LONGEST_TEXT));
        }
        return this;
    }

    RecordWriter textIfAny(String name, @Nullable String value) {
        return value == null ? this : text(name, value);
    }

    RecordWriter number(String name, long value) {
        name(name);
        put(Long.toString(value));
        return this;
    }

    RecordWriter flag(String name, boolean value) {
        name(name);
        put(Boolean.toString(value));
        return this;
    }

    RecordWriter treeIfAny(String name, @Nullable JsonNode value) {
        if (value != null) {
            name(name);
            write(value);
        }
        return this;
    }

    AuditEntry finish(boolean sync) {
        put('}');
        return new AuditEntry(id, Arrays.copyOf(out, length), sync);
    }

    private void write(JsonNode value) {
        if (value instanceof StringNode text) {
            quote(text.stringValue());
        } else if (value instanceof ObjectNode object) {
            put('{');
            for (Map.Entry<String, JsonNode> member : object.properties()) {
                name(member.getKey());
                write(member.getValue());
            }
            put('}');
        } else if (value instanceof ArrayNode array) {
            put('[');
            for (int i = 0; i < array.size(); i++) {
                separate();
                write(array.get(i));
            }
            put(']');
        } else if (value.isBoolean() || value.isIntegralNumber()) {
            put(value.asString());
        } else {
            put(value.isNumber() ? ASCII.writeValueAsString(value) : "null");
        }
    }

    private void name(String name) {
        separate();
        quote(name);
        put(':');
    }

    private void separate() {
        if (out[length - 1] != '{' && out[length - 1] != '[') {
            put(',');
        }
    }

    private void quote(String text) {
        makeRoom(text.length() + 2);
        int end = length;
        out[end++] = '"';
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                put(new String(ASCII.writeValueAsBytes(text), StandardCharsets.US_ASCII));
                return;
            }
            out[end++] = (byte) c;
        }
        out[end++] = '"';
        length = end;
    }

    private void put(String ascii) {
        makeRoom(ascii.length());
        for (int i = 0; i < ascii.length(); i++) {
            out[length++] = (byte) ascii.charAt(i);
        }
    }

    private void put(char ascii) {
        makeRoom(1);
        out[length++] = (byte) ascii;
    }

    private void makeRoom(int more) {
        if (length + more > out.length) {
            out = Arrays.copyOf(out, Math.max(2 * out.length, length + more));
        }
    }

    private static String time(long millis) {
        Moment moment = latest;
        if (moment.millis() != millis) {
            moment = new Moment(millis, TIME.format(Instant.ofEpochMilli(millis)));
            latest = moment;
        }
        return moment.text();
    }
}
