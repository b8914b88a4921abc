package dev.plangate.gate.path;

import static dev.plangate.gate.path.Shapes.assertShape;
import static dev.plangate.gate.path.Shapes.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.testing.LocalHost;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Calls under settings that the other tests lack, and across a change of them. */
class ChangedRulesTest extends PathCase {
    private static final String UNREVIEWED =
            "servers:\n  fresh: {url: SHOP, protocol: sessions, tools: {read: {consequence: read}}}\n";

    @Test
    void aToolThatNobodyApprovedIsUnlistedAndRefusedUnlessPolicyIsOnlyObserved() {
        premises.reload("servers:\n", UNREVIEWED);
        LocalHost host = host("ann", true, "/mcp/fresh", "{}");

        assertRefused(call(host, "read", "a"), "tool_pending");
        assertRecorded("{reasons: [{message: '~has not been approved. An admin can'}]}");
        assertShape(ask(host, "tools/list", "{}"), "{result: {tools: [{}, {}]}}");
        assertThat(ask(host, "server/discover", "{}").toString()).doesNotContain("This is shop");
        assertNothingSent();

        premises.reload("servers:\n", UNREVIEWED, "mode: enforce", "mode: observe");
        assertDone(call(host, "read", "a"));
        assertRecorded("{enforced: false, reasons: [{code: 'tool_pending'}]}");
    }

    @Test
    void aToolThatMakesChangesMayHaveToBeDeclared() {
        premises.reload("mode: enforce", "require_declared: true");
        LocalHost host = stateless("ann");

        assertRefused(call(host, "shop__write", "a"), "tool_pending");
        assertRecorded("{reasons: [{rule: 'policy.require_declared'}]}");
        assertDone(call(host, "shop__read", "a"));

        premises.reload("mode: enforce", "require_declared: true\n  mode: observe");
        assertDone(call(host, "shop__write", "a"));
        assertRecorded("{reasons: [{code: 'tool_pending'}]}");
    }

    @Test
    void anApprovalDoesNotCoverAReasonThatAroseBetweenRounds() {
        premises.reload("credentials: mask", "mixed: ask", "ask: [delete]", "ask: [act]");
        LocalHost host = stateless("ann");
        lab.then(result("{resultType: 'input_required'}"));
        answer(call(host, "lab__mail", "bea@example.com"), "{answer: 'once', note: 'For the last round'}");
        JsonNode interim = call(host, "lab__mail", "bea@example.com");
        assertShape(interim, "{result: {resultType: 'input_required', _meta: null}}");
        call(host, "shop__peek", "a");

        JsonNode later =
                call(host, "lab__mail", "bea@example.com", "requestState: " + interim.at("/result/requestState"));

        assertDecided(later, "pending", "sensitive_flow", "approval_required");
        assertSaw(lab, "[{}]");
    }

    @Test
    void aHeldCallIsJudgedAgainWithItsAgentsNewGroups() {
        String free = "  grants:\n    - {to: 'group:free', tools: shop/write, plans: optional, ask: []}\n";
        premises.reload("hold: 0s", "hold: 1m");
        LocalHost.Exchange held = stateless("bob").call("shop__write", json("{item: 'a'}"), null);
        assertThat(held.heldFor(null)).isNotNull();

        premises.reload("hold: 0s", "hold: 1m", "  grants:\n", free, "bob-KEY", "bob-KEY, groups: [free]");

        assertDone(held.response());
        assertRecorded("{decision: 'allow', approver: null}");
    }
}
