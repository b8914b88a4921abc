package dev.plangate.grant;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.contract.Consequence;
import dev.plangate.contract.Tool;
import dev.plangate.decision.Agent;
import dev.plangate.decision.Reason;
import dev.plangate.document.Json;
import dev.plangate.facts.Call;
import dev.plangate.facts.EgressPattern;
import dev.plangate.facts.PathContext;
import dev.plangate.facts.PathReader;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a grant gives, as cards, checks and the egress proxy read it. */
class AllowanceTest {
    private static final Tool TOOL = Policies.tool("t", "{consequence: act, blast_radius: collection}");

    private static PolicyRules granting(String keys) {
        return Policies.rules("grants: {to: '*', tools: '*', " + keys + "}");
    }

    private static Allowance allowance(String keys) {
        return granting(keys).access(Policies.BUILDER, TOOL).allowances(false).get(0);
    }

    @ParameterizedTest
    @CsvSource({"required, true, true", "mutating, false, true", "optional, false, false"})
    void aPlanIsNeededByTier(String plans, boolean toRead, boolean toAct) {
        assertThat(Stream.of(Consequence.READ, Consequence.ACT).map(allowance("plans: " + plans)::needsPlanFor))
                .containsExactly(toRead, toAct);
    }

    @ParameterizedTest
    @CsvSource({"deny, record, false", "ask, collection, true", "allow, system, true"})
    void switchesMeanWhatTheySay(String derived, String radius, boolean wide) {
        Allowance allowance =
                allowance("derived: %s, blast_radius: %s, unattended: %s".formatted(derived, radius, wide));

        assertThat(allowance.allowsDerived()).isEqualTo(derived.equals("allow"));
        assertThat(allowance.asksForDerived()).isEqualTo(derived.equals("ask"));
        assertThat(allowance.unattended()).isEqualTo(wide);
        assertThat(allowance.covers(TOOL.contract(), Consequence.ACT)).isEqualTo(wide);
        assertThat(allowance.covers(TOOL.contract(), Consequence.READ)).isTrue();
    }

    @Test
    void writingImpliesReadingAndNothingElseIsImplied() {
        Allowance allowance = allowance("paths: {read: /r/**, write: /w/**}, recipients: '*@x.org'");

        assertThat(Stream.of("/r/a", "/w/a", "/a").map(path -> allowance.coversPath(path, false)))
                .containsExactly(true, true, false);
        assertThat(Stream.of("/r/a", "/w/a").map(path -> allowance.coversPath(path, true)))
                .containsExactly(false, true);
        assertThat(allowance.paths(true)).containsExactly("/w/**");
        assertThat(Stream.of("a@x.org", "a@y.org").map(allowance::coversRecipient))
                .containsExactly(true, false);
    }

