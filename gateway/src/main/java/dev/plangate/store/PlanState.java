package dev.plangate.store;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What has become of a plan. One that was never seen is not revoked and has no steps. */
public record PlanState(boolean revoked, Map<String, StepState> steps) {
    public record StepState(long uses, boolean finished) {
        public static final StepState UNUSED = new StepState(0, false);
    }

    public StepState step(String id) {
        return steps.getOrDefault(id, StepState.UNUSED);
    }

    /** Why this use would be refused; empty when it would be admitted. */
    public Optional<Admission.Refused> refusal(PlanUse use) {
        if (revoked) {
            return Optional.of(new Admission.Revoked());
        }
        if (!use.after().isEmpty()) {
            List<String> missing =
                    use.after().stream().filter(id -> !step(id).finished()).toList();
            if (!missing.isEmpty()) {
                return Optional.of(new Admission.OutOfOrder(missing));
            }
        }
        long uses = step(use.step()).uses();
        return uses >= use.maxCalls() ? Optional.of(new Admission.Exhausted(uses)) : Optional.empty();
    }
}
