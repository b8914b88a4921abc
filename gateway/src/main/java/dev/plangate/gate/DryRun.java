package dev.plangate.gate;

import dev.plangate.approval.KeptPlans;
import dev.plangate.approval.RunPlans;
import dev.plangate.audit.KeyedDigests;
import dev.plangate.catalog.CatalogEntry;
import dev.plangate.decision.Agent;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.facts.Call;
import dev.plangate.facts.PathContext;
import dev.plangate.gate.Trace.Stage;
import dev.plangate.grant.Access;
import dev.plangate.grant.Budgets;
import dev.plangate.key.KeyRing;
import dev.plangate.ledger.Ledgers;
import dev.plangate.plan.SignedPlan;
import dev.plangate.plan.StepResults;
import dev.plangate.plan.Verification;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import dev.plangate.provenance.Ledger;
import dev.plangate.provenance.Tracer;
import dev.plangate.rego.Occasion;
import dev.plangate.rego.PolicyInput;
import dev.plangate.store.Admission;
import dev.plangate.store.Freeze;
import dev.plangate.store.RunRef;
import dev.plangate.store.Shortfall;
import dev.plangate.store.StateReader;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Takes a call through the {@link Gate}'s own stages, in its order, and stops where the gate would ask or commit. It
 * decides nothing itself, reads the store and never writes it, and blocks.
 */
public final class DryRun {
    private final Rules rules;
    private final StateReader state;
    private final KeyRing key;
    private final KeyedDigests digests;
    private final Clock clock;

    public DryRun(Rules rules, StateReader state, KeyRing key, Clock clock) {
        this.rules = rules;
        this.state = state;
        this.key = key;
        this.digests = new KeyedDigests(key);
        this.clock = clock;
    }

    /** {@code token} is the plan that the call presents, and {@code run} its run's label. */
    public Trace judge(
            Agent agent, CatalogEntry entry, JsonNode arguments, @Nullable String token, @Nullable String run) {
        Trace trace = new Trace(agent, entry);
        try {
            walk(trace, arguments, token, run);
        } catch (Refusal refusal) {
            trace.denials = refusal.reasons().stream()
                    .map(entry.tool().contract()::citing)
                    .toList();
        }
        return trace;
    }

    private void walk(Trace trace, JsonNode given, @Nullable String token, @Nullable String run) {
        CatalogEntry entry = trace.entry();
        String server = entry.tool().server();
        boolean knowsServer = rules.grants().on(trace.agent(), server).any();
        Freeze.covering(state.freezes(), trace.agent().name(), knowsServer ? server : null)
                .ifPresent(freeze -> Refusal.denyIfAny(List.of(freeze.refusal())));

        trace.reached = Stage.TOOL;
        Access access = rules.grants().on(trace.agent(), entry);
        trace.waived.addAll(Checks.requireUsable(entry.sharedName(), entry, access));

        trace.reached = Stage.TOKEN;
        SignedPlan plan = token == null ? null : verify(token, trace.agent());
        trace.plan = plan;
        RunRef ofAgent = new RunRef(trace.agent().name(), run);
        RunPlans kept =
                plan == null ? KeptPlans.read(ofAgent, state, key, rules.verifier(), clock.instant()) : RunPlans.NONE;

        trace.reached = Stage.SCHEMA;
        PathContext paths = rules.settings(server).paths();
        JsonNode arguments = Arguments.parse(RawObject.EMPTY.with("arguments", RawJson.of(given)));
        Call call = Checks.read(rules, access, arguments, paths, read -> {
            trace.reached = Stage.FACTS;
            trace.call = read;
        });

        trace.reached = Stage.PLAN;
        Ledger ledger = rules.configuration().provenance().ledger() ? Ledgers.read(ofAgent, state, key) : null;
        StepResults results = ledger == null ? StepResults.NONE : Tracer.stepResults(ledger);
        Coverage coverage =
                new Coverage(new Coverage.InPlay(plan, kept), call, rules.settings(server), results, clock.instant());
        trace.occasion = new Occasion(run, clock.instant(), call.arguments());
        List<Plans.Charge> charges = coverage.charges();
        Plans.Charge charge = !charges.isEmpty() && Plans.isObvious(charges) ? charges.get(0) : usableStep(coverage);

        trace.reached = Stage.FLOW;
        trace.flow = ledger == null
                ? List.of()
                : Origins.trace(rules, ledger, call, coverage).findings();
        evaluate(trace, access, coverage, charge);

        Admission.Refused refused =
                charge == null ? null : choose(List.of(charge)).refused();
        if (charge != null && refused != null) {
            if (Plans.isFinal(coverage, refused)) {
                throw Refusal.deny(charge.explain(refused));
            }
            evaluate(trace, access, coverage, usableStep(coverage));
        }
        Budgets.Demand demand = rules.configuration().policy().budgets().ofCall(trace.agent(), run, call);
        trace.shares = demand.shares();
        Refusal.denyIfAny(demand.refusals());
        Refusal.denyIfAny(state.shortfalls(demand.shares(), clock).stream()
                .map(Shortfall::refusal)
                .toList());
    }

    private SignedPlan verify(String token, Agent agent) {
        Verification verification = rules.verifier().verify(token, agent, clock.instant());
        if (verification instanceof Verification.Invalid invalid) {
            throw Refusal.deny(invalid.reason());
        }
        return ((Verification.Valid) verification).plan();
    }

    private void evaluate(Trace trace, Access access, Coverage coverage, Plans.@Nullable Charge charge) {
        trace.reached = Stage.POLICY;
        trace.step = charge == null ? null : charge.forPolicy();
        trace.verdict = null;
        PolicyInput input =
                PolicyInput.of(access, Objects.requireNonNull(trace.call), trace.step, trace.flow, digests::of);
        trace.input = input;
        try {
            trace.verdict = rules.evaluate(input, () -> Objects.requireNonNull(trace.occasion))
                    .join();
        } catch (CompletionException e) {
            List<Reason> denials = Refusal.of(e).reasons();
            boolean wantsPlan = denials.stream().anyMatch(reason -> reason.is(ReasonCode.PLAN_REQUIRED));
            throw Refusal.deny(wantsPlan ? PlanOffers.citing(coverage.nearest(), denials) : denials);
        }
        trace.reached = Stage.COMMIT;
    }

    /** Null for an unplanned call, which a call that presents a token cannot be. */
    private Plans.@Nullable Charge usableStep(Coverage coverage) {
        if (!coverage.charges().isEmpty()) {
            StepChoice choice = choose(coverage.charges());
            Admission.Refused refused = choice.refused();
            if (refused == null) {
                return choice.charge();
            }
            coverage.missed(choice.charge(), refused);
        }
        if (coverage.isPresented()) {
            throw Refusal.deny(Objects.requireNonNull(coverage.nearest()).reasons());
        }
        return null;
    }

    private StepChoice choose(List<Plans.Charge> charges) {
        return StepChoice.among(
                charges,
                charges.stream()
                        .map(charge -> Plans.refOf(charge.plan()))
                        .distinct()
                        .collect(Collectors.toMap(plan -> plan, state::plan)));
    }
}
