package dev.plangate.plan;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.plangate.document.Field;
import dev.plangate.document.SafeText;

/** Compiles patterns within bounds. RE2/J has none of its own: a short pattern of nested repeats can fill the heap. */
final class Patterns {
    private static final int LONGEST = 2048;
    private static final int LARGEST_PROGRAM = 5_000;
    private static final int LARGEST_ESTIMATE = 200_000;
    private static final int BYTES_PER_INSTRUCTION = 100;
    private static final long MOST_BYTES_TOGETHER = 16L << 20;

    /** A counted repeat, and whether what it repeats may hold other repeats. */
    private static final Pattern REPEAT = Pattern.compile("(\\)|\\\\E)?\\{(?:[0-9]+,)?([0-9]+),?\\}");

    private Patterns() {}

    static Pattern compile(Field field) {
        String text = field.text();
        if (text.length() <= LONGEST && estimate(text) <= LARGEST_ESTIMATE) {
            try {
                Pattern pattern = Pattern.compile(text);
                if (pattern.programSize() <= LARGEST_PROGRAM) {
                    return pattern;
                }
            } catch (PatternSyntaxException e) {
                throw field.error("RE2 cannot compile this pattern: " + SafeText.excerpt(e.getDescription()));
            }
        }
        throw field.error("the pattern is too large; keep it within " + LONGEST + " characters, with small repeats");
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

    /** Errs upwards, by taking every repeated group to hold the whole pattern. */
    private static double estimate(String text) {
        double atoms = text.length();
        double copies = 1;
        Matcher repeat = REPEAT.matcher(text);
        while (repeat.find()) {
            double count = Math.max(1, Double.parseDouble(repeat.group(2)));
            if (repeat.group(1) == null) {
                atoms += count;
            } else {
                copies *= count;
            }
        }
        return atoms * copies;
    }
}
