/**
 * Runs programs under bubblewrap. {@link Confinement} starts a configured server. A {@link Box} says what a program
 * gets, {@link Mounts} lays that out, and {@link CommandLine} spells it for {@link Bubblewrap}. Everything here blocks
 * on the disk or on a process, so none of it is for a loop.
 */
@NullMarked
package dev.plangate.sandbox;

import org.jspecify.annotations.NullMarked;
