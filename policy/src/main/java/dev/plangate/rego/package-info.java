/** Puts a call to the Rego policy, in process or on an OPA server, and reads the verdict. */
@NullMarked
package dev.plangate.rego;

import org.jspecify.annotations.NullMarked;
