package dev.plangate.rego;

import static dev.plangate.grant.Policies.BUILDER;
import static dev.plangate.grant.Policies.rules;
import static dev.plangate.grant.Policies.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.contract.Tool;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.decision.Reason;
import dev.plangate.document.Json;
import dev.plangate.document.Sha256;
import dev.plangate.facts.Call;
import dev.plangate.facts.PathContext;
import dev.plangate.grant.Policies;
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
import tools.jackson.databind.node.ObjectNode;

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
    void aMaskedCommandCannotBeGuessedWithoutTheKey() {
        Tool tool = Tools.named("run");
        String command = "mysql --password hunter2";
        Call call = Call.of(tool, Json.object().put("command", command), PathContext.REMOTE);
        List<Reason> asks = Stream.of("one key", "one key", "another key")
                .map(key -> PolicyInput.of(DOCS.access(BUILDER, tool), call, null, Tools.digestWith(key)))
                .map(input -> ENGINE.evaluate(input).join().asks().get(0))
                .toList();

        assertThat(asks.get(0)).isEqualTo(asks.get(1));
        assertThat(asks.get(0).isAmong(asks.subList(2, 3))).isFalse();
        assertThat(asks.toString())
                .doesNotContain("hunter2", Sha256.hex(command).substring(0, 16));
    }

    @Test
    void aNullIsAlsoJudgedAtItsDefault() {
        PolicyRules rules = rules("""
                plans: optional
                grants: [{to: "*", tools: "*", paths: {read: ["/srv/**"]}}]
                deny: {paths: ["**/.env"]}
                """);

        assertThat(rulesBrokenByNull(rules, "/etc")).containsExactly("policy.grants[0].paths.read");
        assertThat(rulesBrokenByNull(rules, "/srv/.env")).containsExactly("policy.deny.paths[0]");
        assertThat(rulesBrokenByNull(rules, "/srv/docs")).isEmpty();
        assertThat(rulesBrokenByNull(rules, null)).isEmpty();
    }

    private static List<String> rulesBrokenByNull(PolicyRules rules, String fallback) {
        ObjectNode definition = Json.object().put("name", "read");
        ObjectNode properties =
                definition.putObject("inputSchema").put("type", "object").putObject("properties");
        properties.putObject("path").put("default", fallback);
        properties.putObject("url").put("default", "");
        Tool tool = Tool.of(
                "files",
                ToolDefinition.of(definition),
                Policies.tool("read", "{consequence: read, arguments: {path: read_path, url: url}}")
                        .contract());
        Call call = Call.of(tool, yaml("{path: null, url: null}"), PathContext.REMOTE);
        return ENGINE
                .evaluate(PolicyInput.of(rules.access(BUILDER, tool), call, null, Tools.DIGEST))
                .join()
                .denials()
                .stream()
                .map(Reason::rule)
                .toList();
    }

    @Test
    void aDeniedLinkOnTheWayIsNamed(@TempDir Path temporary) throws IOException {
        Path base = temporary.toRealPath();
        Files.createSymbolicLink(base.resolve("Vault"), Files.createDirectory(base.resolve("real")));
        Files.createSymbolicLink(base.resolve("door"), base.resolve("Vault"));
        PolicyRules rules = rules(yaml("""
                plans: optional
                grants: [{to: "*", tools: "*", paths: {read: ["./**"]}}]
                deny: {paths: ["**/vault/**"]}
                """), base);

        assertThat(ENGINE.evaluate(input(rules, "read", Json.object().put("path", base + "/door/a"), LOCAL))
                        .join()
                        .denials())
                .singleElement()
                .extracting(Reason::message)
                .asString()
                .contains("/door/a\", by way of \"" + base + "/Vault/a\"");
        assertThat(reads(rules, base.resolve("real/a"), LOCAL)).isTrue();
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
                .singleElement()
                .satisfies(
                        denial -> assertThat(denial.message()).contains("by way of \"" + base + "/app/", ".pem\". No"))
                .extracting(Reason::rule)
                .isEqualTo("policy.deny.paths[0]");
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
        return PolicyInput.of(rules.access(BUILDER, tool), Call.of(tool, arguments, context), null, Tools.DIGEST);
    }
}
