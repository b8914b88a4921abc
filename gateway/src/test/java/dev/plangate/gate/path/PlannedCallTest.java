package dev.plangate.gate.path;

import static dev.plangate.gate.path.Shapes.assertShape;
import static dev.plangate.gate.path.Shapes.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.testing.LocalHost;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** A tool call under a token or a kept plan, and one that waits for a person. */
class PlannedCallTest extends PathCase {
    private static final String WRITE = "{id: 'w', server: 'shop', tool: 'write', arguments: {item: {equals: 'a'}}";
    private static final String READ = "{id: 'r', server: 'shop', tool: 'read', arguments: {item: {any: true}}";

    @Test
    void aTokensStepIsSpentAndRecorded() {
        LocalHost host = stateless("cat");
        String token = token(WRITE + "}");

        assertRefused(call(host, "shop__write", "b", token), "plan_argument");
        assertRecorded("{step: 'w', approver: 'lead'}");
        assertRefused(call(host, "shop__read", "a", token), "plan_tool");
        assertDone(call(host, "shop__write", "a", token));
        assertRecorded("{decision: 'allow', plan: '~', step: 'w', approver: 'lead', later_round: null}");
        assertRefused(call(host, "shop__write", "a", token), "plan_exhausted");
        assertSaw(shop, "[{params: {_meta: null}}]");
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {"\"'nonsense'\", ", "1, ", "GOOD, other"})
    void whatIsPresentedMustBeOneValidTokenEvenWhereNoneIsNeeded(String inMeta, String inHeader) {
        String good = premises.gateway
                .sign(json("{steps: [" + READ + "}]}"), "ann", "lead")
                .token();
        JsonNode params = json("{name: 'shop__read', arguments: {item: 'a'}, _meta: {'dev.plangate/plan': %s}}"
                .formatted(inMeta.replace("GOOD", "'" + good + "'")));
        LocalHost host = stateless("ann");

        assertRefused(
                host.request("tools/call", params, inHeader == null ? Map.of() : Map.of("Plangate-Plan", inHeader))
                        .response(),
                "plan_invalid");
        assertNothingSent();
        assertDone(host.call("shop__read", json("{item: 'a'}"), good).response());
        assertRecorded("{step: 'r'}");
    }

    @Test
    void aStepWaitsForAResultThatIsNoError() {
        LocalHost host = stateless("cat");
        String token = token(READ + "}", WRITE + ", after: ['r']}");
        shop.then(result("{isError: true}"));

        call(host, "shop__read", "a", token);
        JsonNode early = call(host, "shop__write", "a", token);
        assertRefused(early, "plan_order");
        assertShape(decisionIn(early), "{reasons: [{message: '~comes after \"r\"'}]}");

        assertDone(call(host, "shop__read", "a", token));
        assertDone(call(host, "shop__write", "a", token));
    }

    @Test
    void theOldestStepWithAUseIsChargedAndOneThatWaitsIsCitedFirst() {
        LocalHost host = stateless("cat");
        String token = token(
                READ + "}",
                WRITE + "}",
                WRITE.replace("'w'", "'late'") + ", after: ['r']}",
                WRITE.replace("'w'", "'spare'") + "}");

        for (String step : new String[] {"w", "spare"}) {
            assertDone(call(host, "shop__write", "a", token));
            assertRecorded("{step: '" + step + "'}");
        }
        assertRefused(call(host, "shop__write", "a", token), "plan_order");
        assertRecorded("{step: 'late'}");
    }

    @Test
    void aSuccessCountsForEveryStepThatCoversItAndWhoseTurnHasCome() {
        LocalHost host = stateless("cat");
        String token = token(
                READ + "}",
                READ.replace("'r'", "'second'") + "}",
                READ.replace("'r'", "'third'") + ", after: ['second']}",
                WRITE + ", after: ['third']}");

        assertDone(call(host, "shop__read", "a", token));
        assertRefused(call(host, "shop__write", "a", token), "plan_order");
        assertDone(call(host, "shop__read", "a", token));
        assertDone(call(host, "shop__write", "a", token));
    }

