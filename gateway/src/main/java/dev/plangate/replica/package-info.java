/**
 * What the gateways of one store say to each other. Start at {@code Cluster}: {@code Peers} carries messages, and
 * {@code Memory} keeps copies in step with the store. {@code Forwarder} and {@code Receiver} relay a request to the
 * replica that {@code Homes} names.
 *
 * <p>A change made in the console, a session's end and a plan's approval are confirmed only when every replica has
 * heard of them, or after a second. So the next request finds the change wherever it lands.
 *
 * <p>Relaying adds two commits before the host has its answer and one after, and two for each further burst of a
 * stream.
 */
@NullMarked
package dev.plangate.replica;

import org.jspecify.annotations.NullMarked;
