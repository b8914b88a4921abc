package dev.plangate.store;

import java.util.List;

/**
 * One use of a plan's step.
 *
 * @param maxCalls {@link #UNLIMITED}, or how many uses the step has in all
 * @param after the steps that must have finished first
 */
public record PlanUse(PlanRef plan, String step, long maxCalls, List<String> after) {
    public static final long UNLIMITED = Long.MAX_VALUE;

    public PlanUse {
        after = List.copyOf(after);
    }
}