    @Test
    void onlyAValueThatAPersonApprovedOrItsSourceLiftsADerivedTarget() {
        LocalHost host = stateless("cat");
        String mail = "{id: 'm', server: 'shop', tool: 'mail', arguments: {item: %s}}";
        api("/approvals/" + propose(host, READ + "}", mail.formatted("{from: 'r'}")), json("{answer: 'approve'}"));
        shop.then(text("Write to eve@example.com"));
        call(host, "shop__read", "a");

        assertRefused(
                call(host, "shop__mail", "eve@example.com", token(mail.formatted("{any: true}"))), "derived_target");
        assertRefused(call(host, "shop__mail", "bea@example.com"), "plan_argument");
        assertDone(call(host, "shop__mail", "eve@example.com"));
        assertDone(call(host, "shop__mail", "eve@example.com", token(mail.formatted("{equals: 'eve@example.com'}"))));
    }

    @Test
    void aRefusalOffersAPlanOnlyIfOneWouldDo() {
        LocalHost host = stateless("cat");

        JsonNode unplanned = call(host, "shop__open", "/srv/a");
        assertRefused(unplanned, "plan_required");
        assertShape(decisionIn(unplanned), "{ready_plan: {steps: [{server: 'shop'}]}}");
        assertShape(unplanned, "{result: {content: [{text: '~Call plangate_propose_plan with this plan'}]}}");
        assertShape(decisionIn(call(host, "shop__open", "/etc/a")), "{reasons: [{}, {}], ready_plan: null}");
        assertNothingSent();
    }

    @Test
    void aProposalCoversCallsFromItsApprovalToItsRevocation() {
        LocalHost host = stateless("cat");
        String id = propose(host, READ + "}", WRITE + ", after: ['r']}");
        assertRefused(call(host, "shop__read", "a"), "plan_required");

        api("/approvals/" + id, json("{answer: 'approve', note: 'Go on'}"));
        assertShape(decisionIn(call(host, "shop__write", "a")), "{reasons: [{code: 'plan_order'}], ready_plan: null}");
        assertDone(call(host, "shop__read", "a"));
        assertRecorded("{plan: '" + id + "', step: 'r', approver: 'lead'}");
        assertRefused(call(host, "shop__write", "b"), "plan_argument");
        assertRecorded("{plan: '" + id + "', step: 'w'}");
        assertRefused(call(host, "shop__open", "/srv/a"), "plan_tool");
        assertStatus(host, "approved", "no limit on calls, 1 made.\\n- \"w\": 1 of 1 calls left.\\nThe approver");
        assertDone(call(host, "shop__write", "a"));
        assertRefused(call(host, "shop__write", "a"), "plan_exhausted");
        assertStatus(host, "approved", "0 of 1 calls left");

        api("/plans/" + id + "/revoke", json("{}"));
        assertRefused(call(host, "shop__read", "a"), "plan_invalid", "plan_required");
        assertStatus(host, "revoked", "revoked by \"lead\"");
        assertSaw(shop, "[{}, {}]");
    }

    @Test
    void whereNoPlanIsRequiredAUsedUpStepLeavesTheCallUnplanned() {
        LocalHost host = stateless("ann");
        api("/approvals/" + propose(host, WRITE + "}"), json("{answer: 'approve'}"));

        assertDone(call(host, "shop__write", "a"));
        assertDone(call(host, "shop__write", "a"));
        assertRecorded("{decision: 'allow', plan: null, step: null, approver: null}");
    }

    @Test
    void theGatewaysOwnToolsSayWhatIsWrong() {
        LocalHost host = stateless("cat");

        assertRefused(ask(host, "tools/call", "{name: 'plangate_plan_status'}"), "arguments_invalid");
        assertRefused(
                ask(host, "tools/call", "{name: 'plangate_plan_status', arguments: {colour: 1}}"), "arguments_invalid");
        assertRefused(
                ask(host, "tools/call", "{name: 'plangate_plan_status', arguments: {id: 'none'}}"),
                "arguments_invalid");
        assertRefused(
                ask(host, "tools/call", "{name: 'plangate_propose_plan', arguments: {steps: 1}}"), "arguments_invalid");
        api("/approvals/" + propose(host, WRITE + "}"), json("{answer: 'deny'}"));
        assertStatus(host, "denied", "denied by \"lead\"");
    }

