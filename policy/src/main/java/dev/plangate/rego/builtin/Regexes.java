package dev.plangate.rego.builtin;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.plangate.document.PatternLimits;
import dev.plangate.document.RefusedPatternException;
import dev.plangate.document.SafeText;
import dev.plangate.rego.value.Fault;

/** Compiles regular expressions with RE2/J, and charges for their use. */
final class Regexes {
    private static final PatternLimits LIMITS = new PatternLimits(8_192, 100_000, 1_000);
    private static final PatternCache<Pattern> COMPILED = new PatternCache<>(Regexes::compile, Pattern::programSize);

    private Regexes() {}

    /** Charged as if it were compiled each time, so that the budget does not depend on what is cached. */
    static Pattern get(String pattern, Environment budget) {
        budget.spend(pattern.length());
        Pattern compiled = COMPILED.get(pattern);
        budget.spend(compiled.programSize());
        return compiled;
    }

    /** A matcher that pays for each character as it reads it, since a series of searches can be quadratic. */
    static Matcher matcher(Pattern pattern, String text, Environment budget) {
        return pattern.matcher(new MeteredText(text, 1 + pattern.programSize() / 32, budget));
    }

    private static Pattern compile(String pattern) {
        try {
            return LIMITS.compile(pattern);
        } catch (RefusedPatternException e) {
            throw e.isInvalid()
                    ? Fault.builtin("error parsing regexp " + SafeText.quote(pattern) + ": " + e.getMessage())
                    : Fault.limit(e.getMessage());
        }
    }

    private record MeteredText(String text, int stepsPerRead, Environment budget) implements CharSequence {
        @Override
        public int length() {
            return text.length();
        }

        @Override
        public char charAt(int index) {
            budget.spend(stepsPerRead);
            return text.charAt(index);
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.substring(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
