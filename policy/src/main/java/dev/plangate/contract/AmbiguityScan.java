package dev.plangate.contract;

import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.CaseFold;
import dev.plangate.document.SafeText;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One pass over a call's arguments, for what parsers disagree on: keys alike but for case, and extreme numbers. */
final class AmbiguityScan {
    static final int MAX_EXPONENT = 1000;

    private final Deque<String> trail = new ArrayDeque<>(4);
    private int values;

    /** Exact arithmetic on such a number could take hours. */
    static boolean isExtreme(JsonNode number) {
        return number.isBigDecimal() && Math.abs((long) number.decimalValue().scale()) > MAX_EXPONENT;
    }

    @Nullable
    Reason firstIn(JsonNode arguments, Shape shape) {
        String problem = scan(arguments, shape, true);
        if (problem == null) {
            return null;
        }
        String name = SafeText.excerpt(trail.stream().reduce("", Argument::nameOf));
        return ReasonCode.ARGUMENTS_INVALID.because(name, "The argument " + SafeText.quote(name) + problem);
    }

    /** How many values the scan has seen. */
    int values() {
        return values;
    }

    private @Nullable String scan(JsonNode value, Shape shape, boolean top) {
        values++;
        if (value.isObject()) {
            return scanObject(value, shape, top);
        }
        for (int i = 0; i < value.size(); i++) {
            String problem = scan(value.get(i), shape.item(), false);
            if (problem != null) {
                trail.addFirst(Integer.toString(i));
                return problem;
            }
        }
        return isExtreme(value)
                ? " has an exponent beyond " + MAX_EXPONENT + ". Send an ordinary number, or text."
                : null;
    }

    private @Nullable String scanObject(JsonNode object, Shape shape, boolean top) {
        // A free-form map, such as an environment, may hold both http_proxy and HTTP_PROXY.
        if (top || !shape.members.isEmpty()) {
            CaseFold.Clash clash = CaseFold.clash(object.propertyNames(), shape.members.keySet());
            if (clash != null) {
                trail.addFirst(clash.key());
                return " is ambiguous: " + clash.describe()
                        + ", and some servers ignore case. Send it once, spelled as in the tool's schema.";
            }
        }
        for (Map.Entry<String, JsonNode> member : object.properties()) {
            String problem = scan(member.getValue(), shape.member(member.getKey()), false);
            if (problem != null) {
                trail.addFirst(member.getKey());
                return problem;
            }
        }
        return null;
    }
}
