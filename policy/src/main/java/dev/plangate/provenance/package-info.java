/**
 * Where a run's values came from: keyed marks of the text that it received, and what they say of a call.
 *
 * <p>A part of a resource is more than a common word when it has four characters with a digit, {@code .}, {@code _},
 * {@code -} or {@code @} among them, five digits, or 16 letters. Of a file name with spaces, the first five words
 * count.
 *
 * <p>A sensitive value under 32 bytes is found whole: a JSON value or the rest of a {@code name: value} line from six
 * characters, from eight for a plain word, and from four if it is all that the tool said or is named like a secret; a
 * line or cell from eight, if it has a digit or an {@code @}. Status words are none. Of longer text, stretches with
 * under six letters or digits in 24 are left out.
 */
@NullMarked
package dev.plangate.provenance;

import org.jspecify.annotations.NullMarked;
