package dev.plangate.proposal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.card.Card;
import dev.plangate.card.CardText;
import dev.plangate.contract.Consequence;
import dev.plangate.document.Field;
import dev.plangate.document.WireNames;
import dev.plangate.facts.Call;
import dev.plangate.grant.Policies;
import dev.plangate.grant.PolicyRules;
import dev.plangate.plan.Match;
import dev.plangate.plan.Plan;
import dev.plangate.plan.PlanDraft;
import dev.plangate.plan.PlanLimits;
import dev.plangate.plan.PlanMatcher;
import dev.plangate.plan.SignedPlan;
import dev.plangate.rego.EmbeddedEngine;
import dev.plangate.rego.PlanState;
import dev.plangate.rego.PolicyEngine;
import dev.plangate.rego.PolicyInput;
import dev.plangate.rego.Verdict;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Holds cards against the real matcher and the stock Rego, for every call of a small world. */
class CardPropertiesTest {
    private static final int TASKS = 300;
    private static final List<Call> CALLS = RandomTasks.allCalls();
    private static final PolicyEngine ENGINE = new EmbeddedEngine();
    private static final PolicyRules WIDE_OPEN = Policies.rules(
            "grants: [{to: '*', tools: ['*'], paths: {write: ['/**']}, egress: ['*'], recipients: ['*'], commands: ['*']}]");

    private static List<Match.CoveringStep> covering(SignedPlan plan, Call call) {
        return PlanMatcher.match(plan, call, Studio.CONTEXT) instanceof Match.Covered covered
                ? covered.steps()
                : List.of();
    }

    private static List<Call> callsOfToolsIn(String steps) {
        return CALLS.stream().filter(call -> steps.contains(call.tool().name())).toList();
    }

    private static Verdict verdict(PolicyRules rules, Call call, Match.CoveringStep step) {
        PlanState state = new PlanState("p1", step.id(), step.fixesEveryArgument());
        return ENGINE.evaluate(
                        PolicyInput.of(rules.access(Policies.BUILDER, call.tool()), call, state, JsonNode::toString))
                .join();
    }

    @Test
    void noCallPassesUnlessTheCardSaidSoEvenOnceThePolicyIsWidened() {
        int passed = 0;
        int refused = 0;
        for (int seed = 0; seed < TASKS; seed++) {
            RandomTasks random = new RandomTasks(seed);
            Situation situation = Studio.situation(random.policy());
            String steps = IntStream.rangeClosed(1, 4)
                    .mapToObj(random::step)
                    .filter(step -> Studio.card(step, situation).feasible())
                    .collect(Collectors.joining(","));
            if (steps.isEmpty()) {
                continue;
            }
            Card proposed = Studio.card(steps, situation);
            Card card = Card.fromJson(proposed.toJson()).edit(random.edits(proposed));
            SignedPlan plan = Studio.signed(card);
            CardReading reading = new CardReading(card);
            for (Call call : seed % 10 == 0 ? CALLS : callsOfToolsIn(steps)) {
                boolean passes = false;
                for (Match.CoveringStep step : covering(plan, call)) {
                    for (PolicyRules rules : List.of(situation.rules(), WIDE_OPEN)) {
                        Verdict verdict = verdict(rules, call, step);
                        passes |= !verdict.isDenied();
                        assertThat(verdict.isDenied() || saidSo(reading, call, step, verdict))
                                .as(() -> call.tool().name() + call.sent() + " under " + step + "\n"
                                        + CardText.render(card))
                                .isTrue();
                    }
                }
                passed += passes ? 1 : 0;
                refused += !passes && steps.contains(call.tool().name()) ? 1 : 0;
            }
        }
        assertThat(passed).isGreaterThan(2_000);
        assertThat(refused).isGreaterThan(2_000);
    }

    private static boolean saidSo(CardReading card, Call call, Match.CoveringStep step, Verdict verdict) {
        Consequence tier = call.consequence();
        String tool = call.tool().name();
        // A command that is left open may turn out to delete, and the card then promises a question instead.
        boolean asksInstead = tool.equals("run") && verdict.needsPerson() && card.warnsOfDestructiveCommands(step.id());
        return card.allows(step.id(), tool, asksInstead ? "act" : WireNames.of(tier), call.sent(), step.maxCalls())
                && !(tier.isMutating() && card.promises("changes, deletes or spends"))
                && !(tier == Consequence.DELETE && card.promises("deletes things"))
                && !(tier == Consequence.SPEND && card.promises("spends money"))
                && !(tool.equals("run") && card.promises("Run commands"))
                && !(tier.isIrreversible() && verdict.isAllowed() && card.promisesToAsk(step.id(), tool));
    }

    @Test
    void aCardLosesNoCallThatTheStepAndThePolicyBothAllow() {
        int kept = 0;
        int infeasible = 0;
        for (int seed = 0; seed < 2 * TASKS; seed++) {
            RandomTasks random = new RandomTasks(-1 - seed);
            String policy = random.policy();
            Situation situation = Studio.situation(policy);
            String step = random.step(1);
            Card card = Studio.card(step, situation);
            Plan asWritten = PlanDraft.read(Field.root(Studio.proposal(step)), PlanLimits.DEFAULT)
                    .plan();
            SignedPlan unassessed = new SignedPlan("plangate", "p1", "builder", null, Instant.MAX, asWritten);
            infeasible += card.feasible() ? 0 : 1;
            SignedPlan approved = card.feasible() ? Studio.signed(card) : null;
            for (Call call : callsOfToolsIn(step)) {
                boolean described = call.tool()
                        .schema()
                        .argumentNames()
                        .containsAll(call.sent().propertyNames());
                if (described
                        && covering(unassessed, call).stream()
                                .anyMatch(fit ->
                                        !verdict(situation.rules(), call, fit).isDenied())) {
                    kept++;
                    assertThat(approved != null && !covering(approved, call).isEmpty())
                            .as(() -> call.tool().name() + call.sent() + "\n" + step + "\n" + policy + "\n"
                                    + CardText.render(card))
                            .isTrue();
                }
            }
        }
        assertThat(kept).isGreaterThan(500);
        assertThat(infeasible).isGreaterThan(100);
    }

    @Test
    void theReadyPlanCoversEveryCallThatThePolicyAllows() {
        int covered = 0;
        for (int seed = 0; seed < 10; seed++) {
            Situation situation = Studio.situation(new RandomTasks(seed).policy());
            for (Call call : CALLS) {
                if (!verdict(situation.rules(), call, new Match.CoveringStep("s", null, List.of(), false, false))
                        .isDenied()) {
                    covered++;
                    Card card = Studio.card(ReadyPlan.covering(call), situation);
                    assertThat(card.feasible() && Studio.covers(card, call))
                            .as(() -> call.sent() + CardText.render(card))
                            .isTrue();
                }
            }
        }
        assertThat(covered).isGreaterThan(150);
    }
}
