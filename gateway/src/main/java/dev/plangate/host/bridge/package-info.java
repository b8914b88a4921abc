/** The bridge from a host that speaks only stdio to the gateway's Streamable HTTP. */
@NullMarked
package dev.plangate.host.bridge;

import org.jspecify.annotations.NullMarked;
