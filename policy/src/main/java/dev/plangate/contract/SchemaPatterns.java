package dev.plangate.contract;

import com.google.re2j.Pattern;
import dev.plangate.document.PatternLimits;
import dev.plangate.document.RefusedPatternException;
import org.jspecify.annotations.Nullable;

/** Compiles a schema's patterns with RE2, which matches in linear time. */
final class SchemaPatterns {
    private static final PatternLimits LIMITS = new PatternLimits(6_000, 20_000, Integer.MAX_VALUE);
    /** A code unit that is no surrogate, another escape, a POSIX class, or a bracket. */
    private static final Pattern TOKEN =
            Pattern.compile("\\\\u([0-9a-cA-Ce-fE-F][0-9a-fA-F]{3})|\\\\.|\\[:\\^?[a-z]+:\\]|\\[\\^?\\]?|\\]");

    // RE2's white space is ASCII. Each list begins and ends with a class, so that a hyphen beside it makes no range.
    private static final String SPACES = "\\s\\v\\p{Z}\\x{feff}\\s";
    private static final String ALL_BUT_SPACES = "\\d\\x00-\\x08\\x0e-\\x1f!-\\x9f\\xa1-\\x{167f}\\x{1681}-\\x{1fff}"
            + "\\x{200b}-\\x{2027}\\x{202a}-\\x{202e}\\x{2030}-\\x{205e}\\x{2060}-\\x{2fff}\\x{3001}-\\x{fefe}"
            + "\\x{ff00}-\\x{10ffff}\\d";

    private SchemaPatterns() {}

    /** Null for a pattern that RE2 cannot compile within the limits. */
    static @Nullable Pattern compile(String pattern) {
        // RE2 would take \Q for the start of quoted text, and JSON Schema has no such syntax.
        if (pattern.length() > LIMITS.length() || pattern.replace("\\\\", "").contains("\\Q")) {
            return null;
        }
        try {
            String translated = inRe2Terms(pattern);
            return translated == null ? null : LIMITS.compile(translated);
        } catch (RefusedPatternException e) {
            return null;
        }
    }

    /** Null when a class begins with its closing bracket, which ends it in ECMAScript and not in other dialects. */
    private static @Nullable String inRe2Terms(String pattern) {
        StringBuilder out = new StringBuilder();
        int copied = 0;
        boolean inClass = false;
        for (var token = TOKEN.matcher(pattern); token.find(); copied = token.end()) {
            String text = token.group();
            if (!inClass && (text.equals("[]") || text.equals("[^]"))) {
                return null;
            }
            inClass = switch (text) {
                case "[", "[^" -> true;
                case "]", "[]", "[^]" -> false;
                default -> inClass;
            };
            out.append(pattern, copied, token.start())
                    .append(
                            switch (text) {
                                case "\\s" -> inClass ? SPACES : "[" + SPACES + "]";
                                case "\\S" -> inClass ? ALL_BUT_SPACES : "[^" + SPACES + "]";
                                default -> token.group(1) == null ? text : "\\x{" + token.group(1) + "}";
                            });
        }

        return out.append(pattern, copied, pattern.length()).toString();
    }
}
