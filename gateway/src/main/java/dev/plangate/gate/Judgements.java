package dev.plangate.gate;

import dev.plangate.grant.Access;
import dev.plangate.provenance.Finding;
import dev.plangate.rego.Occasion;
import dev.plangate.rego.PlanState;
import dev.plangate.rego.PolicyInput;
import dev.plangate.rego.Verdict;
import dev.plangate.telemetry.Stage;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The gate's stage that puts a call to the policy. A denial is a {@link Refusal}. */
final class Judgements {
    private final Backstage backstage;

    Judgements(Backstage backstage) {
        this.backstage = backstage;
    }

    CompletableFuture<Judgement> of(Passage passage, Reading reading, Plans.@Nullable Charge charge) {
        passage.enter(Stage.POLICY);
        Toolbox.Resolved tool = reading.resolved();
        boolean slow =
                reading.costly() || tool.access().touchesDisk(tool.server().paths());
        return passage.resume(backstage.workers().composeIf(slow, () -> evaluate(passage, reading, charge)))
                .thenApply(verdict -> new Judgement(reading, charge, verdict));
    }

    private CompletableFuture<Verdict> evaluate(Passage passage, Reading reading, Plans.@Nullable Charge charge) {
        Access access = reading.resolved().access();
        PlanState step = charge == null ? null : charge.forPolicy();
        List<Finding> flow = passage.trail().tracing.findings();
        PolicyInput input = PolicyInput.of(access, reading.call(), step, flow, backstage.digests()::of);
        Supplier<Occasion> occasion = () -> new Occasion(
                passage.sender().run(),
                backstage.clock().instant(),
                reading.call().arguments());
        return passage.rules().evaluate(input, occasion);
    }
}
