/**
 * Puts a call to the Rego policy, in process or on an OPA server. Start at {@code Policy}: a {@code PolicyInput} goes
 * in, and a {@code Verdict} comes out. The stock rules start in {@code src/main/rego/plangate/decision.rego}.
 */
@NullMarked
package dev.plangate.rego;

import org.jspecify.annotations.NullMarked;
