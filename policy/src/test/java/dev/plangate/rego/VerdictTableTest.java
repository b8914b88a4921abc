package dev.plangate.rego;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.plangate.contract.Tool;
import dev.plangate.decision.Agent;
import dev.plangate.decision.Reason;
import dev.plangate.document.Json;
import dev.plangate.facts.Call;
import dev.plangate.facts.PathContext;
import dev.plangate.grant.Policies;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Takes the rules and calls in {@code verdicts.yaml} through facts and Rego to their verdicts. */
class VerdictTableTest {
    private static final PolicyEngine ENGINE = new EmbeddedEngine();
    private static final PathContext PATHS = new PathContext("/srv", false, null);

    @TestFactory
    Stream<DynamicTest> eachCallGetsItsVerdict() throws IOException {
        try (InputStream in = getClass().getResourceAsStream("verdicts.yaml")) {
            return Policies.yaml(new String(in.readAllBytes(), StandardCharsets.UTF_8))
                    .propertyStream()
                    .flatMap(table -> table.getValue()
                            .get("calls")
                            .valueStream()
                            .map(row -> dynamicTest(table.getKey() + " " + row, () -> check(table.getValue(), row))));
        }
    }

    private static void check(JsonNode table, JsonNode row) {
        Tool tool = Tools.named(row.get(0).stringValue());
        PlanState plan =
                row.has(3) ? new PlanState("p", "s", row.get(3).stringValue().equals("fixed")) : null;

        Verdict verdict = ENGINE.evaluate(PolicyInput.of(
                        Policies.rules(policy(table), Policies.BASE).access(agent(table.path("agent")), tool),
                        Call.of(tool, row.get(1), PATHS),
                        plan,
                        Tools.DIGEST))
                .join();

        assertThat(summary(verdict))
                .as("%s gave %s", row, verdict)
                .isEqualTo(row.get(2).stringValue());
        assertThat(Stream.of(verdict.denials(), verdict.asks(), verdict.waived())
                        .flatMap(List::stream))
                .allSatisfy(reason -> assertThat(reason.rule()).isNotNull());
    }

    private static JsonNode policy(JsonNode table) {
        if (table.has("policy")) {
            return table.get("policy");
        }
        ObjectNode grant = (ObjectNode) Policies.yaml("{to: '*', tools: '*', plans: optional, ask: []}");
        return Json.object().set("deny", table.get("deny")).set("grants", grant.setAll((ObjectNode)
                table.get("grant")));
    }

    private static Agent agent(JsonNode agent) {
        return agent.isMissingNode()
                ? Policies.BUILDER
                : new Agent(
                        agent.get("name").stringValue(),
                        List.of(),
                        agent.path("owner").stringValue(null));
    }

    private static String summary(Verdict verdict) {
        if (verdict.isDenied()) {
            return "deny " + words(verdict.denials(), Reason::code);
        }
        if (verdict.needsPerson()) {
            return (verdict.sessionOffered() ? "ask " : "ask once ")
                    + words(
                            verdict.asks(),
                            ask -> ask.rule().substring(ask.rule().lastIndexOf('.') + 1));
        }
        return verdict.waived().isEmpty() ? "allow" : "waive " + words(verdict.waived(), Reason::code);
    }

    private static String words(List<Reason> reasons, Function<Reason, String> word) {
        return reasons.stream().map(word).distinct().collect(Collectors.joining(" "));
    }
}
