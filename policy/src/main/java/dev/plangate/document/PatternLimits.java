package dev.plangate.document;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;

/**
 * The one way to compile a regular expression that comes from outside. RE2/J has no limits of its own: a short pattern
 * can fill the heap or the stack, or never finish compiling.
 *
 * @param length the most characters
 * @param parts the most parts once counted repeats are written out
 * @param copies the largest product of nested counts; a pattern with more is invalid, as in Go
 */
public record PatternLimits(int length, int parts, int copies) {
    /** These fit in half of a thread's usual stack. */
    static final int MOST_SILENT_STEPS = 1_500;

    private static final int MAX_DEPTH = 100;

    /** Old Cyrillic letter forms, newer than RE2/J's tables: it never finishes listing their other cases. */
    private static final int FIRST_UNFOLDABLE = 0x1C80;

    private static final int LAST_UNFOLDABLE = 0x1C88;
    private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[msU]*i");

    /** Throws {@link RefusedPatternException}. */
    public Pattern compile(String pattern) {
        if (pattern.length() > length) {
            throw tooLarge("it is longer than " + length + " characters");
        }
        checkRepeats(pattern);
        if (IGNORES_CASE.matcher(pattern).find()) {
            for (int at = 0; at < pattern.length(); at = PatternTokens.end(pattern, at)) {
                checkFolding(pattern.substring(at, Math.min(pattern.length(), PatternTokens.end(pattern, at))));
            }
        }
        Pattern compiled = parse(pattern);
        if (SilentSteps.in(pattern) > MOST_SILENT_STEPS) {
            throw tooLarge("its groups, choices and anchors may take more than " + MOST_SILENT_STEPS
                    + " steps without reading a character");
        }
        return compiled;
    }

    private static Pattern parse(String pattern) {
        try {
            return Pattern.compile(pattern);
        } catch (PatternSyntaxException e) {
            throw new RefusedPatternException(SafeText.excerpt(e.getDescription()), true);
        }
    }

    private static RefusedPatternException tooLarge(String cause) {
        return new RefusedPatternException("the pattern is too large: " + cause, false);
    }

    private static void checkFolding(String token) {
        int previous = -1;
        int rangeStart = -1;
        for (int at = 0; at < token.length(); ) {
            int c = token.codePointAt(at);
            int end = at + Character.charCount(c);
            if (token.startsWith("\\x{", at)) {
                for (c = 0, end = at + 3; end < token.length() && HexFormat.isHexDigit(token.charAt(end)); end++) {
                    c = Math.min(c * 16 + HexFormat.fromHexDigit(token.charAt(end)), Character.MAX_CODE_POINT);
                }
                end += token.startsWith("}", end) ? 1 : 0;
            }
            if (c >= FIRST_UNFOLDABLE && (rangeStart < 0 ? c : rangeStart) <= LAST_UNFOLDABLE) {
                throw new RefusedPatternException(
                        "a pattern that ignores case may not name U+1C80 to U+1C88, even in a range", false);
            }
            rangeStart = c == '-' ? previous : -1;
            previous = c;
            at = end;
        }
    }

    /** How large an expression is once its counted repeats are written out, and how often its parts then occur. */
    private static final class Extent {
        long size = 1;
        long copies = 1;
    }

    private void checkRepeats(String pattern) {
        Deque<Extent> enclosing = new ArrayDeque<>();
        Extent group = new Extent();
        Extent last = new Extent();
        for (int at = 0; at < pattern.length(); at = PatternTokens.end(pattern, at)) {
            char c = pattern.charAt(at);
            if (c == '*' || c == '+' || c == '?' || PatternTokens.isVoid(pattern, at)) {
                continue;
            }
            int count = PatternTokens.repeatCount(pattern, at);
            if (c == '(') {
                enclosing.push(group);
                group = new Extent();
            } else if (count > 0) {
                group.size += last.size * (count - 1);
                last.size *= count;
                last.copies *= count;
            } else if (c == ')' && !enclosing.isEmpty()) {
                last = group;
                group = enclosing.pop();
                group.size += last.size;
            } else {
                last = new Extent();
                group.size++;
            }
            group.copies = Math.max(group.copies, c == '(' ? 1 : last.copies);
            if (group.copies > copies) {
                throw new RefusedPatternException("invalid repeat count", true);
            }
            if (group.size > parts) {
                throw tooLarge("its repeats expand to more than " + parts + " parts");
            }
            if (enclosing.size() > MAX_DEPTH) {
                throw tooLarge("its groups nest more than " + MAX_DEPTH + " deep");
            }
        }
    }
}
