/** Tells which agent or person a key belongs to. */
@NullMarked
package dev.plangate.identity;

import org.jspecify.annotations.NullMarked;
