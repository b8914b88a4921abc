package dev.plangate.bundle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plangate.config.Configuration;
import dev.plangate.contract.DeclaredContracts;
import dev.plangate.contract.Tool;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.decision.Agent;
import dev.plangate.decision.Reason;
import dev.plangate.document.Document;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.document.Sha256;
import dev.plangate.facts.Call;
import dev.plangate.facts.PathContext;
import dev.plangate.grant.PolicyRules;
import dev.plangate.io.Futures;
import dev.plangate.manual.Manual;
import dev.plangate.rego.Occasion;
import dev.plangate.rego.PlanState;
import dev.plangate.rego.Policy;
import dev.plangate.rego.PolicyException;
import dev.plangate.rego.PolicyInput;
import dev.plangate.rego.StockPolicy;
import dev.plangate.rego.Verdict;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The same own rules in a bundle and on a real OPA server. They say whatever a call's arguments tell them to. */
class OwnRulesTest {
    private static final Agent AGENT = new Agent("builder", List.of("dev"), "lead");
    private static final Instant TIME = Instant.parse("2026-03-02T10:00:00.5Z");
    private static final String RULES = """
            deny := input.arguments.deny if not input.arguments.do
            deny := {json.marshal(input)} if input.arguments.do == "echo"
            deny := {upper(input.arguments.secret)} if input.arguments.do == "fail"
            deny := {$"{count([1 | some a in numbers.range(1, n); some b in numbers.range(1, n); a == b])}"} if {
                n := input.arguments.do.count
            }
            ask := object.get(input.arguments, "ask", set()) if not input.arguments.undefined

            # Nothing that own rules define can allow, and what nothing uses is not evaluated.
            allow := true
            unused := upper(input.version)
            """;
    private static final JsonNode CONTRACTS = yaml("""
            look: {consequence: read}
            save: {consequence: act}
            pay: {consequence: spend}
            gated: {consequence: read, requires_human_gate: true}
            hidden: {consequence: read}
            all: {consequence: act, arguments: {p: read_path, u: url, t: recipient, c: command, r: resource, a: amount}}
            """);
    private static final String EVERY_ROLE =
            "{do: echo, p: /a/../b, u: 'https://a.example.com', t: a@example.com, c: ls, r: x, a: 0.10}";
    private static final String GRANTS = """
            plans: optional
            deny: {tools: [s/hidden]}
            grants: [{to: '*', tools: s/*, prompts: s/*, paths: {read: /**}, egress: '*', recipients: '*', approvers: 'group:leads'}]
            """;

