package dev.plangate.gate.path;

import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Short JSON, with bare names and single quotes, for what is sent and what is expected. */
final class Shapes {
    private static final JsonMapper LOOSE = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES)
            .build();

    private Shapes() {}

    static ObjectNode json(String text) {
        return (ObjectNode) LOOSE.readTree(text);
    }

    /** An object may have further members, but none that the shape has as null. {@code '~text'} is any string that is not empty and holds the text. */
    static void assertShape(JsonNode actual, String shape) {
        if (!fits(actual, LOOSE.readTree(shape))) {
            throw new AssertionError("Expected the shape " + shape + " but got " + actual);
        }
    }

    private static boolean fits(JsonNode actual, JsonNode shape) {
        if (shape.isNull()) {
            return actual.isMissingNode() || actual.isNull();
        }
        if (shape.isObject()) {
            return actual.isObject()
                    && shape.propertyStream().allMatch(member -> fits(actual.path(member.getKey()), member.getValue()));
        }
        if (shape.isArray()) {
            boolean fits = actual.isArray() && actual.size() == shape.size();
            for (int i = 0; fits && i < shape.size(); i++) {
                fits = fits(actual.get(i), shape.get(i));
            }
            return fits;
        }
        return shape.asString().startsWith("~")
                ? !actual.asString("").isEmpty()
                        && actual.asString().contains(shape.asString().substring(1))
                : shape.toString().equals(actual.toString());
    }
}
