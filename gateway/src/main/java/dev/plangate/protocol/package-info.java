/**
 * JSON-RPC and MCP messages, parsed strictly and relayed as the bytes that came. Start at {@code MessageParser}, which
 * gives {@code Message}s whose values stay {@code RawJson}.
 */
@NullMarked
package dev.plangate.protocol;

import org.jspecify.annotations.NullMarked;
