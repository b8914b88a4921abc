package dev.plangate.contract;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Compiles a schema's patterns with RE2, which matches in linear time. */
final class SchemaPatterns {
    private static final int MAX_LENGTH = 4000;
    private static final int MAX_EXPANDED_SIZE = 20_000;
    private static final int MAX_GROUP_DEPTH = 100;
    private static final Pattern UNICODE_ESCAPE = Pattern.compile("\\\\u([0-9a-cA-Ce-fE-F][0-9a-fA-F]{3})|(\\\\.)");

    private SchemaPatterns() {}

    /** Null for a pattern that RE2 cannot compile, or only into a huge program. */
    static @Nullable Pattern compile(String pattern) {
        if (pattern.length() > MAX_LENGTH || expandsTooFar(pattern)) {
            return null;
        }
        try {
            return Pattern.compile(withRe2Escapes(pattern));
        } catch (PatternSyntaxException e) {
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

    /** RE2/J writes counted repeats out in full, so nested ones would fill the heap. */
    private static boolean expandsTooFar(String pattern) {
        Deque<Long> enclosing = new ArrayDeque<>();
        long size = 0;
        long last = 0;
        for (int i = 0; i < pattern.length(); i++) {
            char c = pattern.charAt(i);
            if (c == '(') {
                enclosing.push(size);
                size = 0;
            } else if (c == ')' && !enclosing.isEmpty()) {
                last = size;
                size += enclosing.pop();
            } else if (c == '{') {
                size += last * largestCount(pattern, i + 1);
            } else if (pattern.startsWith("\\Q", i)) {
                // Quoted text could hide brackets from this count, and JSON Schema has no such syntax.
                return true;
            } else {
                i = c == '\\' ? i + 1 : c == '[' ? endOfClass(pattern, i) : i;
                last = 1;
                size++;
            }
            if (size > MAX_EXPANDED_SIZE || enclosing.size() > MAX_GROUP_DEPTH) {
                return true;
            }
        }
        return false;
    }

    private static int largestCount(String pattern, int from) {
        int largest = 0;
        int count = 0;
        for (int i = from; i < pattern.length() && "0123456789,".indexOf(pattern.charAt(i)) >= 0; i++) {
            count = pattern.charAt(i) == ',' ? 0 : Math.min(count * 10 + pattern.charAt(i) - '0', MAX_EXPANDED_SIZE);
            largest = Math.max(largest, count);
        }
        return largest;
    }

    private static int endOfClass(String pattern, int open) {
        int first = pattern.startsWith("^", open + 1) ? open + 2 : open + 1;
        int i = first;
        while (i < pattern.length() && (i == first || pattern.charAt(i) != ']')) {
            int named = pattern.startsWith("[:", i) ? pattern.indexOf(":]", i + 2) : -1;
            i = named >= 0 ? named + 2 : i + (pattern.charAt(i) == '\\' ? 2 : 1);
        }
        return i;
    }
}
