/** The command line. */
@NullMarked
package dev.plangate.cli;

import org.jspecify.annotations.NullMarked;
