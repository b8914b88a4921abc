/**
 * The {@code Report} of a review, the {@code Waivers} that apply to it, and each {@code Format} that it is written in.
 */
@NullMarked
package dev.plangate.review.report;

import org.jspecify.annotations.NullMarked;
