package dev.plangate.approval;

import dev.plangate.card.Card;
import dev.plangate.card.CardStep;
import dev.plangate.catalog.CatalogEntry;
import dev.plangate.catalog.CatalogSnapshot;
import dev.plangate.catalog.ToolStatus;
import dev.plangate.config.Configuration;
import dev.plangate.config.ServerSettings;
import dev.plangate.contract.Source;
import dev.plangate.decision.Agent;
import dev.plangate.document.SafeText;
import dev.plangate.document.Spelling;
import dev.plangate.identity.Roster;
import dev.plangate.io.Futures;
import dev.plangate.io.Workers;
import dev.plangate.ledger.Ledgers;
import dev.plangate.plan.SignedPlan;
import dev.plangate.proposal.Assessment;
import dev.plangate.proposal.LivePlan;
import dev.plangate.proposal.PinnedTool;
import dev.plangate.proposal.Proposals;
import dev.plangate.proposal.Situation;
import dev.plangate.provenance.Ledger;
import dev.plangate.provenance.Tracer;
import dev.plangate.store.PinStore;
import dev.plangate.store.RunRef;
import dev.plangate.store.StoredPins;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds a proposal against the tools, the policy and the run's plans as they are now. */
final class Assessor {
    /** Who approved each tool's version, by server and digest, when the catalog was at this snapshot. */
    private record Rulings(CatalogSnapshot snapshot, Map<List<String>, String> approvedBy) {}

    /** All that an assessment needs. Its methods block on the disk. */
    record Bench(
            Agent agent,
            PlanRules rules,
            List<PinnedTool> tools,
            List<SignedPlan> live,
            @Nullable Ledger ledger) {
        /** Only the live plans that the proposal knows of count as earlier ones. */
        Assessment assess(Proposal proposal) {
            List<LivePlan> inForce = new ArrayList<>();
            for (SignedPlan plan : live) {
                Proposal.Progress progress = proposal.earlier().get(plan.id());
                inForce.add(
                        progress == null
                                ? LivePlan.approvedSince(plan)
                                : new LivePlan(plan, progress.used(), progress.succeeded()));
            }
            Configuration configuration = rules.configuration();
            Situation situation = new Situation(
                    agent,
                    configuration.policy().rules(),
                    tools,
                    rules.protectedTargets(),
                    configuration.planLimits(),
                    inForce,
                    proposal.endpoint(),
                    ledger);
            Assessment assessment = proposal.leads().isEmpty()
                    ? Proposals.assess(proposal.plan(), situation)
                    : Leads.assess(proposal, situation, configuration);
            Ledger read = ledger;
            return read != null && assessment instanceof Assessment.Assessed assessed
                    ? new Assessment.Assessed(assessed.card()
                            .marking((server, value) -> Tracer.wasMentioned(read, value) && !isRootOf(server, value)))
                    : assessment;
        }

        /** An admin chose that folder, whoever has named it since. */
        private boolean isRootOf(String server, String value) {
            ServerSettings settings = rules.configuration().servers().get(server);
            return settings != null && value.equals(settings.paths().root());
        }
    }

    private final Supplier<PlanRules> rules;
    private final PinStore pins;
    private final Roster roster;
    private final KeptPlans kept;
    private final Ledgers ledgers;
    private final Clock clock;
    private volatile @Nullable Rulings rulings;

    Assessor(Supplier<PlanRules> rules, PinStore pins, Roster roster, KeptPlans kept, Ledgers ledgers, Clock clock) {
        this.rules = rules;
        this.pins = pins;
        this.roster = roster;
        this.kept = kept;
        this.ledgers = ledgers;
        this.clock = clock;
    }

    /** Whether every step that is left is ready, and there is one. */
    static boolean isSignable(Card card) {
        return card.feasible()
                && card.steps().stream().noneMatch(step -> step.state() == CardStep.State.NEEDS_TOOL)
                && card.steps().stream().anyMatch(step -> step.state() == CardStep.State.READY);
    }

    static String obstacles(Card card) {
        return card.feasible() ? "It has no step that could be signed." : card.obstacles();
    }

