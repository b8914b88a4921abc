/** Reads grants and deny lists, and compiles them into the data that Rego judges a call by. */
@NullMarked
package dev.plangate.grant;

import org.jspecify.annotations.NullMarked;
