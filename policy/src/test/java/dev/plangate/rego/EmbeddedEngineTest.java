package dev.plangate.rego;

import static dev.plangate.grant.Policies.BUILDER;
import static dev.plangate.grant.Policies.rules;
import static dev.plangate.grant.Policies.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.contract.Tool;
import dev.plangate.decision.Reason;
import dev.plangate.document.Json;
import dev.plangate.facts.Call;
import dev.plangate.facts.PathContext;
import dev.plangate.grant.PolicyRules;
import dev.plangate.rego.ir.CompiledPolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class EmbeddedEngineTest {
    private static final PolicyEngine ENGINE = new EmbeddedEngine();
    private static final PathContext LOCAL = new PathContext(null, true, null);
    private static final PolicyRules DOCS = rules("""
            plans: optional
            grants:
              - {to: "agent:other", tools: "*"}
              - {to: "*", tools: "*", paths: {write: ["/srv/docs/**"]}, approvers: ["group:leads"]}
            """);

    @Test
    void aRefusalNamesTheRuleTheArgumentTheEvidenceAndWhatToDo() {
        assertThat(judge(DOCS, "read", yaml("{path: [/srv/docs/a, /etc/passwd]}"))
                        .denials())
                .containsExactly(new Reason(
                        "path_denied",
                        "path/1",
                        "This agent may not read \"/etc/passwd\" (granted: /srv/docs/**). Use a granted path, or ask an"
                                + " administrator for this one.",
                        "policy.grants[1].paths.read",
                        null));
    }

    @Test
    void anAskGivesTheGrantAndItsApprovers() {
        Verdict verdict = judge(DOCS, "write", yaml("{path: /srv/docs/a}"));

        assertThat(verdict.grant()).isEqualTo(1);
        assertThat(verdict.approvers()).containsExactly("group:leads");
        assertThat(verdict.enforced()).isTrue();
    }

    @Test
    void observingEnforcesOnlyItsDenials() {
        PolicyRules observing = rules("{mode: observe, deny: {paths: /a}}");

        assertThat(judge(observing, "read", yaml("{path: /a}")).enforced()).isTrue();
        assertThat(judge(observing, "read", yaml("{path: /b}")).enforced()).isFalse();
    }

    @Test
    void evidenceIsBoundedAndVisible() {
        JsonNode arguments = Json.object().put("path", "/a\u202e" + "/long".repeat(500));

        assertThat(judge(DOCS, "read", arguments).denials().get(0).message())
                .contains("/a\\u202e/long")
                .hasSizeLessThan(400);
    }

    @Test
    void neitherPayloadsNorUrlSecretsReachThePolicy() {
        assertThat(input(DOCS, "write", yaml("{path: /a, content: hunter2}"), PathContext.REMOTE)
                        .toJson()
                        .toString())
                .contains("/a")
                .doesNotContain("hunter2");
        assertThat(input(DOCS, "fetch", yaml("{url: 'https://u:hunter2@a.test/hunter2?k=hunter2'}"), PathContext.REMOTE)
                        .toJson()
                        .toString())
                .contains("a.test")
                .doesNotContain("hunter2");
    }

    @Test
    void anAskAboutACommandTellsItFromEveryOtherAndHidesItsSecrets() {
        String start = "echo " + "a".repeat(300);
        List<Reason> asks = Stream.of(
                        "ls -l",
                        start + "1",
                        start + "2",
                        "curl https://u:hunter2@a.test/?k=hunter2",
                        "curl https://u:hunter3@a.test/?k=hunter3")
                .map(command -> judge(DOCS, "run", Json.object().put("command", command))
                        .asks()
                        .get(0))
                .toList();

        assertThat(asks).extracting(Reason::value).startsWith("ls -l").doesNotHaveDuplicates();
        assertThat(asks.toString()).contains("a.test").doesNotContain("hunter");
    }

    @Test
    @Timeout(5)
    void aCallWithThousandsOfFaultsSoonGetsAFewReasons() {
        JsonNode paths =
                Json.array(IntStream.range(0, 9000).mapToObj(i -> "/etc/" + i).toList());

        assertThat(judge(DOCS, "write", Json.object().set("path", paths)).denials())
                .hasSize(10);
    }

    @Test
    void foldersBehindLinksWorkUnderBothSpellings(@TempDir Path temporary) throws IOException {
        Path base = Files.createDirectory(temporary.toRealPath().resolve("a*"));
        Files.createDirectories(base.resolve("real/vault"));
        Files.createDirectories(base.resolve("outside"));
        Files.createSymbolicLink(base.resolve("link"), base.resolve("real"));
        Files.createSymbolicLink(base.resolve("real/out"), base.resolve("outside"));
        PolicyRules rules = rules(yaml("""
                plans: optional
                grants: [{to: "*", tools: "*", paths: {read: ["link/**"]}}]
                deny: {paths: ["link/vault/**"]}
                """), base);

        assertThat(reads(rules, base.resolve("link/a"), LOCAL)).isTrue();
        assertThat(reads(rules, base.resolve("real/a"), LOCAL)).isTrue();
        assertThat(reads(rules, base.resolve("link/vault/a"), LOCAL)).isFalse();
        assertThat(reads(rules, base.resolve("real/vault/a"), LOCAL)).isFalse();
        assertThat(reads(rules, base.resolve("link/out/a"), LOCAL)).isFalse();
        assertThat(reads(rules, base.resolveSibling("ab").resolve("link/a"), LOCAL))
                .as("a star in the configuration's folder is literal")
                .isFalse();
        assertThat(reads(rules, base.resolve("link/a"), PathContext.REMOTE)).isTrue();
        assertThat(reads(rules, base.resolve("real/a"), PathContext.REMOTE))
                .as("a link here grants nothing elsewhere")
                .isFalse();
    }

    @Test
    void lineBreaksInNamesDoNotDefeatADeny(@TempDir Path temporary) throws IOException {
        Path base = temporary.toRealPath();
        Path keys = Files.createDirectories(base.resolve("a\nb/keys"));
        Files.createSymbolicLink(base.resolve("private"), Files.createFile(keys.resolve("c\nd.pem")));
        Files.createSymbolicLink(base.resolve("public"), Files.createFile(keys.resolve("c\nd.pub")));
        PolicyRules rules = rules(yaml("""
                plans: optional
                grants: [{to: "*", tools: "*", paths: {read: ["./**"]}}]
                deny: {paths: ["./**/keys/*.pem"]}
                """), base);

        assertThat(reads(rules, base.resolve("private"), LOCAL)).isFalse();
        assertThat(reads(rules, base.resolve("public"), LOCAL)).isTrue();
    }

    @Test
    void aLocalFolderWithDeniedFilesIsRefusedOnce(@TempDir Path temporary) throws IOException {
        Path base = temporary.toRealPath();
        for (String file : List.of("app/a.pem", "app/b.pem", "docs/a.md")) {
            Files.createDirectories(base.resolve(file).getParent());
            Files.createFile(base.resolve(file));
        }
        PolicyRules rules = rules(yaml("""
                plans: optional
                grants: [{to: "*", tools: "*", paths: {write: ["./**"]}}]
                deny: {paths: ["**/*.pem"]}
                """), base);
        PathContext context = new PathContext(base.toString(), true, null);

        assertThat(ENGINE.evaluate(input(rules, "erase", yaml("{path: app}"), context))
                        .join()
                        .denials())
                .extracting(Reason::rule)
                .containsExactly("policy.deny.paths[0]");
        assertThat(ENGINE.evaluate(input(rules, "erase", yaml("{path: docs}"), context))
                        .join()
                        .denials())
                .isEmpty();
    }

    @Test
    void aFailedEvaluationFailsTheFuture() {
        PolicyEngine starved = new EmbeddedEngine(
                CompiledPolicy.load(Json.parse(StockPolicy.plan()), CompiledPolicy.Options.DEFAULT.withMaxSteps(1)));

        assertThat(starved.evaluate(input(DOCS, "read", yaml("{path: /srv/docs/a}"), PathContext.REMOTE)))
                .failsWithin(Duration.ZERO)
                .withThrowableThat()
                .withCauseInstanceOf(PolicyException.class);
    }

    private static boolean reads(PolicyRules rules, Path path, PathContext context) {
        return ENGINE.evaluate(input(rules, "read", Json.object().put("path", path.toString()), context))
                .join()
                .isAllowed();
    }

    private static Verdict judge(PolicyRules rules, String toolName, JsonNode arguments) {
        return ENGINE.evaluate(input(rules, toolName, arguments, PathContext.REMOTE))
                .join();
    }

    private static PolicyInput input(PolicyRules rules, String toolName, JsonNode arguments, PathContext context) {
        Tool tool = Tools.named(toolName);
        return PolicyInput.of(rules.access(BUILDER, tool), Call.of(tool, arguments, context), null);
    }
}
