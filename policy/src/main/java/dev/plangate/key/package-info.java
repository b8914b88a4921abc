/**
 * The gateway's keys. Start at {@code KeySet}, which is what a key file holds. {@code Rotation} makes the next one,
 * and a {@code Seal} encrypts under whichever is current.
 */
@NullMarked
package dev.plangate.key;

import org.jspecify.annotations.NullMarked;
