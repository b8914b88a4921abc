/**
 * The approval card: what a proposed plan would allow, in plain words, together with exactly what would be signed.
 * Start at {@code Card}. Its text is made of {@code Sentence}s, which keep outside text apart from the gateway's
 * words.
 *
 * <p>{@code CardPropertiesTest} holds cards to the real matcher and the stock Rego: no call passes that an independent
 * reading of the card forbids, even under a wide-open policy, and none that the step and the policy both allow is
 * lost.
 */
@NullMarked
package dev.plangate.card;

import org.jspecify.annotations.NullMarked;
