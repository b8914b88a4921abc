/**
 * The path of a call, from the pinned tool to the answer. Start at {@code Gate}. A call is a {@code Passage}, and its
 * stages make a {@code Reading}, a {@code Judgement}, an {@code Admitted} and an {@code Ending} of it. {@code Methods}
 * has the rule for every other method, and {@code DryRun} judges a call without making it.
 */
@NullMarked
package dev.plangate.gate;

import org.jspecify.annotations.NullMarked;
