/**
 * The approval card: what a proposed plan would allow, in plain words, together with exactly what would be signed.
 * Start at {@code Card}. Its text is made of {@code Sentence}s, which keep outside text apart from the gateway's
 * words.
 */
@NullMarked
package dev.plangate.card;

import org.jspecify.annotations.NullMarked;
