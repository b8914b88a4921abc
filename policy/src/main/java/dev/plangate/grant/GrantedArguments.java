package dev.plangate.grant;

import com.google.re2j.Pattern;
import dev.plangate.decision.Agent;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.plan.ArgumentConstraints;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A grant's {@code arguments}: a plan's constraints, in whose values placeholders may stand. */
final class GrantedArguments {
    private static final String MATCHES_NOTHING = "[^\\s\\S]";

    private final JsonNode template;
    private final ArgumentConstraints asWritten;
    private final boolean hasPlaceholder;

    private GrantedArguments(JsonNode template, ArgumentConstraints asWritten) {
        this.template = template;
        this.asWritten = asWritten;
        this.hasPlaceholder = Placeholder.occursIn(Json.text(template));
    }

    static GrantedArguments read(Field field) {
        field.entries().values().forEach(constraints -> {
            if (constraints.node().has("from")) {
                throw constraints.get("from").error("a grant has no steps to take a value from");
            }
        });
        return new GrantedArguments(field.node(), ArgumentConstraints.read(field));
    }

    ArgumentConstraints bind(Agent agent) {
        if (!hasPlaceholder) {
            return asWritten;
        }
        ObjectNode bound = Json.object();
        template.properties().forEach(argument -> bound.set(argument.getKey(), bind(argument.getValue(), agent)));
        return ArgumentConstraints.read(Field.root(bound));
    }

    /** A constraint that cannot be filled is replaced by one that no value meets; dropping it would allow them all. */
    private static JsonNode bind(JsonNode constraints, Agent agent) {
        ObjectNode bound = Json.object();
        for (Map.Entry<String, JsonNode> constraint : constraints.properties()) {
            Optional<JsonNode> value = fillConstraint(constraint.getKey(), constraint.getValue(), agent);
            if (value.isEmpty()) {
                return Json.object()
                        .put("pattern", MATCHES_NOTHING)
                        .put("optional", constraints.path("optional").booleanValue(false));
            }
            bound.set(constraint.getKey(), value.get());
        }
        return bound;
    }

    private static Optional<JsonNode> fillConstraint(String kind, JsonNode value, Agent agent) {
        UnaryOperator<@Nullable String> literal = switch (kind) {
            case "pattern" -> text -> "(?:" + Pattern.quote(text) + ")";
            case "under" -> Placeholder::asPathSegment;
            case "hosts" -> Placeholder::asHostLabel;
            default -> UnaryOperator.identity();
        };
        if (kind.equals("equals") || !value.isArray()) {
            return fill(value, agent, literal);
        }
        ArrayNode choices = Json.array();
        value.forEach(choice -> fill(choice, agent, literal).ifPresent(choices::add));
        return choices.isEmpty() ? Optional.empty() : Optional.of(choices);
    }

    private static Optional<JsonNode> fill(JsonNode value, Agent agent, UnaryOperator<@Nullable String> literal) {
        if (value.isString()) {
            return Placeholder.fill(value.stringValue(), agent, literal).map(Json.object()::stringNode);
        }
        if (value.isArray()) {
            ArrayNode items = Json.array();
            value.forEach(item -> fill(item, agent, literal).ifPresent(items::add));
            return items.size() == value.size() ? Optional.of(items) : Optional.empty();
        }
        if (value.isObject()) {
            ObjectNode members = Json.object();
            value.properties()
                    .forEach(member -> fill(member.getValue(), agent, literal)
                            .ifPresent(filled -> members.set(member.getKey(), filled)));
            return members.size() == value.size() ? Optional.of(members) : Optional.empty();
        }
        return Optional.of(value);
    }
}
