package dev.plangate.fuzz;

import dev.plangate.card.Card;
import dev.plangate.document.Field;
import dev.plangate.facts.ProtectedTargets;
import dev.plangate.grant.PolicyRules;
import dev.plangate.plan.PlanLimits;
import dev.plangate.proposal.Assessment;
import dev.plangate.proposal.PinnedTool;
import dev.plangate.proposal.Proposals;
import dev.plangate.proposal.Situation;
import java.util.List;
import java.util.stream.Stream;

/** Whatever an agent proposes is assessed without a failure, and a feasible card can be signed. */
final class ProposalOracle {
    private static final String POLICY = """
            grants: [{to: ["*"], tools: ["s/*"], paths: {write: ["**/out/**"]}, egress: ["*.example.org", 192.0.2.0/24],
                      recipients: ["*@example.org"], commands: ["git *"]}]
            deny: {paths: ["**/.env"]}
            """;
    private static final Situation SITUATION = new Situation(
            Tools.AGENT,
            PolicyRules.read(Field.root(Tools.yaml(POLICY)), Tools.PATHS),
            Stream.of(Tools.READ, Tools.SEND)
                    .map(tool -> new PinnedTool(tool, Tools.PATHS, "0".repeat(64), true))
                    .toList(),
            ProtectedTargets.NONE,
            PlanLimits.DEFAULT,
            List.of(),
            null,
            null);

    private ProposalOracle() {}

    static void check(Input input) {
        if (input.json(0).isObject()
                && Proposals.assess(input.json(0), SITUATION) instanceof Assessment.Assessed assessed) {
            Card card = assessed.card();
            Expect.that(
                    !card.feasible()
                            || !card.draft(PlanLimits.DEFAULT).plan().steps().isEmpty(),
                    "it has steps");
        }
    }
}
