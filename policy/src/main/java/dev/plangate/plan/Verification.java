package dev.plangate.plan;

import dev.plangate.decision.Reason;

/** What a token proved to be, for one agent at one moment. Revocation is the store's to check. */
public sealed interface Verification {
    record Valid(SignedPlan plan) implements Verification {}

    /** The reason's code is {@code plan_invalid}. */
    record Invalid(Reason reason) implements Verification {}
}
