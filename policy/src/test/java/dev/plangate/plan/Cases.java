package dev.plangate.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.contract.Definitions;
import dev.plangate.contract.Tool;
import dev.plangate.decision.Reason;
import dev.plangate.facts.Call;
import dev.plangate.facts.PathContext;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Builds real tools, calls and plans from short texts. Every tool is on the server {@code s}. */
final class Cases {
    static final PathContext DOCS = new PathContext("/srv/docs", false, null);

    private Cases() {}

    static Tool tool(String name, String contract, String properties) {
        JsonNode definition =
                Loose.json("{name: '" + name + "', inputSchema: {type: 'object', properties: " + properties + "}}");
        return Definitions.declared("s", definition, Loose.json(contract));
    }

    static Call call(Tool tool, String arguments) {
        return Call.of(tool, Loose.json(arguments), DOCS);
    }

    static SignedPlan plan(String... steps) {
        Plan plan = Plan.read(Loose.field("{steps: [" + String.join(",", steps) + "]}"), PlanLimits.DEFAULT);
        return new SignedPlan("plangate", "p1", "builder", null, Instant.MAX, plan);
    }

    static String step(String id, String tool, String rest) {
        return "{id: '" + id + "', server: 's', tool: '" + tool + "'" + (rest.isEmpty() ? "" : ", ") + rest + "}";
    }

    /** Holds the call against a plan of one step. */
    static Match match(String rest, Call call) {
        return PlanMatcher.match(plan(step("only", call.tool().name(), rest)), call, MatchContext.NONE);
    }

    static List<Match.CoveringStep> covering(Match match) {
        assertThat(match).isInstanceOf(Match.Covered.class);
        return ((Match.Covered) match).steps();
    }

    static List<Reason> reasons(Match match) {
        return match instanceof Match.Refused refused ? refused.reasons() : List.of();
    }

    /** Expects cover when {@code fault} is null, and otherwise one reason that holds it. */
    static void assertFault(Match match, String fault) {
        if (fault == null) {
            covering(match);
        } else {
            assertThat(reasons(match)).singleElement().satisfies(reason -> {
                assertThat(reason.code()).isEqualTo("plan_argument");
                assertThat(reason.message()).contains(fault);
            });
        }
    }
}
