package dev.plangate.plan;

import dev.plangate.decision.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether a plan's steps describe a call. Counting, order and revocation are the store's to check. */
public sealed interface Match {

    /** In plan order, and never empty. The first whose turn has come and that has a use left is charged. */
    record Covered(List<CoveringStep> steps) implements Match {}

    /** The reasons are {@code plan_tool} or {@code plan_argument}, never empty, and all about the nearest step. */
    record Refused(String nearestStep, List<Reason> reasons) implements Match {}

    /**
     * What the store needs to charge a step.
     *
     * @param maxCalls given the tool's tier; null for unlimited
     * @param after the steps that must each have had a result that is not an error
     * @param awaited another step waits on this one, so its success must be kept
     * @param fixesEveryArgument the signer saw this very call, so even a tier that always asks need not
     */
    record CoveringStep(
            String id, @Nullable Integer maxCalls, List<String> after, boolean awaited, boolean fixesEveryArgument) {}
}