    /** Waits for the agent's servers to list their tools. Fails with an {@link Obstacle} if there is no such agent. */
    CompletableFuture<Bench> benchFor(RunRef run, Workers workers) {
        PlanRules now = rules.get();
        Configuration configuration = now.configuration();
        return roster.find(configuration, run.agent())
                .thenCompose(agent ->
                        benchFor(run, agent.orElseThrow(() -> unknown(run.agent(), configuration)), now, workers));
    }

    private static Obstacle unknown(String agent, Configuration configuration) {
        return Obstacle.notFound(
                configuration.mayHaveAgent(agent)
                        ? "The agent " + SafeText.quote(agent)
                                + " has shown no access token lately, so its groups are not known."
                        : "The configuration has no agent " + SafeText.quote(agent)
                                + Spelling.suggestion(
                                        agent, configuration.agents().keySet()));
    }

    private CompletableFuture<Bench> benchFor(RunRef run, Agent agent, PlanRules now, Workers workers) {
        Configuration configuration = now.configuration();
        return Futures.whenAll(configuration.servers().keySet().stream()
                        .filter(server -> configuration
                                .policy()
                                .rules()
                                .access(agent, server)
                                .any())
                        .map(now.catalog()::settled))
                .thenCompose(settled -> rulingsAt(now.catalog().snapshot()))
                .thenCompose(ruled -> kept.of(run)
                        .thenCompose(plans -> ledgerOf(run, configuration)
                                .thenCompose(ledger -> workers.run(() -> new Bench(
                                        agent,
                                        now,
                                        pinned(configuration, ruled, run),
                                        live(plans),
                                        ledger.orElse(null))))));
    }

    private CompletableFuture<Optional<Ledger>> ledgerOf(RunRef run, Configuration configuration) {
        if (!configuration.provenance().ledger()) {
            return CompletableFuture.completedFuture(Optional.empty());
        }
        return ledgers.of(run).thenCompose(ledgers::catchUp).thenApply(copy -> Optional.of(copy.ledger()));
    }

    private List<SignedPlan> live(RunPlans plans) {
        Instant now = clock.instant();
        return plans.all().stream()
                .filter(plan -> plan.isInForceAt(now))
                .map(KeptPlan::plan)
                .toList();
    }

    @SuppressWarnings("ReferenceEquality") // Each ruling makes a new snapshot.
    private CompletableFuture<Rulings> rulingsAt(CatalogSnapshot snapshot) {
        Rulings known = rulings;
        if (known != null && known.snapshot() == snapshot) {
            return CompletableFuture.completedFuture(known);
        }
        return pins.load().thenApply(stored -> {
            Map<List<String>, String> approvedBy = new HashMap<>();
            for (StoredPins.Pin pin : stored.pins()) {
                for (StoredPins.Version version : pin.approved()) {
                    approvedBy.put(
                            List.of(pin.server(), version.digest()),
                            Objects.requireNonNull(version.approved()).by());
                }
            }
            Rulings read = new Rulings(snapshot, approvedBy);
            rulings = read;
            return read;
        });
    }

    /** Where kinds of host see different versions of a tool, a plan is for the one that was listed first. */
    private static List<PinnedTool> pinned(Configuration configuration, Rulings ruled, RunRef run) {
        Map<List<String>, PinnedTool> byName = new LinkedHashMap<>();
        ruled.snapshot()
                .entries()
                .filter(entry -> entry.status() == ToolStatus.APPROVED)
                .map(CatalogEntry::tool)
                .filter(tool -> configuration.policy().rules().isOpenToRun(tool.server(), run.label()))
                .forEach(tool -> {
                    ServerSettings server =
                            Objects.requireNonNull(configuration.servers().get(tool.server()));
                    String approver = ruled.approvedBy()
                            .get(List.of(tool.server(), tool.definition().digest()));
                    boolean vouched = tool.contract().sourceOf("consequence") == Source.DECLARED
                            || (approver != null && configuration.mayHavePerson(approver));
                    byName.putIfAbsent(
                            List.of(tool.server(), tool.name()),
                            new PinnedTool(tool, server.paths(), ServerDigests.of(server), vouched));
                });
        return List.copyOf(byName.values());
    }
}
