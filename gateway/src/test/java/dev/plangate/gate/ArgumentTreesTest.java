package dev.plangate.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.io.BufferBudget;
import dev.plangate.io.OverloadedException;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ArgumentTreesTest {
    private static final int LARGEST_REQUEST = 100_000;

    private final ArgumentTrees trees = new ArgumentTrees(0, LARGEST_REQUEST);
    private final List<BufferBudget.Lease> held = new ArrayList<>();

    @Test
    void theLargestTextFitsAndAsManyBytesOfEmptyObjectsDoNot() {
        String dense = "[" + "{},".repeat(LARGEST_REQUEST / 3 - 10) + "{}]";

        assertThatThrownBy(() -> parse("a", dense))
                .isInstanceOfSatisfying(
                        Refusal.class,
                        refusal ->
                                assertThat(refusal.reasons().get(0).message()).contains("the limit is 450000"));
        assertThat(parse("a", "\"" + dense + "\"").stringValue()).isEqualTo(dense);
    }

    @Test
    void anAgentsTreesTakeItsShareUntilTheyAreLetGo() {
        String rows = "[" + "{},".repeat(1_000) + "{}]";
        parse("greedy", rows);

        assertThatThrownBy(() -> parse("greedy", rows)).isInstanceOf(OverloadedException.class);
        assertThat(parse("greedy", "[{}]")).hasSize(1);
        assertThat(parse("modest", rows)).hasSize(1_001);
        held.forEach(BufferBudget.Lease::close);
        assertThat(parse("greedy", rows)).hasSize(1_001);
    }

    private JsonNode parse(String agent, String value) {
        RawJson arguments = RawJson.wrap(("{\"value\":" + value + "}").getBytes(UTF_8));
        return trees.parse(agent, RawObject.EMPTY.with("arguments", arguments), held::add)
                .get("value");
    }
}
