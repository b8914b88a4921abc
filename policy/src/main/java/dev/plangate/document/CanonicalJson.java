package dev.plangate.document;

import java.io.OutputStream;
import java.util.Arrays;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.util.ByteArrayBuilder;
import tools.jackson.databind.JsonNode;

/**
 * The bytes that digests are taken of: keys sorted, no white space. Numbers keep their digits, so {@code 1} and
 * {@code 1.0} differ. Stored digests depend on this form, so it must never change.
 */
public final class CanonicalJson {
    private CanonicalJson() {}

    public static byte[] bytes(JsonNode value) {
        ByteArrayBuilder out = new ByteArrayBuilder(2048);
        writeTo(out, value);
        return out.toByteArray();
    }

    /** Closes {@code out}. */
    public static void writeTo(OutputStream out, JsonNode value) {
        try (JsonGenerator generator = Json.MAPPER.createGenerator(out)) {
            write(value, generator);
        }
    }

    /** SHA-256 of the canonical form, in lower-case hex. */
    public static String digest(JsonNode value) {
        return Sha256.hex(bytes(value));
    }

    private static void write(JsonNode value, JsonGenerator out) {
        switch (value.getNodeType()) {
            case OBJECT -> {
                String[] names = value.propertyNames().toArray(new String[0]);
                Arrays.sort(names);
                out.writeStartObject();
                for (String name : names) {
                    out.writeName(name);
                    write(value.get(name), out);
                }
                out.writeEndObject();
            }
            case ARRAY -> {
                out.writeStartArray();
                for (JsonNode item : value) {
                    write(item, out);
                }
                out.writeEndArray();
            }
            case STRING -> out.writeString(value.stringValue());
            case NUMBER -> out.writeNumber(value.numberValue().toString());
            case BOOLEAN -> out.writeBoolean(value.booleanValue());
            default -> out.writeNull();
        }
    }
}
