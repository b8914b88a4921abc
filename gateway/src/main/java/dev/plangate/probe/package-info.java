/**
 * Measures what a server's tools do, in a throwaway sandbox. {@link Probe} is the way in. {@code box} builds the
 * sandbox and starts {@code rig} inside it, which makes arguments with {@code schema} and watches through
 * {@code trace} and {@code sink}. Only {@code trial}'s records come out; {@code finding} judges them, and
 * {@code report} writes them up.
 */
@NullMarked
package dev.plangate.probe;

import org.jspecify.annotations.NullMarked;
