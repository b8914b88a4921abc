package dev.plangate.contract;

import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import java.math.BigDecimal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A copy of a schema that is safe to hand to the validator, and notes on what it no longer checks. */
final class PreparedSchema {
    private static final int MAX_NOTES = 20;
    private static final int STAND_IN_EXPONENT = 3 * AmbiguityScan.MAX_EXPONENT;
    private static final Set<String> DATA = Set.of("const", "enum", "default", "examples");
    private static final Set<String> NAMED_SCHEMAS =
            Set.of("properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependencies");

    private final Set<String> notes = new LinkedHashSet<>();
    private final JsonNode json;

    PreparedSchema(JsonNode schema) {
        this.json = copyWithTameNumbers(schema);
        prepare(json);
    }

    JsonNode json() {
        return json;
    }

    List<String> notes() {
        return notes.stream().limit(MAX_NOTES).toList();
    }

    private void prepare(JsonNode node) {
        if (!(node instanceof ObjectNode schema)) {
            node.forEach(this::prepare);
            return;
        }
        if (schema.path("pattern").isString()
                && isSkipped(schema.path("pattern").stringValue())) {
            schema.remove("pattern");
        }
        if (schema.path("patternProperties") instanceof ObjectNode byPattern) {
            // Nobody can tell which keys such a pattern means, so it takes every key and asks nothing of it.
            List.copyOf(byPattern.propertyNames()).stream()
                    .filter(this::isSkipped)
                    .forEach(pattern -> {
                        byPattern.remove(pattern);
                        byPattern.putIfAbsent("(?:)", Json.object());
                    });
        }
        String reference = schema.path("$ref").stringValue("#");
        if (!reference.startsWith("#")) {
            notes.add("the reference " + SafeText.quote(reference)
                    + " is never fetched; unless the schema itself defines it, a call that needs it is refused");
        }
        schema.properties().forEach(member -> {
            if (NAMED_SCHEMAS.contains(member.getKey())) {
                member.getValue().forEach(this::prepare);
            } else if (!DATA.contains(member.getKey())) {
                prepare(member.getValue());
            }
        });
    }

    private boolean isSkipped(String pattern) {
        boolean skipped = SchemaPatterns.compile(pattern) == null;
        if (skipped) {
            notes.add("the pattern " + SafeText.quote(pattern) + " is skipped, because RE2 cannot compile it");
        }
        return skipped;
    }

    /** A stand-in lies beyond every number that an argument may hold, so comparisons come out the same. */
    private static JsonNode copyWithTameNumbers(JsonNode node) {
        if (node.isObject()) {
            ObjectNode copy = Json.object();
            node.properties().forEach(member -> copy.set(member.getKey(), copyWithTameNumbers(member.getValue())));
            return copy;
        }
        if (node.isArray()) {
            ArrayNode copy = Json.array();
            node.forEach(item -> copy.add(copyWithTameNumbers(item)));
            return copy;
        }
        if (!node.isBigDecimal() || Math.abs((long) node.decimalValue().scale()) <= STAND_IN_EXPONENT) {
            return node;
        }
        BigDecimal number = node.decimalValue();
        return Json.object()
                .numberNode(BigDecimal.valueOf(number.signum(), Integer.signum(number.scale()) * STAND_IN_EXPONENT));
    }
}
