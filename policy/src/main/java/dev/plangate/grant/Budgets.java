package dev.plangate.grant;

import dev.plangate.contract.Consequence;
import dev.plangate.contract.Role;
import dev.plangate.contract.Tool;
import dev.plangate.decision.Agent;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Durations;
import dev.plangate.document.Field;
import dev.plangate.document.SafeText;
import dev.plangate.facts.AmountFact;
import dev.plangate.facts.Call;
import dev.plangate.grant.Budget.Measure;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code policy.budgets}: which counters a request is charged to. The store does the counting. Immutable. */
public final class Budgets {
    /** Stands where a tool's name would, for a budget that counts each tool apart. */
    private static final String RESOURCE_READS = "resources/read";

    /** A call must not run unless {@code refusals} is empty: they name the budgets that cannot count it. */
    public record Demand(List<BudgetShare> shares, List<Reason> refusals) {
        static final Demand NONE = new Demand(List.of(), List.of());
    }

    private final List<BudgetEntry> entries;

    private Budgets(List<BudgetEntry> entries) {
        this.entries = List.copyOf(entries);
    }

    /** {@code size} reads a number of bytes. */
    public static Budgets read(Field budgets, ToLongFunction<Field> size) {
        List<BudgetEntry> entries = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (Field field : budgets.items()) {
            BudgetEntry entry = BudgetEntry.read(field, size);
            if (!names.add(entry.budget().name())) {
                throw field.get("name").error("another budget has this name, and use is kept by name");
            }
            entries.add(entry);
        }
        return new Budgets(entries);
    }

    public List<Budget> all() {
        return entries.stream().map(BudgetEntry::budget).toList();
    }

    public Demand ofCall(Agent agent, @Nullable String run, Call call) {
        if (entries.isEmpty()) {
            return Demand.NONE;
        }
        Tool tool = call.tool();
        Consequence tier = call.consequence();
        // A quote or a search by price moves nothing.
        List<AmountFact> amounts = tier.isMutating() ? call.facts().amounts() : List.of();
        List<BudgetShare> shares = new ArrayList<>();
        List<Reason> refusals = new ArrayList<>();
        for (BudgetEntry entry : entries) {
            if (!entry.covers(agent, call)) {
                continue;
            }
            if (tier == Consequence.SPEND && amounts.isEmpty() && entry.budget().limits(Measure.AMOUNT)) {
                refusals.add(uncountable(entry.budget(), tool));
            } else {
                addShares(entry, entry.holders(agent, run, tool.server() + "/" + tool.name()), amounts, shares);
            }
        }
        return new Demand(shares, refusals);
    }

    public List<BudgetShare> ofResourceRead(Agent agent, @Nullable String run, String server) {
        List<BudgetShare> shares = new ArrayList<>();
        for (BudgetEntry entry : entries) {
            if (entry.coversResources(agent, server)) {
                addShares(entry, entry.holders(agent, run, server + "/" + RESOURCE_READS), List.of(), shares);
            }
        }
        return shares;
    }

    /** Names that match nothing, so that the budget limits less than its writer thinks. */
    public List<String> unknownNames(Predicate<String> namesAnAgent, Collection<String> servers) {
        return entries.stream()
                .flatMap(entry -> Stream.concat(
                        Selector.warnings(entry.to(), namesAnAgent, "agent"),
                        ServerPattern.warnings(
                                Stream.concat(entry.tools().stream(), entry.resources().stream()), servers)))
                .map(PolicyRules.Warning::message)
                .toList();
    }

    /** For each limit per run that one of these agents could renew with a new label, with no other budget behind it. */
    public List<String> renewable(Collection<Agent> labellingAgents) {
        List<String> warnings = new ArrayList<>();
        for (BudgetEntry entry : entries) {
            Budget budget = entry.budget();
            if (budget.per().contains(Budget.Per.RUN)) {
                labellingAgents.stream()
                        .filter(agent -> entry.isFor(agent) && !isBackedUp(entry, agent))
                        .findFirst()
                        .ifPresent(agent -> warnings.add(budget.rule() + ": the host of " + SafeText.quote(agent.name())
                                + " gets this budget afresh with each new Plangate-Run label, up to "
                                + budget.maxRuns() + " times in " + Durations.format(budget.window())
                                + "; add a budget per agent for the same tools, or set the agent's runs: shared"));
            }
        }
        return warnings;
    }

    private boolean isBackedUp(BudgetEntry perRun, Agent agent) {
        return perRun.budget().limits().keySet().stream()
                .allMatch(measure -> entries.stream()
                        .anyMatch(other -> !other.budget().per().contains(Budget.Per.RUN)
                                && other.budget().limits(measure)
                                && other.isFor(agent)
                                && (other.tiers().isEmpty()
                                        || (!perRun.tiers().isEmpty()
                                                && other.tiers().containsAll(perRun.tiers())))
                                && includes(other.tools(), perRun.tools())
                                && includes(other.resources(), perRun.resources())));
    }

    /** Takes the narrower patterns as names, which a wider one's stars match. */
    private static boolean includes(List<ServerPattern> wide, List<ServerPattern> narrow) {
        return narrow.stream()
                .allMatch(one -> wide.stream()
                        .anyMatch(other -> other.server()
                                        .forAnyAgent()
                                        .matches(one.server().toString())
                                && other.name().forAnyAgent().matches(one.name().toString())));
    }

    private static void addShares(
            BudgetEntry entry, List<BudgetHolder> holders, List<AmountFact> amounts, List<BudgetShare> shares) {
        Budget budget = entry.budget();
        BigDecimal sum = budget.limits(Measure.AMOUNT)
                ? amounts.stream().map(AmountFact::value).reduce(BigDecimal.ZERO, BigDecimal::add)
                : BigDecimal.ZERO;
        String argument = sum.signum() > 0 ? amounts.get(0).argument() : null;
        if (argument != null || budget.limits(Measure.CALLS) || budget.limits(Measure.RESULT_BYTES)) {
            holders.forEach(holder -> shares.add(new BudgetShare(budget, holder, sum, argument)));
        }
    }

    /** To many servers an omitted amount means "all of it". */
    private static Reason uncountable(Budget budget, Tool tool) {
        String argument = tool.contract().roles().entrySet().stream()
                .filter(role -> role.getValue() == Role.AMOUNT)
                .map(role -> role.getKey().toString())
                .findFirst()
                .orElse(null);
        String next = argument == null
                ? "Ask an admin to give one of the tool's arguments the role `amount`, or to leave the tool out of the budget."
                : "Call again with " + SafeText.quote(argument) + " given.";
        return ReasonCode.BUDGET_EXCEEDED
                .because(
                        argument,
                        "The budget " + SafeText.quote(budget.name())
                                + " limits amounts, and this call spends without saying how much, so it can never fit. "
                                + next)
                .under(budget.rule() + ".amount");
    }
}
