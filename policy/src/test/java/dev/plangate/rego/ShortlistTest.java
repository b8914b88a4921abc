package dev.plangate.rego;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.contract.Tool;
import dev.plangate.facts.Call;
import dev.plangate.facts.PathContext;
import dev.plangate.grant.Access;
import dev.plangate.grant.Policies;
import dev.plangate.grant.PolicyRules;
import dev.plangate.rego.value.Value;
import dev.plangate.rego.value.Values;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShortlistTest {
    private static final PolicyRules MANY = Policies.rules(IntStream.range(0, 100)
            .mapToObj(n -> """
                    {to: '*', tools: '*', paths: {read: /r/%1$d/**, write: [/w/%1$d/**, /m/%1$d/x/*/out/**]},
                      egress: [h%1$d.test, '*.s%1$d.test', 10.%1$d.0.0/16], recipients: ['*@r%1$d.test']}""".formatted(n))
            .collect(Collectors.joining(", ", "grants: [", "]")));

    @Test
    void narrowingNeverChangesAVerdict() {
        EmbeddedEngine engine = new EmbeddedEngine();
        RandomCases cases = new RandomCases(Long.getLong("plangate.seed", 1));
        int decidedByFewer = 0;
        int citedFromFewer = 0;
        for (int i = 0; i < 100; i++) {
            PolicyRules rules = cases.rules(List.of("paths", "egress", "recipients", "arguments", "commands"));
            for (int j = 0; j < 20; j++) {
                PolicyInput input = j % 5 == 0 ? cases.item(rules).input() : cases.input(rules);
                Verdict ofAll = engine.verdict(input, Integer.MAX_VALUE);

                assertThat(engine.verdict(input, 0))
                        .as(() -> input.toJson().toString())
                        .isEqualTo(ofAll);
                int all = input.grants().size();
                decidedByFewer +=
                        ofAll.grant() != null && Shortlist.thatMayCover(input).cardinality() < all ? 1 : 0;
                citedFromFewer +=
                        ofAll.isDenied() && Shortlist.thatMayBeNearest(input).cardinality() < all ? 1 : 0;
            }
        }
        assertThat(decidedByFewer).isGreaterThan(20);
        assertThat(citedFromFewer).isGreaterThan(100);
    }

    @Test
    void thousandsOfGrantsThatDifferInArgumentsStayWithinTheStepBudget() {
        PolicyRules rules = Policies.rules(IntStream.range(0, 4000)
                .mapToObj(n -> "{to: '*', tools: '*', paths: {read: /r/**}, arguments: {path: {equals: /r/" + n + "}}}")
                .collect(Collectors.joining(", ", "plans: optional\ngrants: [", "]")));
        Tool tool = Tools.named("read");
        Access access = rules.access(Policies.BUILDER, tool);
        Function<String, Verdict> verdict = path -> new EmbeddedEngine()
                .evaluate(PolicyInput.of(
                        access, Call.of(tool, Policies.yaml("path: " + path), PathContext.REMOTE), null, Tools.DIGEST))
                .join();

        assertThat(verdict.apply("/r/3999").grant()).isEqualTo(3999);
        assertThat(verdict.apply("/r/other").toString()).contains("argument_denied");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            read  | {path: /r/7/a}               | 7
            read  | {path: /w/70}                | 70
            write | {path: /w/17/a}              | 17
            write | {path: /r/17/a}              |
            fetch | {url: 'https://h3.test'}     | 3
            fetch | {url: 'https://a.b.s4.test'} | 4
            write | {path: /m/9/x/a/out/b}       | 9
            fetch | {url: 'https://10.6.1.1'}    | 6
            mail  | {to: a@r55.test}             | 55
            """)
    void onlyTheGrantThatCanMatchIsLeft(String name, String arguments, Integer index) {
        Tool tool = Tools.named(name);
        Call call = Call.of(tool, Policies.yaml(arguments), PathContext.REMOTE);
        PolicyInput input = PolicyInput.of(MANY.access(Policies.BUILDER, tool), call, null, Tools.DIGEST);

        Value narrowed = input.value(Shortlist.thatMayCover(input));

        assertThat(Shortlist.thatMayBeNearest(input).stream())
                .isEqualTo(index == null ? List.of(0) : List.of(0, index));
        assertThat(Values.toJson(narrowed).at("/policy/grants"))
                .extracting(grant -> grant.get("index").asInt())
                .isEqualTo(index == null ? List.of() : List.of(index));
    }
}
