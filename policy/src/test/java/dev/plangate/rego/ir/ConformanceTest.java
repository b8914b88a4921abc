package dev.plangate.rego.ir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.plangate.document.Json;
import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.ErrorCode;
import dev.plangate.rego.value.ObjectValue;
import dev.plangate.rego.value.SetValue;
import dev.plangate.rego.value.Value;
import dev.plangate.rego.value.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Runs OPA's own language cases, as compiled plans. */
class ConformanceTest {
    private static final Path CASES = Path.of(System.getProperty("plangate.root"), "../shared/data/opa-cases.jsonl");

    /** The smaller size splits nearly every routine, which real policies do too seldom to test that well. */
    @ParameterizedTest
    @ValueSource(ints = {Outliner.METHOD_SIZE, 10})
    void everyCaseGivesOpasResultOrIsRefusedAtLoad(int methodSize) throws IOException {
        assumeTrue(Files.exists(CASES), "the public test data is not here");
        List<String> wrong = new ArrayList<>();
        List<String> refused = new ArrayList<>();
        int run = 0;
        for (String line : Files.readAllLines(CASES)) {
            for (JsonNode example : Json.parse(line).path("cases")) {
                String note = example.path("note").stringValue();
                try {
                    CompiledPolicy policy = CompiledPolicy.load(
                            example.path("plan"), CompiledPolicy.Options.DEFAULT, new Outliner(methodSize));
                    Object actual = actual(policy, example);
                    run++;
                    if (!actual.equals(expected(example))) {
                        wrong.add(note + ": expected " + expected(example) + " but got " + actual);
                    }
                } catch (InvalidPolicyException e) {
                    assertThat(e).as(note).hasMessageStartingWith("the policy needs ");
                    refused.add(note);
                }
            }
        }
        assertThat(wrong).isEmpty();
        assertThat(run).as("cases run; refused were %s", refused).isGreaterThanOrEqualTo(1_605);
    }

    private static Object expected(JsonNode example) {
        if (example.has("want_error_code")) {
            return example.path("want_error_code").stringValue();
        }
        if (example.has("want_error")) {
            return Arrays.stream(ErrorCode.values())
                    .map(ErrorCode::opaName)
                    .filter(example.path("want_error").stringValue()::contains)
                    .collect(Collectors.joining());
        }
        return solutions(example.path("want_plan_result"), example);
    }

    private static Object actual(CompiledPolicy policy, JsonNode example) {
        Value data = example.hasNonNull("data") ? Values.fromJson(example.path("data")) : ObjectValue.EMPTY;
        String entrypoint = example.path("entrypoints").path(0).stringValue();
        try {
            boolean strict = example.path("strict_error").asBoolean(false);
            return solutions(Values.toJson(policy.resultSet(entrypoint, input(example), data, strict)), example);
        } catch (EvaluationException e) {
            return e.code().opaName();
        }
    }

    private static Value input(JsonNode example) {
        if (example.has("input_term")) {
            return Terms.parse(example.path("input_term").stringValue());
        }
        return example.has("input") ? Values.fromJson(example.path("input")) : null;
    }

    /** As OPA's own runner compares them: in any order, and with each bound array sorted if the case says so. */
    private static Value solutions(JsonNode resultSet, JsonNode example) {
        boolean sort = example.path("sort_bindings").asBoolean(false);
        List<Value> solutions = new ArrayList<>();
        for (JsonNode bindings : resultSet) {
            ObjectValue.Builder solution = ObjectValue.builder();
            bindings.forEachEntry((name, json) -> solution.put(
                    name,
                    sort && json.isArray()
                            ? ArrayValue.of(json.valueStream()
                                    .map(Values::fromJson)
                                    .sorted()
                                    .toList())
                            : Values.fromJson(json)));
            solutions.add(solution.build());
        }
        return SetValue.of(solutions);
    }
}
