package dev.plangate.plan;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A plan whose token has been verified. Uses and revocation are kept by {@code issuer} and {@code id}.
 *
 * @param approver whom the issuer says approved it; outside text
 */
public record SignedPlan(
        String issuer, String id, String agent, @Nullable String approver, Instant expiry, Plan plan) {

    public List<Step> steps() {
        return plan.steps();
    }
}
