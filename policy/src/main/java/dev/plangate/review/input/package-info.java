/** Reviews a whole file or listing. {@code ReviewInput} tells what kind it is, and is the way in. */
@NullMarked
package dev.plangate.review.input;

import org.jspecify.annotations.NullMarked;
