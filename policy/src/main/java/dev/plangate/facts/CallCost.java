package dev.plangate.facts;

import dev.plangate.contract.Argument;
import dev.plangate.contract.ArgumentPath;
import dev.plangate.contract.Role;
import dev.plangate.contract.Tool;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Tells beforehand whether judging a call may take long. The time grows with its targets, and not with its payload. */
public final class CallCost {
    private static final int MOST_CHEAP_WEIGHT = 1024;
    private static final int WEIGHT_OF_A_VALUE = 32;

    private CallCost() {}

    /** Whether its facts, plan and Rego could take many milliseconds, and so belong off an event loop. */
    public static boolean isHigh(Tool tool, JsonNode arguments) {
        long weight = 0;
        for (Map.Entry<ArgumentPath, Role> entry : tool.contract().roles().entrySet()) {
            if (entry.getValue().isChecked()) {
                for (Argument argument : entry.getKey().select(arguments)) {
                    weight += weightOf(argument.value());
                }
            }
        }
        for (ArgumentPath statement : tool.contract().tiers().statements()) {
            for (Argument argument : statement.select(arguments)) {
                weight += weightOf(argument.value());
            }
        }
        return weight > MOST_CHEAP_WEIGHT;
    }

    private static long weightOf(JsonNode value) {
        if (!value.isArray()) {
            return WEIGHT_OF_A_VALUE + (value.isString() ? value.stringValue().length() : 0L);
        }
        long weight = 1;
        for (int i = 0; i < value.size() && weight <= MOST_CHEAP_WEIGHT; i++) {
            weight += weightOf(value.get(i));
        }
        return weight;
    }
}
