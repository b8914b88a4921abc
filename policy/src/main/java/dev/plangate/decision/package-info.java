/** The words of a verdict: who called, what was decided, and why. */
@NullMarked
package dev.plangate.decision;

import org.jspecify.annotations.NullMarked;
