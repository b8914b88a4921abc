package dev.plangate.audit;

import dev.plangate.document.Json;
import java.nio.charset.StandardCharsets;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** Reads records for people, to whom a damaged one must show as damaged and not hide the others. */
public final class StoredRecords {
    private StoredRecords() {}

    public static ObjectNode read(byte[] line) {
        try {
            if (Json.parse(line) instanceof ObjectNode record) {
                return record;
            }
        } catch (JacksonException e) {
            // The same as a line that is JSON but no record.
        }
        return Json.object().put("type", "unreadable").put("text", new String(line, StandardCharsets.UTF_8));
    }
}
