package dev.plangate.fuzz;

import dev.plangate.document.PatternLimits;
import dev.plangate.document.RefusedPatternException;

/** The estimate of a pattern's size, against the program that RE2/J then makes of it. */
final class RegexOracle {
    private static final PatternLimits LIMITS = new PatternLimits(64, 200, 1000);
    /** A part takes a few instructions, and quoted text one for each character. */
    private static final int LARGEST_PROGRAM = LIMITS.parts() * LIMITS.length();

    private RegexOracle() {}

    static void check(Input input) {
        Expect.unless(RefusedPatternException.class, () -> LIMITS.compile(input.field(0)))
                .ifPresent(pattern -> {
                    Expect.that(
                            pattern.programSize() <= LARGEST_PROGRAM, "the program is small", pattern.programSize());
                    var unused = pattern.matcher(input.field(1)).find();
                });
    }
}
