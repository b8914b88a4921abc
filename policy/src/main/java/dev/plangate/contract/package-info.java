/**
 * What the gateway holds true of a tool. Start at {@code Contracts}, which lays the sources over each other to give a
 * {@code Contract}; {@code Inference} is the weakest of them. {@code ArgumentSchema} validates a call, and an
 * {@code ArgumentPath} finds values in it.
 */
@NullMarked
package dev.plangate.contract;

import org.jspecify.annotations.NullMarked;
