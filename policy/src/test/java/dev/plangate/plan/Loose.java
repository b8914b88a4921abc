package dev.plangate.plan;

import dev.plangate.document.Field;
import dev.plangate.document.Json;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;

/** JSON with single quotes and bare keys, which keeps the cases readable and their numbers exact. */
final class Loose {
    private Loose() {}

    static JsonNode json(String text) {
        return Json.MAPPER
                .reader()
                .with(JsonReadFeature.ALLOW_SINGLE_QUOTES)
                .with(JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES)
                .readTree(text);
    }

    static Field field(String text) {
        return Field.root(json(text));
    }
}
