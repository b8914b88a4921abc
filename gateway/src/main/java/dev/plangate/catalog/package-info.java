/**
 * Which tools the servers offer, and which of those definitions are pinned. Start at {@code Catalog}. A listing comes
 * in by its server's {@code Feed}, {@code Judge} says where each version stands, and calls read the result as a
 * {@code CatalogSnapshot}.
 *
 * <p>The timer of {@code pins.recheck} holds up no call unless it finds a change. It asks every running stdio process
 * and starts none. Of an HTTP server it asks one session for each kind of host, and opens one if there is none.
 *
 * <p>Until a session has opened for its kind, a host is given the instructions that the gateway itself was told.
 */
@NullMarked
package dev.plangate.catalog;

import org.jspecify.annotations.NullMarked;
