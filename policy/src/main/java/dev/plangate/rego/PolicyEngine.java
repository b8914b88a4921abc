package dev.plangate.rego;

import java.util.concurrent.CompletableFuture;

/** Evaluates the policy. Safe for many threads at once. */
public interface PolicyEngine {
    /** Never blocks and never throws. A future that fails, for whatever cause, means {@code policy_error}. */
    CompletableFuture<Verdict> evaluate(PolicyInput input);
}
