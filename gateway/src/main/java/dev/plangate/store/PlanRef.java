package dev.plangate.store;

/** Uses and revocation are kept by issuer and id. */
public record PlanRef(String issuer, String id) {}
