package dev.plangate.rego;

import static dev.plangate.grant.Policies.BUILDER;
import static dev.plangate.grant.Policies.rules;
import static dev.plangate.grant.Policies.yaml;
import static dev.plangate.grant.ServerRequest.ELICITATION;
import static dev.plangate.grant.ServerRequest.ROOTS;
import static dev.plangate.grant.ServerRequest.SAMPLING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.decision.Reason;
import dev.plangate.facts.Facts;
import dev.plangate.facts.PathContext;
import dev.plangate.facts.ProtectedTargets;
import dev.plangate.facts.ResourceUri;
import dev.plangate.grant.PolicyRules;
import dev.plangate.grant.ServerAccess;
import dev.plangate.grant.ServerRequest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Resources, templates, prompts and server requests, from the rules to lists and verdicts. Nothing is fetched. */
class ItemsTest {
    private static final PolicyEngine ENGINE = new EmbeddedEngine();
    private static final PathContext LOCAL = new PathContext(null, true, null);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            demo://pub/*          | demo://pub/a/b?c#d                 | allow
            demo://pub/*          | demo://pub/a%20b/v1..v2/.a/...     | allow
            demo://pub/*          | demo://public/a                    | not_granted
            demo://pub/*          | demo://pub/../keys                 | not_granted
            demo://pub/*          | demo://pub/%2E%2e/keys             | not_granted
            demo://pub/*          | demo://pub/..%2fkeys               | not_granted
            demo://pub/*          | demo://pub/%252e%252e%255ckeys     | not_granted
            demo://pub/*          | demo://pub/.\t./keys               | not_granted
            demo://pub/*          | demo://pub/..;/keys                | not_granted
            demo://pub/*          | demo://pub/\uff0e\uff0e/keys       | not_granted
            demo://pub/*          | demo://pub/a?file=../keys          | not_granted
            demo://*/a            | demo://./a                         | not_granted
            demo://a/../b         | demo://a/../b                      | allow
            demo://{agent}/*      | demo://builder/a                   | allow
            demo://{agent}/*      | demo://other/a                     | not_granted
            *                     | demo://pub/../keys                 | allow
            *                     | readme                             | allow
            *                     | file:///srv/docs/a%20b.md          | allow
            *                     | file://localhost/srv/docs/a        | allow
            *                     | file:///etc/passwd                 | path_denied
            *                     | ` FI\tLE:/etc/passwd`              | path_denied
            *                     | /etc/passwd                        | path_denied
            *                     | %66ile:///etc/passwd               | not_granted
            *                     | file:///srv/docs/%2e%2e/keys       | path_denied
            *                     | file:///srv/docs/%2EENV            | path_denied
            *                     | file://other/srv/docs/a            | path_denied
            demo:*                | file:///srv/docs/a                 | not_granted
            *                     | https://docs.example.org/a         | allow
            *                     | HTTPS://Denied.Example.org.:8443/a | egress_denied
            *                     | https://a b/                       | egress_denied
            """)
    void aResourceIsListedWhenItMayBeRead(String granted, String uri, String expected) {
        ServerAccess access = granting(granted);
        Verdict verdict = read(access, uri, PathContext.REMOTE);

        assertThat(verdict.isAllowed() ? "allow" : verdict.denials().get(0).code())
                .isEqualTo(expected);
        assertThat(access.listsResource(uri, PathContext.REMOTE)).isEqualTo(verdict.isAllowed());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            demo://pub/*     | demo://pub/{id}         | true
            demo://pub/a/*   | demo://{area}/{+rest}   | true
            demo://pub/7     | demo://pub/{id}         | true
            demo://pub/7     | demo://pub/7            | true
            demo://pub/7     | demo://pub/{id}/raw     | false
            demo://pub/*     | demo://keys/{id}        | false
            demo://pub/*.md  | demo://pub/{id}.pem     | false
            demo://pub/*     | demo://pub/../keys/{id} | false
            *                | file:///{+path}         | true
            *                | file://{+path}          | true
            *                | file:///srv/{+path}     | true
            *                | file:///srv/docs/a/{id} | true
            *                | file:///etc/{name}      | false
            """)
    void aTemplateIsListedWhenSomeExpansionCouldBeGranted(String granted, String template, boolean listed) {
        ServerAccess access = granting(granted);

        assertThat(access.listsTemplate(template)).isEqualTo(listed);
        assertThat(judge(PolicyInput.ofTemplate(access, template)).isAllowed()).isEqualTo(listed);
    }

    @Test
    void aRefusalIsAnswerableAndShowsNoSecret() {
        String uri = "demo://u:hunter2@keys/a?token=hunter2";

        assertThat(read(granting("demo://pub/*"), uri, PathContext.REMOTE).denials())
                .containsExactly(new Reason(
                        "not_granted",
                        "uri",
                        "This agent may not use the resource \"demo://***@keys/a?token=***\" of files (granted:"
                                + " demo://pub/*). Use a granted one, or ask an administrator for this one.",
                        "policy.grants[0].resources",
                        null));
        assertThat(ResourceUri.facts(uri, LOCAL).toAuditJson().toString())
                .contains("keys/a")
                .doesNotContain("hunter2");
    }

    @Test
    void twoGrantsNeverAddUp() {
        ServerAccess access = rules("""
                grants:
                  - {to: "*", resources: "files/*"}
                  - {to: "*", resources: "files/demo:*", paths: {read: "/srv/**"}}
                """).access(BUILDER, "files");

        assertThat(read(access, "file:///srv/a", PathContext.REMOTE).isDenied()).isTrue();
        assertThat(read(access, "demo:a", PathContext.REMOTE).grant()).isZero();
    }

    @Test
    void aLinkIsFollowedForAReadButNotForAList(@TempDir Path temporary) throws IOException {
        Path base = temporary.toRealPath();
        Files.createSymbolicLink(Files.createDirectory(base.resolve("docs")).resolve("out"), base.resolve("keys"));
        ServerAccess access = rules(yaml("grants: [{to: '*', resources: '*', paths: {read: 'docs/**'}}]"), base)
                .access(BUILDER, "files");
        String docs = base.resolve("docs").toUri().toString();

        assertThat(read(access, docs + "a", LOCAL).isAllowed()).isTrue();
        assertThat(read(access, docs + "out", LOCAL).isDenied()).isTrue();
        assertThat(access.listsResource(docs + "out", LOCAL)).isTrue();
        assertThat(ResourceUri.touchesDisk(docs, LOCAL)).isTrue();
        assertThat(ResourceUri.touchesDisk(docs, PathContext.REMOTE)).isFalse();
        assertThat(ResourceUri.touchesDisk("demo://a", LOCAL)).isFalse();
    }

    @Test
    void theGatewaysOwnTargetsAreRefused(@TempDir Path state) {
        ProtectedTargets own = ProtectedTargets.of(
                List.of(state), List.of(new InetSocketAddress(InetAddress.getLoopbackAddress(), 4711)));

        assertThat(own.refusals(ResourceUri.facts(state.toUri() + "db", LOCAL))).hasSize(1);
        assertThat(own.refusals(ResourceUri.facts("http://localhost:4711/", LOCAL)))
                .hasSize(1);
        assertThat(own.refusals(ResourceUri.facts("http://localhost:4712/", LOCAL)))
                .isEmpty();
    }

    @Test
    void anAgentHasOfAServerWhatItsGrantsName() {
        PolicyRules rules = rules("""
                grants:
                  - {to: "*", tools: "files/read"}
                  - {to: "group:dev", prompts: ["files/greet*", "wiki/*"], server_requests: [roots]}
                  - {to: "agent:other", resources: "{agent}-box/*", server_requests: [sampling]}
                """);
        ServerAccess files = rules.access(BUILDER, "files");

        assertThat(List.of(files.any(), files.hasPrompts(), files.listsPrompt("greeting")))
                .containsOnly(true);
        assertThat(List.of(files.hasResources(), files.listsPrompt("leave"))).containsOnly(false);
        assertThat(judge(PolicyInput.ofPrompt(files, "greeting")).grant()).isEqualTo(1);
        assertThat(judge(PolicyInput.ofPrompt(files, "leave")).isDenied()).isTrue();
        assertThat(files.serverRequests()).containsOnly(ELICITATION, ROOTS);
        assertThat(rules.access(BUILDER, "wiki").serverRequests()).containsOnly(ROOTS);
        assertThat(rules.access(BUILDER, "builder-box").any()).isFalse();
        assertThat(rules.serverRequests("other-box")).containsOnly(SAMPLING);
        assertThat(rules.serverRequests("mail")).isEmpty();
        assertThat(ServerRequest.ofMethod("sampling/createMessage")).isEqualTo(SAMPLING);
        assertThat(ServerRequest.ofMethod("ping")).isNull();
    }

    @Test
    void observingOpensAllButWhatIsDenied() {
        PolicyRules rules = rules("{mode: observe, deny: {tools: [MAIL/*, files/erase], paths: '**/.env'}}");
        ServerAccess files = rules.access(BUILDER, "files");
        ServerAccess mail = rules.access(BUILDER, "mail");

        assertThat(List.of(files.any(), files.hasResources(), files.listsPrompt("a")))
                .containsOnly(true);
        assertThat(files.serverRequests()).containsOnly(ServerRequest.values());
        assertThat(read(files, "file:///a", PathContext.REMOTE).waived()).hasSize(1);
        assertThat(read(files, "file:///.env", PathContext.REMOTE).isDenied()).isTrue();
        assertThat(List.of(mail.any(), mail.hasResources(), mail.listsPrompt("a")))
                .containsOnly(false);
        assertThat(mail.serverRequests()).isEmpty();
        assertThat(judge(PolicyInput.ofPrompt(mail, "a")).denials())
                .extracting(Reason::rule)
                .containsExactly("policy.deny.tools[0]");
    }

    private static ServerAccess granting(String uris) {
        return rules("""
                grants: [{to: "*", resources: "files/%s", paths: {read: "/srv/docs/**"}}]
                deny: {paths: "**/.env", egress: denied.example.org}
                """.formatted(uris)).access(BUILDER, "files");
    }

    private static Verdict read(ServerAccess access, String uri, PathContext paths) {
        Facts facts = ResourceUri.facts(uri, paths);
        return judge(PolicyInput.ofResource(access, uri, facts, paths));
    }

    private static Verdict judge(PolicyInput input) {
        return ENGINE.evaluate(input).join();
    }
}
