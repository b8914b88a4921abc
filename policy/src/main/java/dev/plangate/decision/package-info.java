/** The words of a verdict: the {@code Agent} who called, the {@code Decision}, and each {@code Reason} for it. */
@NullMarked
package dev.plangate.decision;

import org.jspecify.annotations.NullMarked;