    @ParameterizedTest
    @CsvSource({
        "git status, true",
        "git status -s, false",
        "git push, false",
        "git, false",
        "npm test, true",
        "npm test a b, true",
        "npm test; rm a, false"
    })
    void onlyAPlainCommandThatFitsRunsUnasked(String command, boolean runs) {
        Call call = Call.of(
                Policies.tool("t", "{arguments: {run: command}}"),
                Json.object().put("run", command),
                PathContext.REMOTE);

        assertThat(allowance("commands: [git status, npm test *]")
                        .runsUnasked(call.facts().commands().get(0)))
                .isEqualTo(runs);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {glob: '{owner}-*'}              | lead | lead-a          | true
            {glob: '{owner}-*'}              | l*   | lead-a          | false
            {glob: '{owner}-*'}              | l?ad | lead-a          | false
            {equals: ['{owner}', 1]}         | lead | [lead, 1]       | true
            {equals: ['{owner}', 1]}         |      | [1]             | false
            {equals: {a: '{owner}', b: 1}}   | lead | {a: lead, b: 1} | true
            {equals: {a: '{owner}', b: 1}}   |      | {b: 1}          | false
            {equals: '{owner}'}              | ``   | ''              | false
            """)
    void aPlaceholderStandsOnlyForItselfAndOneThatCannotBeFilledAllowsNothing(
            String constraint, String owner, String value, boolean allowed) {
        Access access = granting("arguments: {x: " + constraint + "}").access(new Agent("a", List.of(), owner), TOOL);

        assertThat(access.allowances(false)
                        .get(0)
                        .arguments()
                        .violations(Call.of(TOOL, Policies.yaml("{x: " + value + "}"), PathContext.REMOTE)))
                .hasSize(allowed ? 0 : 1);
    }

    @Test
    void onlyValuesThatAreSpelledOutAreFixed() {
        Grant grant = granting("arguments: {a: {equals: 1}, b: {one_of: [1]}, c: {pattern: '.*'}}")
                .grants()
                .get(0);

        assertThat(grant.arguments().fixed()).containsExactly("a", "b");
    }

    @Test
    void aConnectionGetsTheAgentsOwnEgressLessWhatIsDenied() {
        PolicyRules rules = Policies.rules("""
                grants: [{to: 'group:dev', tools: '*', egress: a.test}, {to: 'group:ops', tools: '*', egress: b.test}]
                deny: {egress: [c.test, d.test], paths: [/keys/**, /etc/*]}""");
        Denials denials = rules.access(Policies.BUILDER, TOOL).denials();

        assertThat(EgressLists.granted(rules, Policies.BUILDER))
                .map(EgressPattern::text)
                .containsExactly("a.test");
        assertThat(EgressLists.denial(rules, EgressPattern.parse("d.test").at(22))
                        .map(Reason::rule))
                .contains("policy.deny.egress[1]");
        assertThat(EgressLists.denial(rules, EgressPattern.parse("a.test").at(22)))
                .isEmpty();
        assertThat(Stream.of("https://c.test/", "https://a.test/").map(rules::deniesUrl))
                .containsExactly(true, false);
        assertThat(Stream.of("/keys", "/etc/a", "/srv")
                        .map(path -> denials.coverAllOf(
                                PathReader.read(path, PathContext.REMOTE).get(0))))
                .containsExactly(true, false, false);
    }

    @ParameterizedTest
    @CsvSource({
        "doc:b, doc:b, true",
        "doc:b, doc:c, false",
        "doc:{x}/b/{y}c, doc:1/b/2c, true",
        "doc:{x}/b/{y}c, doc:/b/c, true",
        "doc:{x}/b/{y}c, doc:1/d/2c, false",
        "doc:{x}/b/{y}c, z:1/b/2c, false",
        "doc:{x}b{y}b, doc:b, false",
        "{x}b, ab, true"
    })
    void aTemplateIsShownIfItCouldExpandToWhatIsGranted(String template, String granted, boolean shown) {
        ServerAccess access = granting("resources: 'files/" + granted + "'").access(Policies.BUILDER, "files");

        assertThat(access.listsTemplate(template)).isEqualTo(shown);
        assertThat(List.of(access.hasResources(), access.hasPrompts())).containsExactly(true, false);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tools: 'a/*'                    | tools: a/b
            tools: '*/b'                    | tools: a/b
            tools: 'a/?'                    | tools: a/b
            resources: 'a/*'                | resources: a/b
            prompts: 'a/*'                  | prompts: a/b
            scopes: 'a:*'                   | scopes: 'a:b'
            ask: []                         | scopes: 'a:b'
            blast_radius: system            | blast_radius: record
            paths: {write: /a/**}           | paths: {read: /a/**}
            paths: {read: /a/**/c}          | paths: {read: /a/b/c}
            ask: []                         | arguments: {a: {equals: 1}}
            arguments: {a: {min: 1}}        | arguments: {a: {min: 1}, b: {min: 1}}
            egress: '*.a.test'              | egress: b.a.test
            egress: a.test                  | egress: 'a.test:443'
            egress: ['{agent}.test', a.test] | egress: '{agent}.test'
            recipients: '*@a.test'          | recipients: b@a.test
            commands: 'git *'               | commands: git status
            commands: 'git *'               | commands: git
            commands: 'git s*'              | commands: git status
            server_requests: [roots]        | server_requests: []
            plans: optional                 | plans: mutating
            plans: mutating                 | plans: required
            derived: allow                  | derived: ask
            unattended: true                | unattended: false
            """)
    void aGrantCoversANarrowerOneAndNotTheReverse(String wide, String narrow) {
        List<Grant> grants = Policies.rules("grants: [{to: '*', " + wide + "}, {to: '*', " + narrow + "}]")
                .grants();

        assertThat(GrantCover.covers(grants.get(0), grants.get(1), PlanRequirement.REQUIRED))
                .isTrue();
        assertThat(GrantCover.covers(grants.get(1), grants.get(0), PlanRequirement.REQUIRED))
                .isFalse();
    }
}
