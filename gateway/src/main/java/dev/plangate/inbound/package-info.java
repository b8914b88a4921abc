/**
 * What hosts and monitoring connect to. Start at {@code McpService}, which identifies and parses a request.
 * {@code Dispatcher} finds its session, {@code SessionPost} or {@code StatelessPost} hands it to the gate, and
 * {@code Responder} writes the answer. {@code Router} and {@code Courier} work only where there are replicas.
 */
@NullMarked
package dev.plangate.inbound;

import org.jspecify.annotations.NullMarked;
