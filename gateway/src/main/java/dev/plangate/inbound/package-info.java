/** What hosts and monitoring connect to: Streamable HTTP with its sessions, and the health endpoints. */
@NullMarked
package dev.plangate.inbound;

import org.jspecify.annotations.NullMarked;
