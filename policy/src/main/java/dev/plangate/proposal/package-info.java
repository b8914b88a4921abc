/**
 * Turns a proposed plan into a card. Start at {@code Proposals}: {@code ProposalReader} reads it, {@code Narrowing}
 * holds each step against each grant, and {@code CardWriter} words the {@code Reach} that is left. {@code Exercise}
 * later compares what was granted with what was used.
 */
@NullMarked
package dev.plangate.proposal;

import org.jspecify.annotations.NullMarked;
