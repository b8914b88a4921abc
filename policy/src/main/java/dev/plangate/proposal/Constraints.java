package dev.plangate.proposal;

import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.facts.EgressPattern;
import dev.plangate.plan.ArgumentConstraints;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/** Questions about a well-formed constraint, as plans write it. */
final class Constraints {
    private static final List<String> ON_VALUES =
            List.of("equals", "one_of", "under", "hosts", "glob", "pattern", "min", "max", "from");

    private Constraints() {}

    static ObjectNode any() {
        return Json.object().put("any", true);
    }

    /** Allows nothing but leaving the argument out. */
    static ObjectNode absent() {
        return oneOf(List.of(NullNode.getInstance())).put("optional", true);
    }

    static boolean isAbsent(JsonNode constraint) {
        List<JsonNode> options = options(constraint);
        return options != null && options.stream().allMatch(JsonNode::isNull);
    }

    static ObjectNode oneOf(Collection<JsonNode> options) {
        return Json.object().set("one_of", Json.array().addAll(options));
    }

    static boolean isOptional(JsonNode constraint) {
        return constraint.path("optional").asBoolean(false);
    }

    /** Whether it says nothing of what the value is. */
    static boolean isOpen(JsonNode constraint) {
        return ON_VALUES.stream().noneMatch(constraint::has);
    }

    /** Whether it confines the value to things that it names: a pattern that could match anywhere does not. */
    static boolean namesResource(JsonNode constraint) {
        return options(constraint) != null
                || allOf(texts(constraint, "under"), folder -> !Folders.isRoot(folder))
                || allOf(
                        texts(constraint, "hosts"),
                        host -> EgressPattern.parse(host).kind() != EgressPattern.Kind.ANY_PUBLIC)
                || allOf(Affixes.of(constraint), affixes -> !Folders.isRoot(affixes.folder()));
    }

    /** The values that it lists; null when it lists none. */
    static @Nullable List<JsonNode> options(JsonNode constraint) {
        if (constraint.has("equals")) {
            return List.of(constraint.path("equals"));
        }
        return constraint.has("one_of") ? items(constraint, "one_of") : null;
    }

    static List<String> texts(JsonNode constraint, String key) {
        return items(constraint, key).stream().map(JsonNode::asString).toList();
    }

    /** Its folders, and the texts that it lists. */
    static List<String> namedPaths(JsonNode constraint) {
        Stream<String> listed = Objects.requireNonNullElse(options(constraint), List.<JsonNode>of()).stream()
                .flatMap(option -> option.isArray() ? option.valueStream() : Stream.of(option))
                .filter(JsonNode::isString)
                .map(JsonNode::stringValue);
        return Stream.concat(texts(constraint, "under").stream(), listed).toList();
    }

    /** Null, empty text or an empty list, all of which servers take for "not given". */
    static boolean isBlank(JsonNode value) {
        return value.isNull() || "".equals(value.stringValue(null)) || (value.isArray() && value.isEmpty());
    }

    /** Text as it is, and any other value as JSON. */
    static String shown(JsonNode value) {
        return value.isString() ? value.stringValue() : Json.text(value);
    }

    /** To hold one argument against. {@code from} is left out, since no step has run yet. */
    static ArgumentConstraints compile(String name, JsonNode constraint) {
        ObjectNode testable = ((ObjectNode) constraint.deepCopy()).put("any", true);
        testable.remove("from");
        return ArgumentConstraints.read(Field.root(Json.object().set(name, testable)));
    }

    private static List<JsonNode> items(JsonNode constraint, String key) {
        return Field.root(constraint.path(key)).list(Field::node);
    }

    private static <T> boolean allOf(List<T> items, Predicate<T> test) {
        return !items.isEmpty() && items.stream().allMatch(test);
    }
}
