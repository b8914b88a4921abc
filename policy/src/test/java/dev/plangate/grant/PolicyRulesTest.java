package dev.plangate.grant;

import static dev.plangate.grant.Policies.BUILDER;
import static dev.plangate.grant.Policies.rules;
import static dev.plangate.grant.Policies.tool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.contract.Tool;
import dev.plangate.decision.Agent;
import dev.plangate.document.Field;
import dev.plangate.document.InvalidFieldException;
import dev.plangate.document.Json;
import dev.plangate.facts.Call;
import dev.plangate.facts.PathContext;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyRulesTest {
    private static final Tool READ_FILE = tool("read_file", "{consequence: read}");

    @Test
    void anAbsentPolicyEnforcesPlansAndGrantsNothing() {
        PolicyRules rules = PolicyRules.read(
                Field.root(Json.object()).get("policy"), PathContext.ofThisMachine(Policies.BASE, "/home/lead"));

        assertThat(rules.mode()).isEqualTo(Mode.ENFORCE);
        assertThat(rules.plans()).isEqualTo(PlanRequirement.REQUIRED);
        assertThat(rules.access(BUILDER, READ_FILE).listed()).isFalse();
    }

    @Test
    void constraintsOnALocalPathNeedAWorker() {
        PolicyRules globs = rules("grants: [{to: '*', tools: '*', arguments: {path: {glob: '*.md'}}}]");
        Tool withPath = tool("read_file", "{consequence: read, arguments: {path: read_path}}");
        PathContext local = new PathContext("/srv", true, null);

        assertThat(globs.access(BUILDER, withPath).touchesDisk(local)).isTrue();
        assertThat(globs.access(BUILDER, withPath).touchesDisk(PathContext.REMOTE))
                .isFalse();
        assertThat(globs.access(BUILDER, READ_FILE).touchesDisk(local)).isFalse();
        assertThat(rules("grants: [{to: '*', tools: '*'}]")
                        .access(BUILDER, withPath)
                        .touchesDisk(local))
                .isFalse();
    }

    @Test
    void readsEveryKeyOfAGrant() {
        PolicyRules rules = rules("""
                grants:
                  - to: ["group:dev"]
                    tools: ["files/*"]
                    scopes: ["files:*"]
                    paths: {read: ["/srv/docs/**"], write: ["/srv/docs/out/**"]}
                    arguments: {owner: {equals: acme}}
                    egress: [docs.example.com, "*.example.org", "10.1.0.0/16:8443"]
                    recipients: ["*@example.com"]
                    commands: ["git status", "npm test *", "echo 'a; b'"]
                    resources: ["files/file:///srv/*"]
                    prompts: ["files/*"]
                    server_requests: [elicitation, sampling, roots]
                    ask: [act, spend, delete]
                    approvers: ["group:leads", "person:lead"]
                    plans: mutating
                    derived: ask
                    unattended: true
                deny: {paths: ["**/.env", "**/.ssh/**"], egress: [], tools: []}
                """);

        assertThat(rules.access(BUILDER, READ_FILE).approvers(0)).hasValue(List.of("group:leads", "person:lead"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            mode: watch                                     | policy.mode: "watch" is not one of enforce, observe
            plans: never                                    | policy.plans: "never" is not one of
            grants: [{tools: [files/a]}]                    | policy.grants[0].to: expected at least one
            grants: [{to: [builder]}]                       | to[0]: "builder" is not agent:NAME
            grants: [{to: ['agent:build*']}]                | to[0]: a name cannot hold a wildcard
            grants: [{to: '*', path: {}}]                   | did you mean "paths"?
            grants: [{to: '*', paths: [/srv]}]              | paths: expected a mapping
            grants: [{to: '*', paths: {reed: [/srv]}}]      | did you mean "read"?
            grants: [{to: '*', paths: {read: ['']}}]        | paths.read[0]: expected a pattern
            grants: [{to: '*', paths: {read: ['/a/*/..']}}] | cannot follow a wildcard
            grants: [{to: '*', tools: [read_file]}]         | tools[0]: "read_file" is not SERVER/NAME
            grants: [{to: '*', prompts: [files/]}]          | prompts[0]: "files/" is not SERVER/NAME
            grants: [{to: '*', egress: ['https://a.test']}] | policy.grants[0].egress[0]:
            grants: [{to: '*', commands: ['a && b']}]       | commands[0]: a pattern covers one plain command
            grants: [{to: '*', commands: ['a "b']}]         | commands[0]: a quote is not closed
            grants: [{to: '*', ask: [write]}]               | ask[0]: "write" is not one of read
            grants: [{to: '*', approvers: []}]              | approvers: expected at least one
            grants: [{to: '*', approvers: ['agent:a']}]     | approvers[0]: "agent:a" is not person:NAME
            grants: [{to: '*', server_requests: [logs]}]    | server_requests[0]: "logs" is not one of
            grants: [{to: '*', derived: maybe}]             | derived: "maybe" is not one of
            grants: [{to: '*', unattended: 1}]              | unattended: expected true or false
            grants: [{to: '*', arguments: {a: {is: 1}}}]    | policy.grants[0].arguments.a.is:
            grants: [{to: '*', arguments: {a: {from: s}}}]  | a grant has no steps
            grants: [{to: '*', arguments: {a: {min: '{agent}'}}}] | policy.grants[0].arguments: a.min: expected a number
            deny: {path: []}                                | did you mean "paths"?
            deny: {paths: ['/home/{owner}/**']}             | deny.paths[0]: {agent} and {owner} cannot be used here
            """)
    void aMistakeNamesItsPlaceAndCause(String policy, String message) {
        assertThatThrownBy(() -> rules(policy))
                .isInstanceOf(InvalidFieldException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {grants: [{to: 'group:dev', tools: 'files/read_*'}]}                 | true
            {grants: [{to: 'group:ops', tools: 'files/read_*'}]}                 | false
            {grants: [{to: 'agent:builder', tools: '*'}]}                        | true
            {grants: [{to: 'agent:dev', tools: '*'}]}                            | false
            {grants: [{to: '*', tools: 'files/READ_FILE'}]}                      | false
            {grants: [{to: '*', tools: 'files2/*'}]}                             | false
            {grants: [{to: '*', resources: 'files/*'}]}                          | false
            {grants: [{to: '*', tools: '*'}], deny: {tools: 'FILES/Read_*'}}     | false
            {grants: [{to: '*', tools: '*'}], deny: {tools: 'files/read_files'}} | true
            {mode: observe}                                                      | true
            {mode: observe, deny: {tools: '*/read_file'}}                        | false
            """)
    void listsWhatIsGrantedOrObservedAndNotDenied(String policy, boolean listed) {
        assertThat(rules(policy).access(BUILDER, READ_FILE).listed()).isEqualTo(listed);
    }

    @Test
    void anAccessCarriesOnlyTheGrantsThatNameItsAgentAndTool() {
        String others = "{to: 'agent:other', tools: '*'}, {to: '*', tools: 'mail/*'}, ".repeat(500);

        Access access = rules("grants: [" + others + "{to: '*', tools: '*'}]").access(BUILDER, READ_FILE);

        assertThat(access.toJson(true).get("grants"))
                .singleElement()
                .satisfies(grant -> assertThat(grant.get("index").intValue()).isEqualTo(1000));
    }

    @Test
    void warnsOfSelectorsAndServersThatMatchNothing() {
        PolicyRules rules = rules("""
                grants:
                  - {to: ["group:dev", "group:ops"], tools: ["fil*/*", "file/*", "{agent}/*"], approvers: ["person:x"]}
                deny: {tools: ["FILES/a", "mail/a"]}
                """);

        assertThat(rules.warnings(BUILDER::isNamedBy, selector -> false, List.of("files")))
                .extracting(PolicyRules.Warning::message)
                .containsExactly(
                        "policy.grants[0].to[1]: \"group:ops\" names no agent",
                        "policy.grants[0].approvers[0]: \"person:x\" names no person",
                        "policy.grants[0].tools[1]: \"file\" names no server; did you mean \"files\"?",
                        "policy.deny.tools[1]: \"mail\" names no server; did you mean \"files\"?");
    }

    @Test
    void theDigestFollowsTheRulesAndTheirFolderAlone() {
        String digest = rules("{plans: optional, mode: enforce}").digest();

        assertThat(rules("{mode: enforce, plans: optional, opa: {url: x}}").digest())
                .isEqualTo(digest);
        assertThat(rules("{plans: optional, mode: observe}").digest()).isNotEqualTo(digest);
        assertThat(rules(Policies.yaml("{plans: optional, mode: enforce}"), Path.of("/other"))
                        .digest())
                .isNotEqualTo(digest);
    }

    @ParameterizedTest
    @CsvSource({"corp:alice, true", "corp:jos%C3%A9, true", "corp:x%2F..%2Fcorp:bob, false", "corp:bob%2Fmail, false"})
    void aNameUnderAFolderCannotBeDecodedIntoAnother(String name, boolean passes) {
        Tool read = tool("read", "{consequence: read, arguments: {path: read_path}}");
        Call call = Call.of(read, Json.object().put("path", "/home/" + name + "/a"), PathContext.REMOTE);

        for (String constraint : List.of("under: '/home/{agent}'", "equals: '/home/{agent}/a'")) {
            Access access = rules("grants: [{to: '*', tools: '*', arguments: {path: {" + constraint + "}}}]")
                    .access(new Agent(name, List.of(), null), read);
            assertThat(access.holdArguments(call).violations(0).isEmpty())
                    .as(constraint)
                    .isEqualTo(passes);
        }
    }
}
