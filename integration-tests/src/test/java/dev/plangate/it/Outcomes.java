package dev.plangate.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Says what may differ between what came of a {@link Step} directly and through the gateway. Nothing else may. */
final class Outcomes {
    /** What only the stateless revision has, and what the client itself drops in that revision. */
    private static final Pattern OF_ONE_ERA = Pattern.compile(
            "/result/(resultType|ttlMs|cacheScope|tools/\\d+/execution/taskSupport) |/heard/0/params/elicitationId ");

    private static final Set<String> ADDED_META = Set.of(
            "dev.plangate/server", "io.modelcontextprotocol/serverInfo", "io.modelcontextprotocol/subscriptionId");

    private Outcomes() {}

    /** A line for each value, with its JSON pointer, so that a failure shows only what differs. */
    static List<String> comparable(JsonNode outcome, RealHost host) {
        JsonNode copy = outcome.deepCopy();
        if (copy.get("result") instanceof ObjectNode result) {
            if (result.get("tools") instanceof ArrayNode tools) {
                tools.removeIf(tool -> tool.path("name").asString().startsWith("plangate_"));
            }
        }
        List<String> lines = new ArrayList<>();
        flatten("", copy, lines);
        if (host == RealHost.TYPESCRIPT_2) {
            lines.removeIf(line -> OF_ONE_ERA.matcher(line).lookingAt());
        }
        return lines;
    }

    private static void flatten(String pointer, JsonNode value, List<String> lines) {
        if (value instanceof ObjectNode object) {
            steady(object);
            object.propertyStream()
                    .sorted(Map.Entry.comparingByKey())
                    .forEach(member -> flatten(pointer + "/" + member.getKey(), member.getValue(), lines));
        } else {
            for (int i = 0; i < value.size(); i++) {
                flatten(pointer + "/" + i, value.get(i), lines);
            }
        }
        if (value.isEmpty()) {
            lines.add(pointer + " " + withoutTimesAndIds(value.toString()));
        }
    }

    private static void steady(ObjectNode object) {
        // A blob may hold a time.
        if (object.path("blob").isString()) {
            byte[] bytes = Base64.getDecoder().decode(object.get("blob").stringValue());
            object.put("blob", new String(bytes, ISO_8859_1));
        }
        if (object.path("data").stringValue("").matches("\\w+.level.message")) {
            object.put("level", "RANDOM").put("data", "RANDOM");
        }
        if (object.get("_meta") instanceof ObjectNode meta
                && meta.remove(ADDED_META).isEmpty()) {
            object.remove("_meta");
        }
    }

    private static String withoutTimesAndIds(String text) {
        return text.replaceAll("\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z|\\w{3} \\w{3} \\d\\d \\d{4} [\\d:]+", "DATE")
                .replaceAll("created at \\d[\\d:.]+(.[AP]M)?", "created at TIME")
                .replaceAll("\\b[0-9a-f]{32}\\b", "ID");
    }
}
