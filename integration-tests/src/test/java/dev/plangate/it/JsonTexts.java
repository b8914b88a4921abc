package dev.plangate.it;

import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Random JSON as text, in spellings that a parser and a writer in between would not keep. */
final class JsonTexts {
    private static final List<String> WORDS = List.of(
            "null",
            "true",
            "false",
            "0",
            "-0",
            "1.0",
            "1E+2",
            "1e-400",
            "9007199254740993",
            "0.10000000000000000001",
            "-123456789012345678901234567890");
    private static final List<String> PIECES = List.of(
            "a",
            " ",
            "é",
            "日本",
            "😀",
            "\u2028",
            "\u0085",
            "\\n",
            "\\r",
            "\\\"",
            "\\\\",
            "\\/",
            "\\u0000",
            "\\u00E9",
            "\\ud83d\\ude00",
            "data: ",
            "{",
            "]",
            ":",
            ",",
            "id",
            "_meta");

    private final Random random;

    JsonTexts(Random random) {
        this.random = random;
    }

    String value(int depth) {
        return switch (random.nextInt(depth == 0 ? 3 : 6)) {
            case 0 -> pick(WORDS);
            case 1 -> random.nextLong() + "." + random.nextInt(Integer.MAX_VALUE) + "0e" + random.nextInt(-99, 99);
            case 2 -> string(pick(List.of("", "", "\\ud800")));
            case 3 -> several("[", "]", index -> value(depth - 1));
            default -> several("{", "}", index -> string(index + ".") + space() + ":" + space() + value(depth - 1));
        };
    }

    private String several(String open, String close, IntFunction<String> member) {
        return IntStream.range(0, random.nextInt(5))
                .mapToObj(member)
                .collect(Collectors.joining("," + space(), open + space(), close));
    }

    private String string(String start) {
        return Stream.generate(() -> pick(PIECES))
                .limit(random.nextInt(6))
                .collect(Collectors.joining("", "\"" + start, "\""));
    }

    private String space() {
        return pick(List.of("", "", " ", "\t"));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
