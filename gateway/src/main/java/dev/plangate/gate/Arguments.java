package dev.plangate.gate;

import dev.plangate.contract.Argument;
import dev.plangate.contract.Role;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Json;
import dev.plangate.facts.Call;
import dev.plangate.io.Workers;
import dev.plangate.protocol.JsonPart;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A call's {@code arguments}, as they are judged, shown and recorded. What is sent is always the original bytes. */
final class Arguments {
    private static final String PAYLOAD = "[payload]";

    private Arguments() {}

    static JsonPart of(RawObject params) {
        RawJson given = params.raw("arguments");
        return given == null || given.isNull() ? RawObject.EMPTY : given;
    }

    static boolean areLarge(RawObject params) {
        return of(params).size() > Workers.SMALL_BODY_BYTES;
    }

    static JsonNode parse(RawObject params) {
        JsonPart given = of(params);
        if (given instanceof RawJson raw && !raw.isObject()) {
            throw Refusal.deny(ReasonCode.ARGUMENTS_INVALID.because("The arguments must be a JSON object."));
        }
        try {
            return given instanceof RawJson ? given.tree() : Json.object();
        } catch (JacksonException | NumberFormatException e) {
            // The syntax was checked when the message came, so only a number can be at fault.
            throw Refusal.deny(ReasonCode.ARGUMENTS_INVALID.because(
                    "The arguments hold a number with too many digits, or too large an exponent, to be judged."));
        }
    }

    static JsonNode withoutPayloads(Call call) {
        JsonNode copy = call.sent().deepCopy();
        call.tool().contract().roles().forEach((name, role) -> {
            if (role == Role.PAYLOAD) {
                name.select(call.sent()).forEach(payload -> blank(copy, payload));
            }
        });
        return copy;
    }

    private static void blank(JsonNode arguments, Argument payload) {
        JsonPointer place = JsonPointer.compile("/" + payload.name());
        JsonNode parent = arguments.at(place.head());
        if (parent instanceof ObjectNode object) {
            object.put(place.last().getMatchingProperty(), PAYLOAD);
        } else if (parent instanceof ArrayNode array) {
            array.set(place.last().getMatchingIndex(), PAYLOAD);
        }
    }
}
