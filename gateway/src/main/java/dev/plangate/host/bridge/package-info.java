/**
 * The bridge from a host that speaks only stdio to the gateway's Streamable HTTP. Start at {@link Bridge};
 * {@link Delivery} decides when a message may be sent again.
 */
@NullMarked
package dev.plangate.host.bridge;

import org.jspecify.annotations.NullMarked;
