package dev.plangate.decision;

import dev.plangate.document.Json;
import dev.plangate.document.WireNames;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Why a call was refused or waits. Reasons reach the agent and the audit log, so none may hold a payload or a
 * credential.
 *
 * @param code a {@link ReasonCode}'s wire name, or a code from an admin's own Rego
 * @param argument the argument at fault, as nested names such as {@code paths/1}
 * @param message the evidence and what to do next, in whole sentences
 * @param rule where the rule stands, such as {@code policy.deny.paths[0]}
 * @param value when a person is asked about one value (a host, a command), that value; a session approval then
 *     covers only it
 */
public record Reason(
        String code,
        @Nullable String argument,
        String message,
        @Nullable String rule,
        @Nullable String value) {

    public boolean is(ReasonCode known) {
        return code.equals(WireNames.of(known));
    }

    /** Whether a person who approved {@code shown} has approved this too: the wording and the argument may differ. */
    public boolean isAmong(List<Reason> shown) {
        return shown.stream()
                .anyMatch(other -> code.equals(other.code)
                        && Objects.equals(rule, other.rule)
                        && Objects.equals(value, other.value));
    }

    public Reason under(String ruleName) {
        return new Reason(code, argument, message, ruleName, value);
    }

    public ObjectNode toJson() {
        ObjectNode json = Json.object().put("code", code);
        if (argument != null) {
            json.put("argument", argument);
        }
        json.put("message", message);
        if (rule != null) {
            json.put("rule", rule);
        }
        if (value != null) {
            json.put("value", value);
        }
        return json;
    }

    public static ArrayNode toJson(Iterable<Reason> reasons) {
        ArrayNode json = Json.array();
        reasons.forEach(reason -> json.add(reason.toJson()));
        return json;
    }

    /** Reads what {@link #toJson()} wrote. */
    public static Reason fromJson(JsonNode json) {
        return new Reason(
                json.path("code").asString(""),
                json.path("argument").stringValue(null),
                json.path("message").asString(""),
                json.path("rule").stringValue(null),
                json.path("value").stringValue(null));
    }
}
