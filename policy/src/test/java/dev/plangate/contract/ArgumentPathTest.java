package dev.plangate.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArgumentPathTest {
    @ParameterizedTest
    @CsvSource({
        "a, a, true",
        "a, A/0, true",
        "a/*/b, a/0/b, true",
        "a/b, a/0/b, true",
        "a/b, a/x/b, false",
        "a/1, a/0/1, false",
        "a/b, a, false",
        "a, 0/a, false",
        "a~1b, a~1b/c, true"
    })
    void coversWhatItSelectsAndWhatIsInside(String path, String name, boolean covers) {
        assertThat(ArgumentPath.parse(path).covers(name)).isEqualTo(covers);
    }

    @ParameterizedTest
    @CsvSource({"a/*/b, a/x/b, true", "a/*/b, a/b, true", "a/*/b, a/x/c, false", "a/b, a/*/b/c, true"})
    void enclosesHoweverListsAreSpelled(String outer, String inner, boolean encloses) {
        assertThat(ArgumentPath.parse(outer).encloses(ArgumentPath.parse(inner)))
                .isEqualTo(encloses);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a/0   | {a: [x, y]}               | a/0     |
            a/1   | {a: [x, y]}               | a/1     |
            a/b   | {A: [{b: 1}, t], c: 1}    | A/0/b   | A/1
            a~1b  | {a/b: 1, a: {b: 2}}       | a~1b    |
            """)
    void selectsValuesAndTellsOfTextInTheWay(String path, String arguments, String found, String inTheWay) {
        List<Argument> blocked = new ArrayList<>();

        assertThat(ArgumentPath.parse(path).select(Definitions.yaml(arguments), blocked::add))
                .map(Argument::name)
                .containsExactly(found);
        assertThat(blocked).map(Argument::name).isEqualTo(inTheWay == null ? List.of() : List.of(inTheWay));
    }
}
