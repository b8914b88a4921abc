package dev.plangate.contract;

import dev.plangate.document.Json;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The names and defaults that a schema describes at one place, whichever of its branches applies. Shapes may form
 * cycles. Only {@link ShapeBuilder} changes one, before it is shared.
 */
final class Shape {
    static final Shape UNDESCRIBED = new Shape();

    final Map<String, Shape> members = new LinkedHashMap<>();
    final Map<String, JsonNode> defaults = new LinkedHashMap<>();

    @Nullable
    Shape otherMembers;

    @Nullable
    Shape items;

    /** Whether any shape of the whole schema has a default. */
    boolean anyDefaults;

    Set<String> names() {
        return Collections.unmodifiableSet(members.keySet());
    }

    Shape member(String key) {
        return members.getOrDefault(key, otherMembers == null ? UNDESCRIBED : otherMembers);
    }

    Shape item() {
        return items == null ? UNDESCRIBED : items;
    }

    /** Follows the segments as {@link ArgumentPath#select} would, except that letter case counts. */
    boolean describes(List<String> segments) {
        Set<Shape> reached = Set.of(this);
        for (String segment : segments) {
            Set<Shape> next = new HashSet<>();
            reached.forEach(shape -> shape.step(segment, next));
            reached = next;
        }
        return !reached.isEmpty();
    }

    /** Copies only the objects and lists that gain something. */
    JsonNode withDefaults(JsonNode value, boolean forNulls) {
        if (!anyDefaults) {
            return value;
        }
        return value.isObject()
                ? objectWithDefaults(value, forNulls)
                : value.isArray() ? listWithDefaults(value, forNulls) : value;
    }

    private void step(String segment, Set<Shape> next) {
        boolean every = segment.equals(ArgumentPath.EVERY);
        if (every) {
            next.addAll(members.values());
        }
        if (members.containsKey(segment) || (otherMembers != null && (every || members.isEmpty()))) {
            next.add(member(segment));
        }
        if (items != null && (every || ArgumentPath.isIndex(segment))) {
            next.add(items);
        } else if (item().members.containsKey(segment)) {
            next.add(item().member(segment));
        }
    }

    private JsonNode objectWithDefaults(JsonNode object, boolean forNulls) {
        ObjectNode copy = null;
        for (Map.Entry<String, JsonNode> member : object.properties()) {
            JsonNode value = member.getValue();
            JsonNode filled = value.isContainer() ? member(member.getKey()).withDefaults(value, forNulls) : value;
            if (isCopy(filled, value)) {
                copy = copy == null ? Json.object().setAll((ObjectNode) object) : copy;
                copy.set(member.getKey(), filled);
            }
        }
        for (Map.Entry<String, JsonNode> fallback : defaults.entrySet()) {
            JsonNode given = object.get(fallback.getKey());
            if (given == null
                    || (forNulls && given.isNull() && !fallback.getValue().isNull())) {
                copy = copy == null ? Json.object().setAll((ObjectNode) object) : copy;
                // An omitted object gains its members' defaults in the pass for nulls; a null one has no later pass.
                copy.set(
                        fallback.getKey(),
                        given == null
                                ? fallback.getValue()
                                : member(fallback.getKey()).withDefaults(fallback.getValue(), false));
            }
        }
        return copy == null ? object : copy;
    }

    private JsonNode listWithDefaults(JsonNode list, boolean forNulls) {
        ArrayNode copy = null;
        for (int i = 0; i < list.size(); i++) {
            JsonNode filled = item().withDefaults(list.get(i), forNulls);
            if (isCopy(filled, list.get(i))) {
                copy = copy == null ? Json.array().addAll((ArrayNode) list) : copy;
                copy.set(i, filled);
            }
        }
        return copy == null ? list : copy;
    }

    @SuppressWarnings("ReferenceEquality") // An unchanged value is handed back itself.
    private static boolean isCopy(JsonNode filled, JsonNode original) {
        return filled != original;
    }
}
