package dev.plangate.contract;

import dev.plangate.document.Json;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Merges a schema's branches and local references into {@link Shape}s, with a bound on the work. */
final class ShapeBuilder {
    private static final int MAX_STEPS = 200_000;
    private static final int MAX_DEFAULT_DEPTH = 64;
    private static final List<String> BRANCH_LISTS = List.of("allOf", "anyOf", "oneOf");
    private static final List<String> BRANCHES = List.of("if", "then", "else");
    private static final List<String> BRANCH_MAPS = List.of("dependentSchemas", "dependencies");
    private static final List<String> ITEMS =
            List.of("items", "prefixItems", "additionalItems", "unevaluatedItems", "contains");

    private final SchemaReferences references;
    private final IdentityHashMap<JsonNode, Integer> numbers = new IdentityHashMap<>();
    private final Map<Set<Integer>, Shape> shapes = new HashMap<>();
    private final Deque<Runnable> unfinished = new ArrayDeque<>();
    private int steps;

    private ShapeBuilder(JsonNode schema) {
        this.references = new SchemaReferences(schema);
    }

    /** Throws {@link InvalidToolException} for a schema that takes too much work. */
    static Shape build(JsonNode schema) {
        ShapeBuilder builder = new ShapeBuilder(schema);
        Shape root = builder.shapeOf(List.of(schema));
        while (!builder.unfinished.isEmpty()) {
            builder.unfinished.remove().run();
        }
        builder.completeDefaults();
        return root;
    }

    private Shape shapeOf(List<JsonNode> schemas) {
        List<JsonNode> parts = partsOf(schemas);
        Set<Integer> key = parts.stream().map(this::numberOf).collect(Collectors.toSet());
        return shapes.computeIfAbsent(key, unused -> {
            Shape shape = new Shape();
            unfinished.add(() -> describe(shape, parts));
            return shape;
        });
    }

    private int numberOf(JsonNode schema) {
        return numbers.computeIfAbsent(schema, unused -> numbers.size());
    }

    /** The schemas and all that they refer or branch to, nearest first. */
    private List<JsonNode> partsOf(List<JsonNode> schemas) {
        List<JsonNode> parts = new ArrayList<>();
        Set<Integer> seen = new HashSet<>();
        Deque<JsonNode> waiting = new ArrayDeque<>(schemas);
        while (!waiting.isEmpty()) {
            spend();
            JsonNode part = waiting.remove();
            if (part.isObject() && seen.add(numberOf(part))) {
                parts.add(part);
                waiting.addAll(references.targetsOf(part));
                BRANCH_LISTS.forEach(keyword -> part.path(keyword).forEach(waiting::add));
                BRANCH_MAPS.forEach(keyword -> part.path(keyword).forEach(waiting::add));
                BRANCHES.stream().filter(part::has).map(part::path).forEach(waiting::add);
            }
        }
        return parts;
    }

    private void describe(Shape shape, List<JsonNode> parts) {
        Map<String, List<JsonNode>> members = new LinkedHashMap<>();
        List<JsonNode> others = new ArrayList<>();
        List<JsonNode> items = new ArrayList<>();
        for (JsonNode part : parts) {
            for (Map.Entry<String, JsonNode> member : part.path("properties").properties()) {
                members.computeIfAbsent(member.getKey(), unused -> new ArrayList<>())
                        .add(member.getValue());
            }
            for (JsonNode name : part.path("required")) {
                spend();
                members.computeIfAbsent(name.asString(""), unused -> new ArrayList<>());
            }
            addSchemas(part.path("additionalProperties"), others);
            addSchemas(part.path("unevaluatedProperties"), others);
            part.path("patternProperties").forEach(others::add);
            ITEMS.forEach(keyword -> addSchemas(part.path(keyword), items));
        }
        members.forEach((name, schemas) -> {
            shape.members.put(name, shapeOf(schemas));
            List<JsonNode> defaults = defaultsOf(schemas);
            if (!defaults.isEmpty()) {
                // Where branches disagree, the server may take any, so all are judged, as a list.
                shape.defaults.put(
                        name,
                        defaults.size() == 1 ? defaults.get(0) : Json.array().addAll(defaults));
            }
        });
        shape.otherMembers = others.isEmpty() ? null : shapeOf(others);
        shape.items = items.isEmpty() ? null : shapeOf(items);
    }

    /** For a keyword that takes one schema or a list of them. */
    static void addSchemas(JsonNode oneOrList, List<JsonNode> schemas) {
        if (oneOrList.isArray()) {
            oneOrList.forEach(schemas::add);
        } else if (oneOrList.isObject()) {
            schemas.add(oneOrList);
        }
    }

    private List<JsonNode> defaultsOf(List<JsonNode> schemas) {
        return schemas.stream()
                .flatMap(schema -> partsOf(List.of(schema)).stream()
                        .filter(part -> part.has("default"))
                        .limit(1))
                .map(part -> part.path("default"))
                .filter(value -> !value.isNull())
                .distinct()
                .toList();
    }

    /** Fills in the defaults inside defaults once, so that a call never has to. */
    private void completeDefaults() {
        boolean any = shapes.values().stream().anyMatch(shape -> !shape.defaults.isEmpty());
        Map<Shape, Map<String, JsonNode>> completed = new HashMap<>();
        for (Shape shape : shapes.values()) {
            shape.anyDefaults = any;
            Map<String, JsonNode> own = new HashMap<>();
            shape.defaults.forEach(
                    (name, value) -> own.put(name, complete(value.deepCopy(), shape.member(name), new ArrayList<>())));
            completed.put(shape, own);
        }
        completed.forEach((shape, own) -> shape.defaults.putAll(own));
    }

    private JsonNode complete(JsonNode value, Shape shape, List<Shape> enclosing) {
        spend();
        if (value.isNumber() && AmbiguityScan.isExtreme(value)) {
            throw new InvalidToolException("a default's exponent is out of range");
        }
        if (enclosing.size() > MAX_DEFAULT_DEPTH) {
            throw new InvalidToolException("its defaults nest too deeply");
        }
        // A recursive schema's defaults would never end.
        boolean recursive = enclosing.contains(shape);
        enclosing.add(shape);
        if (value instanceof ObjectNode object) {
            if (!recursive) {
                shape.defaults.forEach((name, fallback) -> object.putIfAbsent(name, fallback.deepCopy()));
            }
            object.properties().forEach(own -> complete(own.getValue(), shape.member(own.getKey()), enclosing));
        } else {
            value.forEach(item -> complete(item, shape.item(), enclosing));
        }
        enclosing.remove(enclosing.size() - 1);
        return value;
    }

    private void spend() {
        if (++steps > MAX_STEPS) {
            throw new InvalidToolException("it is too large or branches too much");
        }
    }
}
