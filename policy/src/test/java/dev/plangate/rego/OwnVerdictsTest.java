package dev.plangate.rego;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.contract.Tool;
import dev.plangate.decision.Reason;
import dev.plangate.document.Json;
import dev.plangate.facts.Call;
import dev.plangate.facts.PathContext;
import dev.plangate.grant.Policies;
import dev.plangate.grant.PolicyRules;
import dev.plangate.rego.value.BooleanValue;
import dev.plangate.rego.value.Value;
import dev.plangate.rego.value.Values;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** How what own rules found is joined with the stock verdict. The findings are given, so no Rego is compiled for them. */
class OwnVerdictsTest {
    private static final PolicyEngine STOCK = new EmbeddedEngine();
    private static final String GRANTS =
            "grants: {to: '*', tools: '*', prompts: '*', plans: optional, ask: [act], paths: {write: '/srv/**'}}";
    private static final PolicyRules ENFORCING = Policies.rules(GRANTS);
    private static final Occasion OCCASION =
            new Occasion("job", Instant.ofEpochSecond(2, 5), Policies.yaml("{path: /srv/a}"));

    private record Given(JsonNode found) implements OwnRules {
        @Override
        public CompletableFuture<Findings> evaluate(OwnInput input) {
            return CompletableFuture.completedFuture(new Findings(valueOf("deny"), valueOf("ask")));
        }

        private Value valueOf(String rule) {
            return found.has(rule) ? Values.fromJson(found.get(rule)) : null;
        }

        @Override
        public String digest() {
            return found.toString();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            read   | {deny: []}                                           | allow
            read   | {ask: []}                                            | allow
            read   | {deny: [m], ask: [m]}                                | deny custom_denied/custom.deny
            write  | {deny: [{message: m, code: c_1, rule: r}]}           | deny c_1/custom.r
            fetch  | {}                                                   | deny egress_denied/policy.grants[0].egress
            read   | {ask: [{message: m, rule: r}]}                       | once approval_required/custom.r
            read   | {ask: [{message: m, rule: r, session: true}]}        | session approval_required/custom.r
            read   | {ask: [{message: m, rule: r, session: true}, {message: m, rule: s}]} | once approval_required/custom.r approval_required/custom.s
            unlock | {ask: [{message: m, rule: r, session: true}]}        | once
            erase  | {ask: [{message: m, rule: r, session: true}]}        | once
            write  | {ask: [{message: m, rule: r, session: true}]}        | session approval_required/policy.grants[0].ask approval_required/custom.r
            """)
    void ownRulesOnlyTighten(String tool, String found, String verdict) {
        assertThat(summary(judge(found, input(ENFORCING, tool, null)))).startsWith(verdict);
    }

    @ParameterizedTest
    @CsvSource({"erase, once", "unlock, once", "write, session"})
    void aStepThatFixesACallStillGetsNoSessionWhereTheToolAsksEveryTime(String tool, String offer) {
        Verdict verdict = judge(
                "{ask: [{message: m, rule: r, session: true}]}", input(ENFORCING, tool, new PlanState("p", "s", true)));

        assertThat(summary(verdict)).isEqualTo(offer + " approval_required/custom.r");
    }

    @Test
    void namelessQuestionsAreToldApartAndAReasonKeepsItsParts() {
        List<Reason> asks = judge(
                        "{ask: [one, {message: two, argument: path, value: v}]}", input(ENFORCING, "read", null))
                .asks();

        assertThat(asks).map(Reason::rule).doesNotHaveDuplicates();
        assertThat(asks)
                .map(ask -> ask.message() + " " + ask.argument() + " " + ask.value())
                .containsExactly("one null null", "two path v");
    }

    @Test
    void aQuestionIsWaivedWhenObservingAndRefusesAPrompt() {
        Verdict observed = judge("{ask: [m]}", input(Policies.rules("mode: observe\n" + GRANTS), "read", null));
        assertThat(observed.isAllowed()).isTrue();
        assertThat(observed.waived()).map(Reason::message).containsExactly("m");

        PolicyInput prompt = PolicyInput.ofPrompt(ENFORCING.access(Policies.BUILDER, "files"), "greet");
        assertThat(summary(judge("{ask: [{message: m, rule: r}]}", prompt))).isEqualTo("deny custom_denied/custom.r");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                          | neither deny nor ask
            {deny: true}                                | is not a set
            {deny: [1]}                                 | neither a message nor an object
            {deny: [{message: m, session: true}]}       | keys other than
            {deny: [{rule: r}]}                         | without a message
            {deny: [" "]}                               | without a message
            {deny: [{message: 1}]}                      | message is not text
            {deny: [{message: m, code: Bad}]}           | lower-case
            {deny: [{message: m, code: ""}]}            | lower-case
            {deny: [{message: m, code: outcome_unknown}]} | the gateway's own
            {ask: [{message: m, session: true}]}        | without naming its rule
            {ask: [{message: m, rule: r, session: 1}]}  | not true or false
            """)
    void whatCannotBeReadIsAnError(String found, String cause) {
        assertThatThrownBy(() -> judge(found, input(ENFORCING, "read", null))).hasMessageContaining(cause);
    }

