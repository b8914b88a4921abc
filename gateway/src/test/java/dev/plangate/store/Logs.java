package dev.plangate.store;

import dev.plangate.audit.AuditVerifier;
import dev.plangate.audit.Verification;
import dev.plangate.document.Json;
import dev.plangate.key.SigningKey;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Reads and verifies a store's log. */
public final class Logs {
    private Logs() {}

    public static List<String> lines(AuditReader reader) {
        List<String> lines = new ArrayList<>();
        reader.forEachAfter(0, line -> lines.add(new String(line, StandardCharsets.UTF_8)));
        return lines;
    }

    public static List<JsonNode> records(AuditReader reader, String type) {
        return lines(reader).stream()
                .map(Json::parse)
                .filter(json -> json.path("type").asString().equals(type))
                .toList();
    }

    public static Verification verify(List<String> lines, SigningKey key) {
        AuditVerifier verifier = new AuditVerifier(List.of(key.verifyingKey()));
        lines.forEach(line -> verifier.accept(line.getBytes(StandardCharsets.UTF_8)));
        return verifier.finish();
    }
}
