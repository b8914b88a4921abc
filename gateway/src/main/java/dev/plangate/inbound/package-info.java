/**
 * What hosts and monitoring connect to. Start at {@code McpService}, which identifies and parses a request.
 * {@code Dispatcher} finds its session, {@code SessionPost} or {@code StatelessPost} hands it to the gate, and
 * {@code Responder} writes the answer. {@code Router} and {@code Courier} work only where there are replicas.
 *
 * <p>Under lag, a ceiling on each agent's rate falls by a quarter every 250 ms, and rises again when the gateway has
 * caught up.
 */
@NullMarked
package dev.plangate.inbound;

import org.jspecify.annotations.NullMarked;
