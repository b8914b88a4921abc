package dev.plangate.plan;

import java.time.Duration;

/** How many steps a plan may have, and how long it may live. */
public record PlanLimits(int steps, Duration longestLife) {
    public static final PlanLimits DEFAULT = new PlanLimits(200, Duration.ofHours(24));
}
