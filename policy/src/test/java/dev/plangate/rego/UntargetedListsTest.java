package dev.plangate.rego;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.contract.Tool;
import dev.plangate.decision.Reason;
import dev.plangate.facts.Call;
import dev.plangate.facts.PathContext;
import dev.plangate.grant.Policies;
import dev.plangate.grant.PolicyRules;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UntargetedListsTest {
    private static final PolicyEngine ENGINE = new EmbeddedEngine();
    private static final PolicyRules RULES = Policies.rules("grants: {to: '*', tools: '*', plans: optional, ask: []}");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            delete | {rows: [1, 2]}                 | false
            delete | {rows: [1, 2, 3]}              | true
            delete | {id: [a], ids: [1, 2, 3]}      | true
            delete | {run: [a, b, c]}               | false
            delete | {sum: [1, 2, 3]}               | false
            delete | {rows: {a: 1, b: 2, c: 3}}     | false
            act    | {rows: [1, 2, 3]}              | false
            """)
    void aListWithNoRoleCountsOnlyInACallThatCannotBeTakenBack(String tier, String arguments, boolean refused) {
        Tool tool = Policies.tool(
                "t", "{consequence: " + tier + ", max_items: 2, arguments: {id: resource, run: command, sum: amount}}");
        Call call = Call.of(tool, Policies.yaml(arguments), PathContext.REMOTE);

        Verdict verdict = ENGINE.evaluate(
                        PolicyInput.of(RULES.access(Policies.BUILDER, tool), call, null, List.of(), Tools.DIGEST))
                .join();

        assertThat(verdict.denials()).map(Reason::code).isEqualTo(refused ? List.of("blast_radius") : List.of());
    }
}
