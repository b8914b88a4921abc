/**
 * What a valid configuration leaves unprotected, or probably does not mean. {@link Warnings} gathers them, from one
 * class for each kind.
 */
@NullMarked
package dev.plangate.check;

import org.jspecify.annotations.NullMarked;
