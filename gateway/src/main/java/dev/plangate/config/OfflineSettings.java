package dev.plangate.config;

import dev.plangate.plan.PlanLimits;
import java.time.Duration;

/** What commands that sign plans or read the store need. Reading it takes no agent's, person's or server's secret. */
public record OfflineSettings(
        String name, StoreSettings store, SigningKeyFile signingKey, Duration maxPlanLifetime, Limits limits) {

    public PlanLimits planLimits() {
        return new PlanLimits(limits.planSteps(), maxPlanLifetime);
    }
}
