package dev.plangate.gate;

import dev.plangate.contract.ToolDefinition;
import dev.plangate.protocol.RawObject;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is to be sent to a server for a host.
 *
 * @param params with names and ids as that server knows them
 * @param tool the definition that was judged, for a tool call
 * @param binding what a later round must have in common with this one; null for a method that has no rounds
 * @param charge the plan's step that a successful result finishes
 */
record Errand(
        String server,
        RawObject params,
        Map<String, String> headers,
        @Nullable ToolDefinition tool,
        @Nullable String binding,
        Plans.@Nullable Charge charge) {

    static Errand of(String server, RawObject params, @Nullable String binding) {
        return new Errand(server, params, Map.of(), null, binding, null);
    }
}