    @Test
    void questionsAreBoundedAndNeverCutShort() {
        PolicyInput read = input(ENFORCING, "read", null);
        String value = "{ask: [{message: m, value: %s}]}";

        assertThat(judge("{ask: [" + "m, ".repeat(100) + "]}", read).asks()).hasSize(100);
        assertThatThrownBy(() -> judge("{ask: [" + "m, ".repeat(101) + "]}", read))
                .hasMessageContaining("at most 100");
        assertThat(judge(value.formatted("v".repeat(ReasonTexts.LONGEST)), read).asks())
                .hasSize(1);
        assertThatThrownBy(() -> judge(value.formatted("v".repeat(ReasonTexts.LONGEST + 1)), read))
                .hasMessageContaining("longer than");
    }

    @Test
    void ownRulesSeeTheCallAndChangeTheRevision() {
        JsonNode seen = Values.toJson(new OwnInput(input(ENFORCING, "read", null), OCCASION).value());

        assertThat(Stream.of("/run", "/time_ns", "/tool/name", "/arguments/path", "/facts/paths/0/path")
                        .map(place -> seen.at(place).asString()))
                .containsExactly("job", "2000000005", "read", "/srv/a", "/srv/a");
        assertThat(Stream.of(null, new Given(Json.object()), new Given(Json.array()))
                        .map(own -> Policy.of(ENFORCING, STOCK, own).revision()))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            500 | {"result": true}
            200 | {"result": true, "code": "c"}
            200 | {"result": true, "errors": []}
            200 | {"result":
            """)
    void anOpaServersErrorIsNoResult(int status, String body) {
        assertThatThrownBy(() -> OpaDataApi.readResult(status, body.getBytes(StandardCharsets.UTF_8)))
                .isInstanceOf(PolicyException.class);
        assertThat(OpaDataApi.readResult(200, Json.bytes(Json.object().put("result", true))))
                .isEqualTo(BooleanValue.TRUE);
        assertThat(OpaDataApi.readResult(200, Json.bytes(Json.object()))).isNull();
    }

    private static PolicyInput input(PolicyRules rules, String name, PlanState plan) {
        Tool tool = Tools.named(name);
        Call call = Call.of(tool, Policies.yaml("{path: /srv/a, url: 'https://a.test'}"), PathContext.REMOTE);
        return PolicyInput.of(rules.access(Policies.BUILDER, tool), call, plan, List.of(), Tools.DIGEST);
    }

    private static Verdict judge(String found, PolicyInput input) {
        return new Policy(STOCK, new Given(Policies.yaml(found)), "")
                .evaluate(input, () -> OCCASION)
                .join();
    }

    private static String summary(Verdict verdict) {
        String kind = verdict.isDenied()
                ? "deny"
                : !verdict.needsPerson() ? "allow" : verdict.sessionOffered() ? "session" : "once";
        return Stream.concat(verdict.denials().stream(), verdict.asks().stream())
                .map(reason -> " " + reason.code() + "/" + reason.rule())
                .collect(Collectors.joining("", kind, ""));
    }
}
