package dev.plangate.gate;

import dev.plangate.contract.Argument;
import dev.plangate.contract.Role;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Json;
import dev.plangate.facts.Call;
import dev.plangate.io.Workers;
import dev.plangate.protocol.ErrorCode;
import dev.plangate.protocol.JsonPart;
import dev.plangate.protocol.MirroredParams;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import java.util.HashMap;
import java.util.Map;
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
        } catch (JacksonException e) {
            // The syntax was checked when the message came, so only a number can be at fault.
            throw Refusal.deny(ReasonCode.ARGUMENTS_INVALID.because(
                    "The arguments hold a number with too many digits, or too large an exponent, to be judged."));
        }
    }

    /**
     * The headers that mirror these arguments, and those that the host sent for no argument that is marked. A host that
     * must mirror them too is refused if it says anything else, since a router in between may act on the headers.
     */
    static Map<String, String> mirrored(Sender sender, MirroredParams marks, JsonNode arguments) {
        if (marks.byHeader().isEmpty()) {
            return sender.paramHeaders();
        }
        String wrong = sender.isStateless() ? marks.mismatch(sender.paramHeaders(), arguments) : null;
        if (wrong != null) {
            throw Refusal.asError(
                    ErrorCode.HEADER_MISMATCH,
                    ReasonCode.ARGUMENTS_INVALID.because("The header " + wrong
                            + " is missing, malformed, or differs from the argument that it mirrors."));
        }
        Map<String, String> headers = new HashMap<>(sender.paramHeaders());
        headers.putAll(marks.headers(arguments));
        return headers;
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
