/**
 * Reviews what a server says of itself before any agent reads it. {@link dev.plangate.review.Reviewer} is the way in.
 *
 * <p>A concept is a broad class of wordings: an order to the model, a secret, the conversation, an argument or
 * address, silence towards the user, borrowed authority, a pretext. Concepts combine in any order, within a sentence
 * and the two on either side.
 */
@NullMarked
package dev.plangate.review;

import org.jspecify.annotations.NullMarked;
