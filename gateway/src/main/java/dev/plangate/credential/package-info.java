/**
 * Gets, keeps and renews the tokens that servers take. No token leaves this package but on its way to its server.
 *
 * <p>Calls on one replica share one renewal, and replicas take a lease in the store, so a refresh token is used once.
 */
@NullMarked
package dev.plangate.credential;

import org.jspecify.annotations.NullMarked;
