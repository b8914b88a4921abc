package dev.plangate.protocol;

import dev.plangate.document.Json;
import tools.jackson.databind.JsonNode;

/** A piece of a message that can be written out with one copy, whatever its size. */
public sealed interface JsonPart permits RawJson, RawObject, RawArray {
    int size();

    /** Returns the position after the last byte written. */
    int copyTo(byte[] out, int position);

    default JsonNode tree() {
        return Json.parse(toBytes());
    }

    /**
     * The JSON text on one line, as stdio and event streams need it. A line break in valid JSON can only be white
     * space, so a space says the same.
     */
    default byte[] toBytes() {
        byte[] out = new byte[size()];
        copyTo(out, 0);
        if (!Bytes.holdAControl(out)) {
            return out;
        }
        for (int i = 0; i < out.length; i++) {
            if (out[i] == '\n' || out[i] == '\r') {
                out[i] = ' ';
            }
        }
        return out;
    }
}
