/** Rego's values: JSON's, plus sets and keys of any type, in Rego's order. */
@NullMarked
package dev.plangate.rego.value;

import org.jspecify.annotations.NullMarked;