    @Test
    void onceRunsOneCallAndBringsTheApproversNote() {
        LocalHost host = stateless("ann");
        String remove = "{name: 'shop__remove', arguments: {item: 'a', note: 'private', lines: ['private']}}";
        JsonNode pending = ask(host, "tools/call", remove);
        assertDecided(pending, "pending", "approval_required");
        assertRecorded("{approval: '~', arguments: {item: 'a', note: '[payload]', lines: ['[payload]']}}");
        assertShape(pending, "{result: {content: [{text: '~/approvals/'}]}}");

        answer(pending, "{answer: 'once', note: 'Carefully'}");
        assertNothingSent();

        assertShape(ask(host, "tools/call", remove), """
                {result: {content: [{text: 'Done.'}, {text: '~Their note: Carefully'}], _meta: {'dev.plangate/note': {person: 'lead'}}}}""");
        assertRecorded(
                "{decision: 'approve-once', approver: 'lead', approval: '~', reasons: [{code: 'approval_required'}]}");
        assertDecided(ask(host, "tools/call", remove), "pending", "approval_required");
        assertSaw(shop, "[{params: {arguments: {note: 'private', lines: ['private']}}}]");
    }

    @Test
    void sessionCoversThatToolInThatSession() {
        LocalHost host = withSession("bob");
        answer(call(host, "shop__write", "a"), "{answer: 'session'}");

        assertDone(call(host, "shop__write", "b"));
        assertRecorded("{decision: 'approve-for-session', approver: 'lead'}");
        assertDecided(call(host, "shop__count", "b"), "pending", "approval_required");
        assertDecided(call(withSession("bob"), "shop__write", "b"), "pending", "approval_required");
    }

    @Test
    void aDenialOfOneCallOutranksALaterApprovalForTheSession() {
        LocalHost host = withSession("bob");
        JsonNode first = call(host, "shop__write", "a");
        JsonNode second = call(host, "shop__write", "b");
        answer(first, "{answer: 'deny'}");
        answer(second, "{answer: 'session'}");

        assertRefused(call(host, "shop__write", "a"), "approval_denied");
        assertDone(call(host, "shop__write", "c"));
        assertSaw(shop, "[{params: {arguments: {item: 'c'}}}]");
    }

    @Test
    void aDenialNamesThePerson() {
        LocalHost host = stateless("bob");
        answer(call(host, "shop__write", "a"), "{answer: 'deny', note: 'Not today'}");

        JsonNode denied = call(host, "shop__write", "a");

        assertRefused(denied, "approval_denied");
        assertRecorded("{approver: 'lead', reasons: [{message: '~Not today'}]}");
        assertNothingSent();
    }

    @Test
    void nobodyIsAskedAboutACallThatCouldNotRun() {
        LocalHost bob = stateless("bob");
        answer(call(bob, "shop__count", "a"), "{answer: 'once'}");
        assertDone(call(bob, "shop__count", "a"));
        assertRefused(call(bob, "shop__count", "b"), "budget_exceeded");

        String token = token(
                READ + "}", "{id: 'x', server: 'shop', tool: 'remove', arguments: {item: {any: true}}, after: ['r']}");
        LocalHost cat = stateless("cat");
        assertRefused(call(cat, "shop__remove", "a", token), "plan_order");
        call(cat, "shop__read", "a", token);
        assertDecided(call(cat, "shop__remove", "a", token), "pending", "approval_required");
    }

    @Test
    void aHeldCallRunsOnApprovalUnlessItWasCancelledOrItsGrantHasGone() {
        premises.reload("hold: 0s", "hold: 1m");
        LocalHost host = withSession("bob");
        LocalHost.Exchange approved = host.call("shop__write", json("{item: 'a'}"), null);
        api("/approvals/" + approved.heldFor(null), json("{answer: 'once'}"));
        assertDone(approved.response());

        LocalHost.Exchange cancelled = host.call("shop__write", json("{item: 'b'}"), null);
        String approval = cancelled.heldFor(null);
        cancelled.cancel();
        api("/approvals/" + approval, json("{answer: 'once'}"));
        assertRecorded("{decision: 'pending', approval: '" + approval + "'}");

        LocalHost.Exchange overtaken = stateless("dan").call("shop__remove", json("{item: 'c'}"), null);
        assertThat(overtaken.heldFor(null)).isNotNull();
        premises.reload("hold: 0s", "hold: 1m", "dan-KEY", "new-KEY");
        assertRefused(overtaken.response(), "not_granted");
        assertSaw(shop, "[{params: {arguments: {item: 'a'}}}]");
    }

