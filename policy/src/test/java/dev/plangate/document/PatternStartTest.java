package dev.plangate.document;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PatternStartTest {
    private static final List<String> TOKENS = List.of(
            "a a a a b b \\. \\| \\( . * ? + {0} {0,2} { | | ( ) (?: (a|b) (?i) (?s) ^ $ [(] [)|] \\Q\\E \\Q(\\E \\b \\x61 \ud83d\ude00"
                    .split(" ", -1));
    private static final List<String> LETTERS = List.of("a", "a", "a", "b", "b", "A", ".", "|", "(", "\ud83d\ude00");

    private final Random random = new Random(Long.getLong("plangate.seed", 1));

    @ParameterizedTest
    @CsvSource(delimiter = ' ', textBlock = """
            abc abc
            (?s)^a\\.bc.* a.b
            abc(d|e) ab
            abc(?i)* ab
            abc|d ''
            abc(?i)|d ''
            abc[(]|d[)] ''
            (?i)abc ''
            """)
    void stopsShortOfAnythingThatIsNotPlainText(String pattern, String start) {
        assertThat(PatternStart.of(pattern)).isEqualTo(start);
    }

    @Test
    void everyMatchStartsWithIt() {
        int proved = 0;
        for (int i = 0; i < 10_000; i++) {
            String written = some(LETTERS.subList(0, 5), 3) + some(TOKENS, 5);
            Pattern pattern;
            try {
                pattern = Pattern.compile(written);
            } catch (PatternSyntaxException e) {
                continue;
            }
            String start = PatternStart.of(written);
            for (int j = 0; j < 30 && !start.isEmpty(); j++) {
                String text = some(LETTERS, 4);
                if (pattern.matches(text)) {
                    assertThat(text).as(written).startsWith(start);
                    proved++;
                }
            }
        }
        assertThat(proved).isGreaterThan(500);
    }

    private String some(List<String> parts, int most) {
        return random.ints(random.nextInt(most + 1), 0, parts.size())
                .mapToObj(parts::get)
                .collect(Collectors.joining());
    }
}
