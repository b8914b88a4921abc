package dev.plangate.it;

import java.util.List;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** JSON that is short to write in Java: {@code json("{path: '/srv/a'}")}. Never for reading what the product wrote. */
public final class Literals {
    private static final JsonMapper RELAXED = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private Literals() {}

    public static JsonNode json(String relaxed) {
        return RELAXED.readTree(relaxed);
    }

    public static ObjectNode object(String relaxed) {
        return (ObjectNode) json(relaxed);
    }

    /** The text at a JSON pointer in each item. */
    public static List<String> each(JsonNode items, String pointer) {
        return each(items.valueStream().toList(), pointer);
    }

    public static List<String> each(List<JsonNode> items, String pointer) {
        return items.stream().map(item -> item.at(pointer).asString("")).toList();
    }
}
