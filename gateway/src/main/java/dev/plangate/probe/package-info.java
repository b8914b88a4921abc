/**
 * Measures what a server's tools do, in a throwaway sandbox. {@link Probe} is the way in. {@code box} builds the
 * sandbox and starts {@code rig} inside it, which makes arguments with {@code schema} and watches through
 * {@code trace} and {@code sink}. Only {@code trial}'s records come out; {@code finding} judges them, and
 * {@code report} writes them up.
 *
 * <p>The probe builds valid arguments from the schema, and tries text as a word, an existing file, a new file, a
 * folder, a URL and a host until a call succeeds. It sets each boolean and enumeration to each value, then plants a
 * random marker in one argument at a time, in each shape.
 *
 * <p>A control server idles as long as any tool's ran, and is asked for a tool that it lacks. What it does then or
 * while starting is ambient: withheld and counted, unless an argument chose its target or left with it.
 */
@NullMarked
package dev.plangate.probe;

import org.jspecify.annotations.NullMarked;
