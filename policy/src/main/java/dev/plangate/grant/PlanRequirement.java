package dev.plangate.grant;

/** Which calls need a plan. */
public enum PlanRequirement {
    REQUIRED,
    MUTATING,
    OPTIONAL
}
