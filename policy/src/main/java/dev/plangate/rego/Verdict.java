package dev.plangate.rego;

import dev.plangate.decision.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the policy says of a call. At most one of {@code denials} and {@code asks} has entries; with neither, the call
 * is allowed.
 *
 * @param asks why a person must approve; one with a {@link Reason#value() value} is about that value alone
 * @param sessionOffered whether the person may answer {@code session}
 * @param grant the index in {@code policy.grants} of the grant that covers the call; null when none does
 * @param approvers that grant's selectors of people; empty for the default, the agent's owner and every approver
 * @param waived what would have stopped the call if the policy were not only observed
 * @param enforced false for a call that {@code observe} lets through; a denial is always enforced
 */
public record Verdict(
        List<Reason> denials,
        List<Reason> asks,
        boolean sessionOffered,
        @Nullable Integer grant,
        List<String> approvers,
        List<Reason> waived,
        boolean enforced) {

    public boolean isDenied() {
        return !denials.isEmpty();
    }

    public boolean needsPerson() {
        return !asks.isEmpty();
    }

    /** The call may run, with nobody asked. */
    public boolean isAllowed() {
        return !isDenied() && !needsPerson();
    }
}
