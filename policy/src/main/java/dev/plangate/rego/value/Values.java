package dev.plangate.rego.value;

import dev.plangate.document.Json;
import java.math.BigDecimal;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Converts between JSON and Rego values. */
public final class Values {
    private Values() {}

    /** Throws a {@link Fault} when the tree is beyond the bounds of a {@link CollectionValue}. */
    public static Value fromJson(JsonNode json) {
        return fromJson(json, 1);
    }

    private static Value fromJson(JsonNode json, int depth) {
        if (json.isContainer() && depth > CollectionValue.MAX_DEPTH) {
            throw CollectionValue.tooDeep();
        }
        return switch (json.getNodeType()) {
            case STRING -> StringValue.of(json.stringValue());
            case BOOLEAN -> BooleanValue.of(json.booleanValue());
            case NULL -> NullValue.NULL;
            case NUMBER ->
                json.isInt() || json.isLong() ? NumberValue.of(json.longValue()) : NumberValue.of(json.decimalValue());
            case ARRAY -> {
                Value[] items = new Value[json.size()];
                for (int i = 0; i < items.length; i++) {
                    items[i] = fromJson(json.get(i), depth + 1);
                }
                yield ArrayValue.of(items);
            }
            case OBJECT -> {
                ObjectValue object = new ObjectValue();
                object.keys = new Value[json.size()];
                object.values = new Value[json.size()];
                for (Map.Entry<String, JsonNode> member : json.properties()) {
                    object.put(StringValue.of(member.getKey()), fromJson(member.getValue(), depth + 1));
                }
                yield object;
            }
            case BINARY, MISSING, POJO -> throw new IllegalArgumentException(json.getNodeType() + " is no JSON value");
        };
    }

    /** As OPA answers: a set becomes a sorted array, and a key that is no string becomes its JSON text. */
    public static JsonNode toJson(Value value) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        return switch (value.kind()) {
            case NULL -> nodes.nullNode();
            case BOOLEAN -> nodes.booleanNode(((BooleanValue) value).isTrue());
            case NUMBER -> toJson((NumberValue) value, nodes);
            case STRING -> nodes.stringNode(wellFormed((StringValue) value));
            case ARRAY, SET -> {
                ArrayNode array = Json.array();
                for (Value item : ((CollectionValue) value).values()) {
                    array.add(toJson(item));
                }
                yield array;
            }
            case OBJECT -> {
                ObjectValue object = (ObjectValue) value;
                ObjectNode members = Json.object();
                for (int i = 0; i < object.size(); i++) {
                    Value key = object.keyAt(i);
                    String name = key instanceof StringValue string ? wellFormed(string) : Json.text(toJson(key));
                    members.set(name, toJson(object.valueAt(i)));
                }
                yield members;
            }
        };
    }

    /** A lone surrogate, which is how a string holds a byte that is not UTF-8, becomes U+FFFD. */
    private static String wellFormed(StringValue string) {
        String text = string.text();
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                int[] repaired = text.codePoints()
                        .map(c -> Character.getType(c) == Character.SURROGATE ? 0xFFFD : c)
                        .toArray();
                return new String(repaired, 0, repaired.length);
            }
        }
        return text;
    }

    /** Picks the node type that parsing the same number would, since Jackson's equality depends on it. */
    private static JsonNode toJson(NumberValue number, JsonNodeFactory nodes) {
        if (!number.isSpelledAsInteger()) {
            return nodes.numberNode(new BigDecimal(number.spelling()));
        }
        if (!number.isLong()) {
            return nodes.numberNode(number.decimalValue().toBigInteger());
        }
        long whole = number.longValue();
        return whole == (int) whole ? nodes.numberNode((int) whole) : nodes.numberNode(whole);
    }
}
