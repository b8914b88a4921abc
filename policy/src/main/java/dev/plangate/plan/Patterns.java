package dev.plangate.plan;

import com.google.re2j.Pattern;
import dev.plangate.document.Field;
import dev.plangate.document.PatternLimits;
import dev.plangate.document.RefusedPatternException;

/** Compiles the patterns of constraints, each and all together within bounds. */
final class Patterns {
    private static final int LARGEST_PROGRAM = 5_000;
    private static final PatternLimits LIMITS = new PatternLimits(2048, 20_000, Integer.MAX_VALUE);
    private static final int BYTES_PER_INSTRUCTION = 100;
    private static final long MOST_BYTES_TOGETHER = 16L << 20;

    private Patterns() {}

    static Pattern compile(Field field) {
        Pattern pattern;
        try {
            pattern = LIMITS.compile(field.text());
        } catch (RefusedPatternException e) {
            throw field.error((e.isInvalid() ? "RE2 cannot compile this pattern: " : "") + e.getMessage());
        }
        if (pattern.programSize() > LARGEST_PROGRAM) {
            throw field.error("the pattern is too large; use smaller repeats");
        }
        return pattern;
    }

    /** Roughly what a compiled pattern takes of the heap. */
    static long bytes(Pattern pattern) {
        return (long) BYTES_PER_INSTRUCTION * pattern.programSize();
    }

    static void checkTotal(long bytes, Field place) {
        if (bytes > MOST_BYTES_TOGETHER) {
            throw place.error("the patterns up to here are too large together; use fewer, or smaller repeats");
        }
    }
}
