package dev.plangate.audit;

import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.store.AuditEntry;
import java.io.ByteArrayOutputStream;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectWriter;

/** Serialises one record. Records are pure ASCII, so that no editor, encoding or terminal reads them differently. */
final class RecordWriter {
    static final ObjectWriter ASCII = Json.MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII);

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    /** Names come from hosts and servers, and an unknown tool's may be as long as a request. */
    private static final int LONGEST_TEXT = 1024;

    private record Moment(long millis, String text) {}

    /** Under load many records share a millisecond, and formatting costs more than the rest of a small record. */
    private static volatile Moment latest = new Moment(Long.MIN_VALUE, "");

    /** The generator has a buffer of its own, so this one grows once, to the size of the record. */
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream(0);

    private final JsonGenerator out = ASCII.createGenerator(bytes);
    private final String id;

    RecordWriter(String type, Clock clock) {
        long now = clock.millis();
        id = RecordIds.next(now);
        out.writeStartObject();
        text("type", type).text("id", id).text("time", time(now));
    }

    RecordWriter text(String name, @Nullable String value) {
        out.writeStringProperty(name, value == null ? null : SafeText.shorten(value, LONGEST_TEXT));
        return this;
    }

    RecordWriter textIfAny(String name, @Nullable String value) {
        return value == null ? this : text(name, value);
    }

    RecordWriter number(String name, long value) {
        out.writeNumberProperty(name, value);
        return this;
    }

    RecordWriter flag(String name, boolean value) {
        out.writeBooleanProperty(name, value);
        return this;
    }

    RecordWriter treeIfAny(String name, @Nullable JsonNode value) {
        if (value != null) {
            out.writeName(name);
            write(value);
        }
        return this;
    }

    AuditEntry finish(boolean sync) {
        out.writeEndObject();
        out.close();
        return new AuditEntry(id, bytes.toByteArray(), sync);
    }

    private void write(JsonNode value) {
        switch (value.getNodeType()) {
            case OBJECT -> {
                out.writeStartObject();
                for (Map.Entry<String, JsonNode> member : value.properties()) {
                    out.writeName(member.getKey());
                    write(member.getValue());
                }
                out.writeEndObject();
            }
            case ARRAY -> {
                out.writeStartArray();
                for (JsonNode item : value) {
                    write(item);
                }
                out.writeEndArray();
            }
            case STRING -> out.writeString(value.stringValue());
            case NUMBER, BOOLEAN -> out.writeTree(value);
            default -> out.writeNull();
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
