package dev.plangate.document;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PatternLimitsTest {
    private static final PatternLimits LIMITS = new PatternLimits(1 << 20, 1 << 20, Integer.MAX_VALUE);
    private static final List<String> ATOMS = List.of(
            "a",
            "b",
            ".",
            "[a)]",
            "\\pL",
            "\\p{Greek}",
            "\\x41",
            "\\101",
            "\\Qa(\\E",
            "\\Q\\E",
            "(?i)",
            "😀",
            "^",
            "\\b",
            "|",
            "");
    private static final List<String> OPENINGS = List.of("(", "(?:", "(?s:", "(?P<n>");
    private static final List<String> REPEATS =
            List.of("", "", "", "?", "*", "+", "??", "+?", "{0}", "{9}", "{0,9}", "{2,9}", "{9,}", "{0,}");

    @ParameterizedTest
    @ValueSource(strings = {"()", "a?", "a*", "(a|)", "^", "\\b", "(?:\\pL?){20}", "(?:\\x41*){20}", "(a{0,3}){9}"})
    void theLongestRowThatIsTakenIsMatchedOnHalfOfAThreadsStack(String piece) throws Exception {
        int taken = (int)
                ((PatternLimits.MOST_SILENT_STEPS - SilentSteps.in("")) / (SilentSteps.in(piece) - SilentSteps.in("")));
        FutureTask<Boolean> match = new FutureTask<>(() -> {
            var matcher = LIMITS.compile(piece.repeat(taken)).matcher("a");
            return matcher.find() && matcher.group(matcher.groupCount()) != null;
        });
        new Thread(null, match, "match", 512 << 10).start();

        assertThat(match.get()).isTrue();
        assertThatThrownBy(() -> LIMITS.compile(piece.repeat(taken + 1)))
                .isInstanceOf(RefusedPatternException.class)
                .hasMessageContaining("without reading a character");
    }

    @ParameterizedTest
    @ValueSource(strings = {"^(.|\\n){0,1000}$", "^([a-z0-9]+(-[a-z0-9]+)*\\.){0,253}a$", "^(\\pL ?){1,1000}a?$"})
    void aLongRepeatOfSomethingIsTaken(String pattern) {
        assertThat(LIMITS.compile(pattern).matches("a")).isTrue();
    }

    @Test
    void aPatternThatIsNotValidIsCalledSoHoweverManyStepsItSeemsToHave() {
        assertThatThrownBy(() -> LIMITS.compile("{40}{40}"))
                .isInstanceOfSatisfying(
                        RefusedPatternException.class,
                        refusal -> assertThat(refusal.isInvalid()).isTrue());
    }

    @Test
    void aListOfAThousandWordsIsTaken() {
        String words = IntStream.range(0, 1000).mapToObj(n -> n + "w").collect(Collectors.joining("|"));

        assertThat(LIMITS.compile(words).matches("999w")).isTrue();
    }

    @Test
    void noProgramHasMoreSilentStepsInARowThanWereCounted() throws ReflectiveOperationException {
        Random random = new Random(1);
        int valid = 0;
        for (int round = 0; round < 4000; round++) {
            String pattern = sequence(random, 2);
            Object[] program;
            try {
                program = (Object[]) field(field(field(Pattern.compile(pattern), "re2"), "prog"), "inst");
            } catch (PatternSyntaxException e) {
                continue;
            }
            valid++;
            for (int start = 1; start < program.length && program[start] != null && start < 40; start++) {
                assertThat(depth(program, start, new boolean[program.length]))
                        .as(pattern)
                        .isLessThanOrEqualTo((int) SilentSteps.in(pattern));
            }
        }
        assertThat(valid).isGreaterThan(2000);
    }

    private static String sequence(Random random, int depth) {
        return Stream.generate(() -> (depth > 0 && random.nextBoolean()
                                ? any(OPENINGS, random) + sequence(random, depth - 1) + ")"
                                : any(ATOMS, random))
                        + any(REPEATS, random))
                .limit(1 + random.nextInt(2))
                .collect(Collectors.joining());
    }

    private static String any(List<String> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Walks as RE2/J's {@code Machine.add} does. Its operations 1 and 2 choose; 3, 4 and 7 read nothing either. */
    private static int depth(Object[] program, int at, boolean[] seen) throws ReflectiveOperationException {
        int operation = (int) field(program[at], "op");
        if (at == 0 || seen[at] || !Arrays.asList(1, 2, 3, 4, 7).contains(operation)) {
            return 0;
        }
        seen[at] = true;
        int first = depth(program, (int) field(program[at], "out"), seen);
        return 1 + (operation > 2 ? first : Math.max(first, depth(program, (int) field(program[at], "arg"), seen)));
    }

    private static Object field(Object owner, String name) throws ReflectiveOperationException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }
}
