package dev.plangate.rego.ir;

import dev.plangate.document.SafeText;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/**
 * An object in a plan's JSON, read with its types checked. Unlike a document's {@code Field} it builds no path as it
 * goes, since a plan has many thousands of deeply nested members.
 */
record IrNode(JsonNode json, String name) {
    IrNode {
        if (!json.isObject()) {
            throw new InvalidPolicyException("the plan is malformed: " + SafeText.excerpt(name) + " must be an object");
        }
    }

    boolean has(String member) {
        return json.hasNonNull(member);
    }

    IrNode object(String member) {
        return new IrNode(json.path(member), member);
    }

    String text(String member) {
        return text(json.path(member), member);
    }

    private String text(JsonNode value, String member) {
        if (!value.isString()) {
            throw malformed(member + " must be text");
        }
        return value.stringValue();
    }

    boolean bool(String member) {
        if (!json.path(member).isBoolean()) {
            throw malformed(member + " must be true or false");
        }
        return json.path(member).booleanValue();
    }

    long integer(String member) {
        JsonNode value = json.path(member);
        if (!value.isIntegralNumber() || !value.canConvertToLong()) {
            throw malformed(member + " must be a whole number");
        }
        return value.longValue();
    }

    int index(String member) {
        return index(json.path(member), member);
    }

    private int index(JsonNode value, String member) {
        if (!value.isIntegralNumber() || !value.canConvertToInt() || value.intValue() < 0) {
            throw malformed(member + " must be a whole number from 0");
        }
        return value.intValue();
    }

    List<IrNode> objects(String member) {
        return list(member, item -> new IrNode(item, member));
    }

    List<Integer> indexes(String member) {
        return list(member, item -> index(item, member));
    }

    List<String> texts(String member) {
        return list(member, item -> text(item, member));
    }

    /** OPA writes an empty list as null, or leaves it out. */
    private <T> List<T> list(String member, Function<JsonNode, T> read) {
        if (has(member) && !json.path(member).isArray()) {
            throw malformed(member + " must be a list");
        }
        List<T> items = new ArrayList<>();
        for (JsonNode item : json.path(member)) {
            items.add(read.apply(item));
        }
        return items;
    }

    InvalidPolicyException malformed(String cause) {
        String row = json.path("row").isInt() ? " from row " + json.path("row").intValue() : "";
        return new InvalidPolicyException("the plan is malformed: in " + SafeText.excerpt(name) + row + ", " + cause);
    }
}