    private static Process opa;
    private static OfflinePolicy inProcess;
    private static OfflinePolicy onServer;
    private static PolicyRules enforced;
    private static PolicyRules observed;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        Workshop shop = new Workshop(folder).rules("own.rego", RULES);
        for (Map.Entry<String, String> source : StockPolicy.sources().entrySet()) {
            shop.write("stock/" + source.getKey(), source.getValue());
        }
        String address;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            address = "127.0.0.1:" + free.getLocalPort();
        }
        opa = new ProcessBuilder("opa", "run", "--server", "--skip-version-check", "--addr", address, "stock", "rules")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("server.log").toFile())
                .start();
        Files.write(folder.resolve("own.tar.gz"), shop.build().archive());
        Configuration bundled = shop.configuration(GRANTS + "bundle: own.tar.gz");
        enforced = bundled.policy().rules();
        observed = shop.configuration(GRANTS + "mode: observe").policy().rules();
        inProcess = new OfflinePolicy(bundled, warning -> {});
        onServer = new OfflinePolicy(
                shop.configuration("opa: {url: 'http://" + address + "', timeout: 1m, own_rules: true}"),
                warning -> {});
        await().atMost(Duration.ofMinutes(1))
                .until(() -> outcome(onServer.policy(), input(enforced, "look", "{}", null), "{}")
                        .equals("allow"));
    }

    @AfterAll
    static void stop() {
        opa.destroyForcibly().onExit().join();
        inProcess.close();
        onServer.close();
    }

    private static JsonNode yaml(String text) {
        return Document.parse(Path.of("test.yaml"), text).root();
    }

    private static PolicyInput input(PolicyRules rules, String name, String arguments, PlanState plan) {
        if (name.equals("prompt")) {
            return PolicyInput.ofPrompt(rules.access(AGENT, "s"), "brief");
        }
        Tool tool = Tool.of(
                "s",
                ToolDefinition.of(yaml("{name: " + name + ", inputSchema: {type: object}}")),
                DeclaredContracts.read(Field.root(CONTRACTS)).contractFor("s", name));
        Call call = Call.of(tool, yaml(arguments), PathContext.REMOTE);
        return PolicyInput.of(rules.access(AGENT, tool), call, plan, value -> Sha256.hex(value.toString()));
    }

    private static Verdict verdict(Policy policy, PolicyInput input, String arguments) {
        return policy.evaluate(input, () -> new Occasion("nightly", TIME, yaml(arguments)))
                .join();
    }

    private static String outcome(Policy policy, PolicyInput input, String arguments) {
        try {
            Verdict verdict = verdict(policy, input, arguments);
            if (verdict.isDenied()) {
                return "deny " + verdict.denials().get(0).code() + rules(verdict.denials());
            }
            if (verdict.needsPerson()) {
                assertThat(verdict.approvers()).containsExactly("group:leads");
                return (verdict.sessionOffered() ? "session" : "once") + rules(verdict.asks());
            }
            return "allow" + rules(verdict.waived());
        } catch (CompletionException e) {
            assertThat(e).hasCauseInstanceOf(PolicyException.class);
            return "error: " + Futures.cause(e).getMessage();
        }
    }

    private static String rules(List<Reason> reasons) {
        return reasons.stream()
                .map(reason -> " " + (reason.rule().startsWith("custom.") ? reason.rule() : "stock")
                        + (reason.value() == null ? "" : "=" + reason.value()))
                .collect(Collectors.joining());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            enforce | look   | {deny: []}                                            | allow
            enforce | save   | {}                                                    | session stock
            enforce | hidden | {do: fail, secret: 1, ask: [a]}                       | deny not_granted stock
            enforce | look   | {deny: [a]}                                           | deny custom_denied custom.deny
            enforce | save   | {deny: [{message: a, rule: r, code: mine}], ask: [b]} | deny mine custom.r
            enforce | look   | {ask: [a, b]}                                         | once custom.ask#ca978112 custom.ask#3e23e816
            enforce | save   | {ask: [{message: a, rule: r}]}                        | once stock custom.r
            enforce | save   | {ask: [{message: a, rule: r, session: true, value: v}]} | session stock custom.r=v
            enforce | look   | {ask: [{message: a, rule: r, session: true}, a]}      | once custom.r custom.ask#ca978112
            enforce | pay    | {ask: [{message: a, rule: r, session: true}]}         | once stock custom.r
            planned | save   | {ask: [{message: a, rule: r, session: true}]}         | session custom.r
            planned | pay    | {ask: [{message: a, rule: r, session: true}]}         | once custom.r
            planned | gated  | {ask: [{message: a, rule: r, session: true}]}         | once custom.r
            observe | look   | {deny: [a]}                                           | deny custom_denied custom.deny
            observe | save   | {ask: [{message: a, rule: r}]}                        | allow stock custom.r
            enforce | prompt | {}                                                    | allow
            enforce | prompt | {deny: [a]}                                           | deny custom_denied custom.deny
            enforce | prompt | {ask: [{message: a, rule: r}]}                        | deny custom_denied custom.r
            observe | prompt | {ask: [{message: a, rule: r}]}                        | allow custom.r
            """)
    void ownRulesOnlyTighten(String mode, String tool, String arguments, String expected) {
        PlanState plan = mode.equals("planned") ? new PlanState("p", "s", true) : null;
        PolicyInput input = input(mode.equals("observe") ? observed : enforced, tool, arguments, plan);

        assertThat(outcome(inProcess.policy(), input, arguments)).isEqualTo(expected);
        assertThat(verdict(onServer.policy(), input, arguments))
                .isEqualTo(verdict(inProcess.policy(), input, arguments));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {deny: true}                                    | deny is not a set
            {deny: false}                                   | deny is not a set
            {deny: [1]}                                     | neither a message nor an object
            {deny: [' ']}                                   | without a message
            {deny: [{msg: a}]}                              | keys other than
            {deny: [{message: a, code: approval_required}]} | the gateway's own
            {deny: [{message: a, rule: policy.grants}]}     | lower-case letters
            {ask: [{message: a, session: true}]}            | without naming its rule
            {ask: [{message: a, rule: r, session: 'no'}]}   | not true or false
            {ask: [{message: a, value: 1}]}                 | value is not text
            {undefined: true}                               | are your own rules loaded?
            {do: fail, secret: 1}                           | error
            """)
    void aMalformedOrFailingRuleIsAnErrorEvenWhenObserving(String arguments, String cause) {
        for (OfflinePolicy engine : List.of(inProcess, onServer)) {
            assertThat(outcome(engine.policy(), input(observed, "look", arguments, null), arguments))
                    .startsWith("error: ")
                    .contains(cause);
        }
    }

    @Test
    void aFailureNamesItsPlaceAndCostlyRulesGetTheWholeBudgetAndNoMore() {
        PolicyInput input = input(enforced, "look", "{}", null);

        assertThat(outcome(inProcess.policy(), input, "{do: fail, secret: 1}"))
                .matches("error: the bundle's rule at own.rego:5:\\d+ failed with eval_type_error");
        assertThat(verdict(inProcess.policy(), input, "{do: {count: 500}}").denials())
                .extracting(Reason::message)
                .containsExactly("500");
        assertThat(outcome(inProcess.policy(), input, "{do: {count: 50000}}")).endsWith("eval_cancel_error");
    }

    @Test
    void theManualDescribesTheRealInput() {
        JsonNode call = echo(input(enforced, "all", EVERY_ROLE, new PlanState("p", "s", false)), EVERY_ROLE);
        JsonNode item = echo(input(enforced, "prompt", "", null), "{do: echo}");
        List<String> real = new ArrayList<>(List.of(row("item", item.get("item"))));
        call.properties().forEach(member -> {
            switch (member.getKey()) {
                case "facts" ->
                    member.getValue().forEachEntry((name, list) -> real.add(row("facts." + name, list.get(0))));
                case "arguments" -> real.add("arguments []");
                default -> real.add(row(member.getKey(), member.getValue()));
            }
        });

        String table = Manual.section("docs/rego-input.md", "Own rules");
        assertThat(rows(table)).containsExactlyInAnyOrderElementsOf(real);
        assertThat(table).contains("This is version " + call.get("version") + ".");
        assertThat(call.toString()).as("a member that the stock input has lost").doesNotContain("null");
        assertThat(call.at("/run").asString()).isEqualTo("nightly");
        assertThat(call.at("/time").asString()).isEqualTo("2026-03-02T10:00:00.500Z");
        assertThat(call.at("/time_ns").asLong()).isEqualTo(1_772_445_600_500_000_000L);
        assertThat(call.at("/arguments/p").asString()).isEqualTo("/a/../b");
        assertThat(call.at("/facts/paths/0/path").asString()).isEqualTo("/b");
    }

    @Test
    void theManualDescribesWhatTheStockInputAdds() {
        PolicyInput input = input(enforced, "all", EVERY_ROLE, new PlanState("p", "s", false));
        JsonNode own = echo(input, EVERY_ROLE);
        List<String> added = new ArrayList<>();
        input.toJson().forEachEntry((name, value) -> {
            if (name.equals("facts")) {
                value.forEachEntry((kind, list) -> noteAddition(
                        added,
                        "facts." + kind,
                        list.path(0),
                        own.path(name).path(kind).path(0)));
            } else {
                noteAddition(added, name, value, own.path(name));
            }
        });

        assertThat(rows(Manual.section("docs/rego-input.md", "Stock rules")))
                .containsExactlyInAnyOrderElementsOf(added);
    }

    private static void noteAddition(List<String> rows, String name, JsonNode stock, JsonNode own) {
        List<String> further = stock.propertyNames().stream()
                .filter(member -> !own.has(member))
                .sorted()
                .toList();
        if (own.isMissingNode() || !further.isEmpty()) {
            rows.add(name + " " + further);
        }
    }

    /** Each row's first two columns, in the form of {@link #row}. */
    private static List<String> rows(String table) {
        return Pattern.compile("(?m)^\\| `([\\w.]+)` \\|([^|]*)\\|")
                .matcher(table)
                .results()
                .map(row -> row.group(1) + " "
                        + Pattern.compile("\\w+")
                                .matcher(row.group(2))
                                .results()
                                .map(name -> name.group())
                                .sorted()
                                .toList())
                .toList();
    }

    private static JsonNode echo(PolicyInput input, String arguments) {
        Verdict verdict = verdict(inProcess.policy(), input, arguments);
        assertThat(verdict(onServer.policy(), input, arguments)).isEqualTo(verdict);
        return Json.parse(verdict.denials().get(0).message());
    }

    private static String row(String name, JsonNode value) {
        return name + " " + value.propertyNames().stream().sorted().toList();
    }
}
