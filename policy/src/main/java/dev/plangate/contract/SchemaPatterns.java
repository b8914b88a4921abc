package dev.plangate.contract;

import com.google.re2j.Pattern;
import dev.plangate.document.PatternLimits;
import dev.plangate.document.RefusedPatternException;
import org.jspecify.annotations.Nullable;

/** Compiles a schema's patterns with RE2, which matches in linear time. */
final class SchemaPatterns {
    private static final PatternLimits LIMITS = new PatternLimits(6_000, 20_000, Integer.MAX_VALUE);
    private static final Pattern UNICODE_ESCAPE = Pattern.compile("\\\\u([0-9a-cA-Ce-fE-F][0-9a-fA-F]{3})|(\\\\.)");

    private SchemaPatterns() {}

    /** Null for a pattern that RE2 cannot compile within the limits. */
    static @Nullable Pattern compile(String pattern) {
        // RE2 would take \Q for the start of quoted text, and JSON Schema has no such syntax.
        if (pattern.length() > LIMITS.length() || pattern.replace("\\\\", "").contains("\\Q")) {
            return null;
        }
        try {
            return LIMITS.compile(withRe2Escapes(pattern));
        } catch (RefusedPatternException e) {
            return null;
        }
    }

    private static String withRe2Escapes(String pattern) {
        StringBuilder out = new StringBuilder();
        int copied = 0;
        for (var escape = UNICODE_ESCAPE.matcher(pattern); escape.find(); copied = escape.end()) {
            out.append(pattern, copied, escape.start());
            out.append(escape.group(1) == null ? escape.group() : "\\x{" + escape.group(1) + "}");
        }
        return out.append(pattern, copied, pattern.length()).toString();
    }
}
