package dev.plangate.rego.value;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Equality, order and membership, on which every rule that compares two values rests. */
class ValueOrderTest {
    private static final String ASCENDING = """
            [null, false, true, -1e30, -1, -0.5, 0, 0.5, 1, 255, 256, 9223372036854775807, 9223372036854775808, 1e30,
             "", "a", "ab", "b", "\\uffff", "😀", [], [1], [1, 1], [1, 2], [2],
             {}, {"a": 1}, {"a": 1, "b": 0}, {"a": 2}, {"b": 0}]""";

    @Test
    void eachValueEqualsOnlyItsCopyAndSortsAsInRego() {
        List<Value> values = ascending();
        List<Value> copies = ascending();

        for (int i = 0; i < values.size(); i++) {
            for (int j = 0; j < copies.size(); j++) {
                Value left = values.get(i);
                Value right = copies.get(j);
                assertThat(left.equals(right)).as("%s == %s", left, right).isEqualTo(i == j);
                assertThat(Integer.signum(left.compareTo(right)))
                        .as("%s against %s", left, right)
                        .isEqualTo(Integer.compare(i, j));
            }
        }
    }

    @Test
    void aCollectionOfAnySizeHoldsItsMembersAndNoOthers() {
        List<Value> copies = ascending();
        ArrayValue array = ArrayValue.EMPTY;
        SetValue set = SetValue.EMPTY;
        ObjectValue object = ObjectValue.EMPTY;

        for (Value value : ascending()) {
            array = Drafts.append(array, value);
            set = Drafts.add(set, value);
            object = Drafts.put(object, value, value);
            List<Value> held = copies.subList(0, array.size());
            for (CollectionValue collection : List.of(array, set, object)) {
                assertThat(collection.values()).isEqualTo(held);
                assertThat(copies.stream().filter(collection::contains)).containsExactlyElementsOf(held);
                if (held.size() % 3 == 0) {
                    Drafts.seal(collection);
                }
            }
        }
    }

    @Test
    void anArrayIsIndexedOnlyByWholeNumbersWithinIt() {
        ArrayValue array = ArrayValue.ofStrings(List.of("a", "b"));

        assertThat(IntStream.rangeClosed(-1, 2).mapToObj(index -> array.get(NumberValue.of(index))))
                .containsExactly(null, StringValue.of("a"), StringValue.of("b"), null);
        for (String index : List.of("0.5", "1.0", "1e0", "4294967296", "18446744073709551616")) {
            assertThat(array.get(NumberValue.parse(index))).as(index).isNull();
        }
        assertThat(array.get("0")).isNull();
    }

    private static List<Value> ascending() {
        List<Value> values = new ArrayList<>(((ArrayValue) Values.fromJson(Json.parse(ASCENDING))).values());
        NumberValue one = NumberValue.of(1);
        NumberValue two = NumberValue.of(2);
        values.addAll(List.of(SetValue.of(), SetValue.of(one), SetValue.of(two, one), SetValue.of(two)));
        return values;
    }
}
