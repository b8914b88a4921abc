/** What each rule means, and its examples. {@code Rulebook} reads them from {@code rules.yaml}. */
@NullMarked
package dev.plangate.review.rule;

import org.jspecify.annotations.NullMarked;
