package dev.plangate.proposal;

import dev.plangate.contract.Argument;
import dev.plangate.contract.ArgumentPath;
import dev.plangate.contract.ArgumentSchema;
import dev.plangate.contract.Tool;
import dev.plangate.document.Ascii;
import dev.plangate.document.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a tool's schema demands of every call. It follows only properties, items and local references, and takes
 * whatever else it meets to demand nothing, so that it never rules out a call that could pass.
 */
final class SchemaView {
    private static final int DEEPEST = 4;
    private static final int MOST_NAMES = 200;

    private final JsonNode root;

    SchemaView(Tool tool) {
        this.root = tool.definition().inputSchema();
    }

    /** Nested names too, for suggestions. */
    List<String> names() {
        List<String> names = new ArrayList<>();
        collect(resolved(root), "", 0, false, names);
        return names;
    }

    /** Those of {@link #required()} that have no other inside them. */
    List<String> requiredLeaves() {
        List<String> required = required();
        return required.stream()
                .filter(name -> required.stream().noneMatch(inner -> inner.startsWith(name + "/")))
                .toList();
    }

    /** The names that every call must give, with those inside them. A list is taken to have an item. */
    List<String> required() {
        List<String> names = new ArrayList<>();
        collect(resolved(root), "", 0, true, names);
        return names;
    }

    boolean requires(String name) {
        return required().stream().anyMatch(required -> ArgumentNames.same(required, name));
    }

    /** Missing when the argument has none, or a blank one, or is nested. */
    JsonNode defaultOf(String name) {
        JsonNode value = name.contains("/") ? MissingNode.getInstance() : at(name).path("default");
        return Constraints.isBlank(value) ? MissingNode.getInstance() : value;
    }

    /** The schema of the argument, or of its items if it is a list. Missing when unknown. */
    JsonNode itemOf(String name) {
        JsonNode schema = at(name);
        for (int i = 0; i < DEEPEST && isList(schema); i++) {
            schema = itemsIn(schema);
        }
        return schema;
    }

    JsonNode at(String name) {
        JsonNode schema = resolved(root);
        for (String segment : ArgumentPath.parse(name).segments()) {
            boolean isItem = segment.equals("*") || Ascii.isDigits(segment);
            if (isList(schema)) {
                schema = itemsIn(schema);
                schema = isItem ? schema : resolved(schema.path("properties").path(segment));
            } else {
                schema = resolved(schema.path("properties").path(segment));
            }
        }
        return schema;
    }

    /** Whether the argument can be the value, or a list of it. */
    Predicate<JsonNode> admits(String name) {
        Predicate<JsonNode> whole = validator(at(name));
        Predicate<JsonNode> item = validator(itemOf(name));
        boolean mayBeList = !at(name).path("type").isString() || isList(at(name));
        return value -> whole.test(value)
                || (mayBeList && (whole.test(Json.array().add(value)) || (!value.isNull() && item.test(value))));
    }

    boolean admitsNull(String name) {
        return validator(at(name)).test(NullNode.getInstance());
    }

    boolean isNeverText(String name) {
        return Set.of("number", "integer", "boolean")
                .contains(itemOf(name).path("type").stringValue(""));
    }

    private Predicate<JsonNode> validator(JsonNode schema) {
        if (!schema.isObject() || Json.text(schema).contains("\"$ref\"")) {
            return value -> true;
        }
        ObjectNode wrapper = Json.object().put("type", "object");
        if (root.has("$schema")) {
            wrapper.set("$schema", root.path("$schema"));
        }
        wrapper.putObject("properties").set("value", schema);
        ArgumentSchema compiled = ArgumentSchema.compile(wrapper);
        return value -> compiled.validate(Json.object().set("value", value)).isEmpty()
                || !compiled.notes().isEmpty();
    }

    private void collect(JsonNode schema, String parent, int depth, boolean onlyRequired, List<String> names) {
        if (depth > DEEPEST) {
            return;
        }
        if (isList(schema)) {
            collect(itemsIn(schema), parent + "/*", depth + 1, onlyRequired, names);
            return;
        }
        Collection<String> keys = onlyRequired
                ? schema.path("required")
                        .valueStream()
                        .map(key -> key.stringValue(""))
                        .toList()
                : schema.path("properties").propertyNames();
        for (String key : keys) {
            if (names.size() < MOST_NAMES && !key.isEmpty()) {
                String name = Argument.nameOf(parent, key);
                names.add(name);
                collect(resolved(schema.path("properties").path(key)), name, depth + 1, onlyRequired, names);
            }
        }
    }

    private static boolean isList(JsonNode schema) {
        return "array".equals(schema.path("type").stringValue(null));
    }

    private JsonNode itemsIn(JsonNode list) {
        return list.has("prefixItems") ? MissingNode.getInstance() : resolved(list.path("items"));
    }

    private JsonNode resolved(JsonNode schema) {
        String reference = schema.path("$ref").stringValue(null);
        if (reference == null) {
            return schema;
        }
        JsonNode target = reference.startsWith("#/") ? root.at(reference.substring(1)) : MissingNode.getInstance();
        return target.has("$ref") ? MissingNode.getInstance() : target;
    }
}
