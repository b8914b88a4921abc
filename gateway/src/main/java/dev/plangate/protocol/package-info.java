/** JSON-RPC and MCP messages, parsed strictly and relayed as the bytes that came. */
@NullMarked
package dev.plangate.protocol;

import org.jspecify.annotations.NullMarked;
