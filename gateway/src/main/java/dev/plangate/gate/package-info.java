/** The path of a call, from the pinned tool to the answer. Start at {@link dev.plangate.gate.Gate}. */
@NullMarked
package dev.plangate.gate;

import org.jspecify.annotations.NullMarked;
