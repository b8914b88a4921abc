/**
 * OPA's built-in functions, one family a file; {@code Builtins} finds them by name. None does I/O, and each pays for
 * its work from the step budget.
 */
@NullMarked
package dev.plangate.rego.builtin;

import org.jspecify.annotations.NullMarked;
