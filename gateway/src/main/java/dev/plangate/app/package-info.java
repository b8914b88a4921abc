/** Wires the parts into one running gateway, and stops them in order. */
@NullMarked
package dev.plangate.app;

import org.jspecify.annotations.NullMarked;
