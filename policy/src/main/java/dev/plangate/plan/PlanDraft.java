package dev.plangate.plan;

import dev.plangate.document.Durations;
import dev.plangate.document.Field;
import java.time.Duration;
import tools.jackson.databind.JsonNode;

/** A plan file that has been checked and is ready to sign. */
public final class PlanDraft {
    private static final Duration DEFAULT_LIFE = Duration.ofHours(1);

    private final Plan plan;
    private final Duration expiresIn;
    private final JsonNode stepsAsWritten;

    private PlanDraft(Plan plan, Duration expiresIn, JsonNode stepsAsWritten) {
        this.plan = plan;
        this.expiresIn = expiresIn;
        this.stepsAsWritten = stepsAsWritten;
    }

    public static PlanDraft read(Field file, PlanLimits limits) {
        file.allowOnly("goal", "expires_in", "steps");
        return new PlanDraft(
                Plan.read(file, limits),
                file.get("expires_in").or(defaultLife(limits), field -> life(field, limits)),
                file.get("steps").node().deepCopy());
    }

    public static Duration defaultLife(PlanLimits limits) {
        return DEFAULT_LIFE.compareTo(limits.longestLife()) < 0 ? DEFAULT_LIFE : limits.longestLife();
    }

    /** Reads an {@code expires_in} that is present. */
    public static Duration life(Field field, PlanLimits limits) {
        Duration longest = limits.longestLife();
        Duration life = field.duration();
        if (life.isZero() || life.compareTo(longest) > 0) {
            throw field.error("a plan must live longer than 0s and at most " + Durations.format(longest));
        }
        return life;
    }

    public Plan plan() {
        return plan;
    }

    public Duration expiresIn() {
        return expiresIn;
    }

    /** What gets signed, so that a token says exactly what its file did. */
    JsonNode stepsAsWritten() {
        return stepsAsWritten;
    }
}
