package dev.plangate.contract;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Lists the arguments of a schema, shallowest first, through objects, lists, branches and references. */
final class Parameters {
    private static final int MAX_STEPS = 50_000;
    private static final int MAX_SEGMENTS = 24;
    private static final int MAX_KEY_LENGTH = 256;
    private static final int MAX_REPEATS = 2;
    private static final int MOST_WORDS_ABOUT = 40;
    private static final List<String> BRANCHES = List.of("allOf", "anyOf", "oneOf", "then", "else");
    private static final List<String> ITEMS = List.of("items", "prefixItems");

    private final JsonNode root;
    private final List<Parameter> found = new ArrayList<>();
    private final Deque<Place> waiting = new ArrayDeque<>();
    private @Nullable SchemaReferences references;
    private int steps;
    private boolean complete = true;
    private boolean recursive;

    /** A member still to be described, with every schema that some branch gives it. */
    private record Place(
            String holder,
            String key,
            List<String> outerWords,
            List<JsonNode> schemas,
            boolean required,
            Trail trail) {}

    /** The schemas on the way to a place. */
    private record Trail(
            JsonNode schema, int segments, @Nullable Trail outer) {
        @SuppressWarnings("ReferenceEquality") // Equal schemas at two places are no cycle.
        int count(JsonNode wanted) {
            return (schema == wanted ? 1 : 0) + (outer == null ? 0 : outer.count(wanted));
        }
    }

    Parameters(JsonNode schema) {
        root = schema;
        addMembers("", List.of(), partsOf(List.of(schema)), new Trail(schema, 0, null));
        while (!waiting.isEmpty() && steps <= MAX_STEPS) {
            describe(waiting.remove());
        }
        complete &= steps <= MAX_STEPS;
    }

    List<Parameter> all() {
        return found;
    }

    /** False when the schema was too large or too deep to read to its end. */
    boolean isComplete() {
        return complete;
    }

    /** Whether the schema holds itself, and so was followed for only a few rounds. */
    boolean isRecursive() {
        return recursive;
    }

    private void describe(Place place) {
        String name = Argument.nameOf(place.holder, place.key);
        Trail trail = new Trail(place.schemas.get(0), place.trail.segments + 2, place.trail);
        if (place.trail.count(trail.schema) >= MAX_REPEATS) {
            recursive = true;
            return;
        }
        if (place.key.isEmpty() || place.key.length() > MAX_KEY_LENGTH || trail.segments > MAX_SEGMENTS) {
            complete = false;
            return;
        }
        List<String> words = Words.ofName(place.key);
        List<String> inner = new ArrayList<>(place.outerWords);
        inner.addAll(words);
        List<JsonNode> parts = partsOf(place.schemas);
        List<JsonNode> items = itemsOf(parts);
        addMembers(name, inner, parts, trail);
        addMembers(name + "/" + ArgumentPath.EVERY, inner, items, trail);
        parts.addAll(items);
        found.add(parameter(place, ArgumentPath.parse(name), words, parts));
    }

    private static Parameter parameter(Place place, ArgumentPath path, List<String> words, List<JsonNode> parts) {
        Set<String> types = new HashSet<>();
        Set<String> values = new LinkedHashSet<>();
        boolean open = false;
        String format = "";
        String description = "";
        for (JsonNode part : parts) {
            List<String> own = textsOf(part.path("type"));
            types.addAll(own);
            if (part.has("properties") || part.path("additionalProperties").isObject()) {
                types.add("object");
            }
            values.addAll(textsOf(part.path("enum")));
            values.addAll(textsOf(part.path("const")));
            open |= own.contains("string") && !part.has("enum") && !part.has("const") && !branches(part);
            format = format.isEmpty() ? part.path("format").stringValue("") : format;
            description = description.isEmpty() ? part.path("description").stringValue("") : description;
        }
        boolean list = types.remove("array");
        types.remove("null");
        List<String> about = new ArrayList<>();
        Words.sentences(description).forEach(about::addAll);
        return new Parameter(
                path,
                place.holder,
                words,
                place.outerWords,
                types,
                list,
                place.required,
                open ? List.of() : List.copyOf(values),
                format,
                description,
                about.size() > MOST_WORDS_ABOUT ? about.subList(0, MOST_WORDS_ABOUT) : about);
    }

    private void addMembers(String holder, List<String> outerWords, List<JsonNode> parts, Trail trail) {
        if (parts.isEmpty()) {
            return;
        }
        Map<String, List<JsonNode>> members = new LinkedHashMap<>();
        Set<String> required = new HashSet<>();
        for (JsonNode part : parts) {
            steps += part.path("properties").size() + part.path("required").size();
            required.addAll(textsOf(part.path("required")));
            for (Map.Entry<String, JsonNode> member : part.path("properties").properties()) {
                members.computeIfAbsent(member.getKey(), key -> new ArrayList<>(1))
                        .add(member.getValue());
            }
            if (part.path("additionalProperties").isObject() && !part.has("properties")) {
                members.computeIfAbsent(ArgumentPath.EVERY, key -> new ArrayList<>(1))
                        .add(part.path("additionalProperties"));
            }
        }
        members.forEach((key, schemas) ->
                waiting.add(new Place(holder, key, outerWords, schemas, required.contains(key), trail)));
    }

    /** The schemas of a list's items, and of theirs. A role looks through lists in lists. */
    private List<JsonNode> itemsOf(List<JsonNode> parts) {
        List<JsonNode> all = new ArrayList<>();
        List<JsonNode> level = parts;
        for (int depth = 0; depth < 4 && !level.isEmpty(); depth++) {
            List<JsonNode> schemas = new ArrayList<>();
            level.forEach(part -> ITEMS.forEach(keyword -> ShapeBuilder.addSchemas(part.path(keyword), schemas)));
            level = schemas.isEmpty() ? schemas : partsOf(schemas);
            all.addAll(level);
        }
        return all;
    }

    /** The schemas and all that they refer or branch to, nearest first. */
    private List<JsonNode> partsOf(List<JsonNode> schemas) {
        List<JsonNode> parts = new ArrayList<>(schemas);
        Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>(2));
        List<JsonNode> distinct = new ArrayList<>(2);
        for (int i = 0; i < parts.size() && ++steps <= MAX_STEPS; i++) {
            JsonNode part = parts.get(i);
            if (part.isObject() && seen.add(part)) {
                distinct.add(part);
                steps += part.path("enum").size() / 16;
                BRANCHES.forEach(keyword -> ShapeBuilder.addSchemas(part.path(keyword), parts));
                if (part.has("$ref") || part.has("$dynamicRef") || part.has("$recursiveRef")) {
                    parts.addAll(referredToBy(part));
                }
            }
        }
        return distinct;
    }

    private List<JsonNode> referredToBy(JsonNode part) {
        try {
            references = references == null ? new SchemaReferences(root) : references;
            return references.targetsOf(part);
        } catch (IllegalArgumentException malformed) {
            complete = false;
            return List.of();
        }
    }

    private static boolean branches(JsonNode part) {
        for (String keyword : BRANCHES) {
            if (part.has(keyword)) {
                return true;
            }
        }
        return part.has("$ref");
    }

    private static List<String> textsOf(JsonNode oneOrList) {
        if (!oneOrList.isArray()) {
            return oneOrList.isString() ? List.of(oneOrList.stringValue()) : List.of();
        }
        return oneOrList
                .valueStream()
                .filter(JsonNode::isString)
                .map(JsonNode::stringValue)
                .toList();
    }
}
