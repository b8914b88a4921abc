/**
 * The command line. {@link Main} lists the commands, and each gets an {@link Invocation} for its configuration and
 * output. Those that extend {@link PersonCommand} act through a running gateway's console; the rest need none.
 */
@NullMarked
package dev.plangate.cli;

import org.jspecify.annotations.NullMarked;