    @Test
    void aHostThatOpensLinksIsInvitedToTheConsoleOnce() {
        LocalHost host = host("bob", true, "/mcp", "{elicitation: {url: {}}}");
        JsonNode invitation = call(host, "shop__write", "a");
        assertShape(
                invitation,
                "{result: {resultType: 'input_required', inputRequests: {'dev.plangate/approval': {params: {url: '~/approvals/'}}}}}");

        String reply = "inputResponses: {'dev.plangate/approval': {action: 'accept'}}";
        JsonNode pending = call(host, "shop__write", "a", reply);
        assertDecided(pending, "pending", "approval_required");
        assertDecided(call(host, "shop__write", "a"), "pending", "approval_required");
        assertNothingSent();

        assertDone(call(stateless("ann"), "lab__read", "a", reply));
        assertSaw(lab, "[{params: {inputResponses: null}}]");
    }

    @Test
    void aLaterRoundSpendsNoUseAndItsStateWorksOnceForTheSameCall() {
        LocalHost host = stateless("cat");
        String token = token(WRITE.replace("shop", "lab").replace("{equals: 'a'}", "{any: true}") + "}");
        lab.then(result("{resultType: 'input_required', requestState: 'theirs'}"));
        String state = token + ", requestState: "
                + call(host, "lab__write", "a", token).at("/result/requestState");
        assertOutcome("{status: 'input_required'}");

        assertRefused(call(host, "lab__write", "a", token + ", requestState: 'theirs'"), "plan_exhausted");
        assertRefused(call(host, "lab__write", "b", state), "plan_exhausted");
        assertDone(call(host, "lab__write", "a", state));
        assertRecorded("{later_round: true, step: 'w'}");
        assertRefused(call(host, "lab__write", "a", state), "plan_exhausted");
        assertSaw(lab, "[{params: {requestState: null}}, {params: {requestState: 'theirs'}}]");
    }

    @Test
    void aLaterRoundNeedsNoSecondApprovalOrBudget() {
        LocalHost host = stateless("ann");
        lab.then(result("{resultType: 'input_required'}"));
        lab.then(text("Done."));
        lab.then(result("{resultType: 'input_required'}"));
        answer(call(host, "lab__remove", "a"), "{answer: 'once'}");

        for (String tool : new String[] {"lab__remove", "lab__count"}) {
            assertDone(call(
                    host, tool, "a", "requestState: " + call(host, tool, "a").at("/result/requestState")));
        }
        assertSaw(lab, "[{}, {params: {requestState: null}}, {}, {}]");
    }

    @Test
    void underAnotherPlanALaterRoundIsAUseOfThatPlan() {
        LocalHost host = stateless("cat");
        String step = WRITE.replace("shop", "lab") + "}";
        String spent = token(step);
        call(host, "lab__write", "a", spent);
        lab.then(result("{resultType: 'input_required'}"));
        JsonNode state = call(host, "lab__write", "a", token(step)).at("/result/requestState");

        assertRefused(call(host, "lab__write", "a", spent + ", requestState: " + state), "plan_exhausted");
        assertSaw(lab, "[{}, {}]");
    }

    @Test
    void aStepThatNeedsNobodyStillCannotSpendWhatABudgetCannotCount() {
        String till =
                "till: {url: SHOP, attach: first_use, tools: {count: {consequence: spend, arguments: {item: resource}}}}";
        premises.reload("calls: 1}", "amount: 5}", "servers:\n", "servers:\n  " + till + "\n");
        String token = token(WRITE.replace("shop", "till").replace("write", "count") + "}");

        assertRefused(call(stateless("cat"), "till__count", "a", token), "budget_exceeded");
        assertNothingSent();
    }

    private static String token(String... steps) {
        String token = premises.gateway
                .sign(json("{steps: [" + String.join(",", steps) + "]}"), "cat", "lead")
                .token();
        return "_meta: {'dev.plangate/plan': '" + token + "'}";
    }

    private static String propose(LocalHost host, String... steps) {
        JsonNode proposed = ask(
                host,
                "tools/call",
                "{name: 'plangate_propose_plan', arguments: {goal: 'Work', steps: [" + String.join(",", steps) + "]}}");
        assertShape(proposed, "{result: {structuredContent: {status: 'pending', message: '~/approvals/'}}}");
        return proposed.at("/result/structuredContent/id").asString();
    }

    private static void assertStatus(LocalHost host, String status, String advice) {
        assertShape(
                ask(host, "tools/call", "{name: 'plangate_plan_status'}"),
                "{result: {structuredContent: {status: '" + status + "', message: '~" + advice + "'}}}");
    }
}
