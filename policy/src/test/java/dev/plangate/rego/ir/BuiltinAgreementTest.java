package dev.plangate.rego.ir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import dev.plangate.rego.value.ArrayValue;
import dev.plangate.rego.value.ErrorCode;
import dev.plangate.rego.value.ObjectValue;
import dev.plangate.rego.value.Value;
import dev.plangate.rego.value.Values;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

class BuiltinAgreementTest {
    private static final int CALLS_OF_EACH = Integer.getInteger("plangate.calls", 60);

    @Test
    void randomCallsGiveOpasValueOrFailAsOpaDoes(@TempDir Path folder) throws IOException {
        RandomCalls random = new RandomCalls(Long.getLong("plangate.seed", 1));
        Opa opa = Opa.with(folder, """
                package calls
                one := call(input)
                many := [results | some c in input; results := [x | x := call(c)]]
                """ + random.dispatcher());
        ArrayNode calls = random.calls(CALLS_OF_EACH);
        JsonNode expected = opa.eval("data.calls.many", calls, Json.object());
        CompiledPolicy policy = CompiledPolicy.load(opa.plan("calls/one"));

        List<String> differences = new ArrayList<>();
        int defined = 0;
        for (int i = 0; i < calls.size(); i++) {
            Value actual = ArrayValue.of(result(policy, calls.get(i)).stream().toList());
            if (!Values.fromJson(Values.toJson(actual)).equals(Values.fromJson(expected.get(i)))) {
                differences.add(calls.get(i) + ": expected " + expected.get(i) + " but got " + actual);
            }
            defined += expected.get(i).size();
        }
        assertThat(differences).isEmpty();
        assertThat(defined).as("calls with a value").isBetween(calls.size() * 2 / 3, calls.size() - 1);
    }

    private static Optional<Value> result(CompiledPolicy policy, JsonNode call) {
        try {
            return policy.evaluate("calls/one", Values.fromJson(call), ObjectValue.EMPTY);
        } catch (EvaluationException e) {
            assertThat(e.code()).as("%s: %s", call, e.getMessage()).isIn(ErrorCode.TYPE, ErrorCode.BUILTIN);
            return Optional.empty();
        }
    }
}
