/**
 * Rego's values: JSON's, plus sets and keys of any type, in Rego's order. Start at {@code Value}; {@code Values}
 * converts to and from JSON.
 */
@NullMarked
package dev.plangate.rego.value;

import org.jspecify.annotations.NullMarked;
