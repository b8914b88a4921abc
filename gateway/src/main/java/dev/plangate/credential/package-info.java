/**
 * Gets, keeps and renews the tokens that servers take. No token leaves this package but on its way to its server.
 *
 * <p>Calls on one replica share one renewal, and replicas take a lease in the store, so a refresh token is used once.
 *
 * <p>Connecting reads the server's 401 challenge, then its resource metadata (RFC 9728), then the first authorization
 * server's; without resource metadata the server's origin is the issuer. That is kept for 10 minutes. An
 * authorization's answer counts once, within 10 minutes, for the signed-in person who began it.
 *
 * <p>If the store fails as a new refresh token arrives, the write is tried for an hour. A dead replica's lease ends
 * after a minute.
 */
@NullMarked
package dev.plangate.credential;

import org.jspecify.annotations.NullMarked;
