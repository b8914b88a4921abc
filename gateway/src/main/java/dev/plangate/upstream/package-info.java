/** The gateway as a client: sessions with MCP servers over stdio and HTTP, and the OPA server. */
@NullMarked
package dev.plangate.upstream;

import org.jspecify.annotations.NullMarked;
