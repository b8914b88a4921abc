package dev.plangate.upstream;

import dev.plangate.protocol.RawObject;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request for a server.
 *
 * @param headers its {@code Mcp-Param-*} headers, which only a stateless HTTP server is sent, and its trace's context
 * @param audience who hears what the server sends about it; null for the gateway's own requests
 * @param agent in whose share of the memory the answer counts
 * @param timeout null to wait for ever
 */
record Outbound(
        String method,
        RawObject params,
        Map<String, String> headers,
        @Nullable Audience audience,
        @Nullable String agent,
        @Nullable String hostSession,
        @Nullable Duration timeout) {

    static Outbound own(String method, RawObject params, Duration timeout) {
        return new Outbound(method, params, Map.of(), null, null, null, timeout);
    }
}
