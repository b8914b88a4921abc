/**
 * Wires the parts into one running gateway, and stops them in order. Start at {@link Gateway}'s constructor.
 * {@link Foundation} is what no reload replaces, {@link Rulebook} holds what one does, and {@link Services} is what
 * the listeners serve. {@link OfflineRules}, {@link Discovering} and {@link ServerOffer} are the smaller wirings of
 * commands that run no gateway.
 */
@NullMarked
package dev.plangate.app;

import org.jspecify.annotations.NullMarked;
