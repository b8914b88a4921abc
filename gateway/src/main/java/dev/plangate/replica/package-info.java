/**
 * What the gateways of one store say to each other. Start at {@code Cluster}: {@code Peers} carries messages, and
 * {@code Memory} keeps copies in step with the store. {@code Forwarder} and {@code Receiver} relay a request to the
 * replica that {@code Homes} names.
 */
@NullMarked
package dev.plangate.replica;

import org.jspecify.annotations.NullMarked;
