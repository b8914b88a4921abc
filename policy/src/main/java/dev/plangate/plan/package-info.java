/**
 * Signed plans. A {@code PlanDraft} is signed by {@code PlanSigner}, {@code PlanVerifier} turns the token into a
 * {@code SignedPlan}, and {@code PlanMatcher} finds the steps that cover a call. Each kind of constraint is a
 * {@code Condition}.
 */
@NullMarked
package dev.plangate.plan;

import org.jspecify.annotations.NullMarked;
