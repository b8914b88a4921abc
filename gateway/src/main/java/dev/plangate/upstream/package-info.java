/**
 * The gateway as a client. Start at {@code Upstream}, one configured server: it keeps {@code ServerSession}s, and lends
 * a {@code Line} for each request. A session speaks JSON-RPC through a {@code Peer}, over the {@code Wire} of its
 * transport. {@code OpaEngine} asks an OPA server.
 */
@NullMarked
package dev.plangate.upstream;

import org.jspecify.annotations.NullMarked;
