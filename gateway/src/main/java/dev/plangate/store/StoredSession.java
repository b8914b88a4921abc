package dev.plangate.store;

import java.time.Instant;

/**
 * An MCP session.
 *
 * @param capabilities the client's capabilities, as JSON
 */
public record StoredSession(
        String id,
        String agent,
        String endpoint,
        String revision,
        String capabilities,
        Instant created,
        Instant lastSeen) {}
