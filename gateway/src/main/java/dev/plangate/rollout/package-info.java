/**
 * Tries a policy before it is enforced. {@link Explanation} shows one call's stages. {@link Traffic} reads past
 * decisions, from which {@link Suggestion} drafts grants and which {@link Replay} judges again. Where a record says
 * too little, a {@link Gap} is counted.
 */
@NullMarked
package dev.plangate.rollout;

import org.jspecify.annotations.NullMarked;
