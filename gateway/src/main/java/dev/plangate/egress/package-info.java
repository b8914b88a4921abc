/**
 * The egress proxy. {@link dev.plangate.egress.Visit} shows a connection's path. No buffer leaves this package.
 *
 * <p>A connection carries one tunnel or one request, so each request is judged. A request is framed anew, with the
 * judged host as its {@code Host}, its path's non-ASCII bytes percent-encoded, and without the proxy's credentials,
 * hop-by-hop headers and trailers. One with two lengths is refused.
 */
@NullMarked
package dev.plangate.egress;

import org.jspecify.annotations.NullMarked;
