package dev.plangate.grant;

import com.google.re2j.Pattern;
import dev.plangate.decision.Agent;
import dev.plangate.document.Field;
import dev.plangate.document.InvalidFieldException;
import dev.plangate.document.Json;
import dev.plangate.plan.ArgumentConstraints;
import java.util.List;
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

    /** The same for every agent; null when there are placeholders. */
    private final @Nullable ArgumentConstraints shared;

    private GrantedArguments(JsonNode template, @Nullable ArgumentConstraints shared) {
        this.template = template;
        this.shared = shared;
    }

    static GrantedArguments read(Field field) {
        field.entries().values().forEach(constraints -> {
            if (constraints.get("from").isPresent()) {
                throw constraints.get("from").error("a grant has no steps to take a value from");
            }
        });
        if (!Placeholder.occursIn(Json.text(field.node()))) {
            return new GrantedArguments(field.node(), ArgumentConstraints.read(field));
        }
        GrantedArguments arguments = new GrantedArguments(field.node(), null);
        try {
            arguments.readEach(constraints -> fillAll(constraints, Placeholder.SAMPLE));
        } catch (InvalidFieldException e) {
            throw field.error(e.getMessage());
        }
        return arguments;
    }

    /** As written; it must not be changed. */
    JsonNode template() {
        return template;
    }

    /** The arguments whose values the admin spelled out, so that no text can have chosen them. */
    List<String> fixed() {
        return template.properties().stream()
                .filter(argument ->
                        argument.getValue().has("equals") || argument.getValue().has("one_of"))
                .map(Map.Entry::getKey)
                .toList();
    }

    ArgumentConstraints bind(Agent agent) {
        if (shared != null) {
            return shared;
        }
        try {
            return readEach(constraints -> fillAll(constraints, agent));
        } catch (InvalidFieldException e) {
            // The sample agent passed, so it is this one's name that makes no valid constraint.
            return readEach(GrantedArguments::unmeetable);
        }
    }

    private ArgumentConstraints readEach(UnaryOperator<JsonNode> rewrite) {
        ObjectNode rewritten = Json.object();
        template.properties().forEach(argument -> rewritten.set(argument.getKey(), rewrite.apply(argument.getValue())));
        return ArgumentConstraints.read(Field.root(rewritten));
    }

    private static JsonNode fillAll(JsonNode constraints, Agent agent) {
        ObjectNode bound = Json.object();
        for (Map.Entry<String, JsonNode> constraint : constraints.properties()) {
            Optional<JsonNode> value = fillConstraint(constraint.getKey(), constraint.getValue(), agent);
            if (value.isEmpty()) {
                return unmeetable(constraints);
            }
            bound.set(constraint.getKey(), value.get());
        }
        return bound;
    }

    /** Stands for constraints that cannot be filled, since dropping them would allow every value. */
    private static JsonNode unmeetable(JsonNode constraints) {
        return Json.object()
                .put("pattern", MATCHES_NOTHING)
                .put("optional", constraints.path("optional").booleanValue(false));
    }

    private static Optional<JsonNode> fillConstraint(String kind, JsonNode value, Agent agent) {

        if (kind.equals("equals") || !value.isArray() || value.isEmpty()) {
            return fill(value, agent, kind);
        }
        ArrayNode choices = Json.array();
        value.forEach(choice -> fill(choice, agent, kind).ifPresent(choices::add));
        return choices.isEmpty() ? Optional.empty() : Optional.of(choices);
    }

    /** How an agent's value is spelled in this operand, so that it stands only for itself. */
    private static UnaryOperator<@Nullable String> literalIn(String kind, String operand) {
        return switch (kind) {
            case "pattern" -> text -> "(?:" + Pattern.quote(text) + ")";
            case "glob" -> text -> text.contains("*") || text.contains("?") ? null : Placeholder.asPathSegment(text);
            case "under" -> Placeholder::asFolderName;
            case "hosts" -> Placeholder::asHostLabel;
            default -> operand.startsWith("/") ? Placeholder::asFolderName : UnaryOperator.identity();
        };
    }

    private static Optional<JsonNode> fill(JsonNode value, Agent agent, String kind) {
        if (value.isString()) {
            return Placeholder.fill(value.stringValue(), agent, literalIn(kind, value.stringValue()))
                    .map(Json.object()::stringNode);
        }
        if (value.isArray()) {
            ArrayNode items = Json.array();
            value.forEach(item -> fill(item, agent, kind).ifPresent(items::add));
            return items.size() == value.size() ? Optional.of(items) : Optional.empty();
        }
        if (value.isObject()) {
            ObjectNode members = Json.object();
            value.properties()
                    .forEach(member -> fill(member.getValue(), agent, kind)
                            .ifPresent(filled -> members.set(member.getKey(), filled)));
            return members.size() == value.size() ? Optional.of(members) : Optional.empty();
        }
        return Optional.of(value);
    }
}
