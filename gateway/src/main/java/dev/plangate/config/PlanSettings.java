package dev.plangate.config;

import dev.plangate.document.Field;
import java.time.Duration;

/** The longest life of any plan. */
public record PlanSettings(Duration maxLifetime) {
    static PlanSettings read(Field plans, String gatewayName, ConfigurationFile file) {
        return new PlanSettings(readMaxLifetime(plans));
    }

    static Duration readMaxLifetime(Field plans) {
        plans.allowOnly("max_lifetime");
        return plans.get("max_lifetime").or(Duration.ofHours(24), Quantities::positiveDuration);
    }
}
