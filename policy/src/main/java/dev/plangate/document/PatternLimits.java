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
    private static final int MAX_DEPTH = 100;
    private static final int BEYOND_ANY_COUNT = 10_000;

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
            for (int at = 0; at < pattern.length(); at = endOfToken(pattern, at)) {
                checkFolding(pattern.substring(at, Math.min(pattern.length(), endOfToken(pattern, at))));
            }
        }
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
        for (int at = 0; at < pattern.length(); at = endOfToken(pattern, at)) {
            char c = pattern.charAt(at);
            int count = c == '{' ? repeatCount(pattern, at) : -1;
            if (c == '(') {
                enclosing.push(group);
                group = new Extent();
            } else if (count > 0) {
                group.size += last.size * (count - 1);
                last.size *= count;
                last.copies *= count;
            } else if (c == ')' && !enclosing.isEmpty()) {
                // An empty group, or one that only sets flags, lets a following repeat apply to what came before.
                last = group.size == 1 ? last : group;
                group = enclosing.pop();
                group.size += last.size;
            } else if (!isInert(pattern, at)) {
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

    private static boolean isInert(String pattern, int at) {
        return "*+?".indexOf(pattern.charAt(at)) >= 0 || pattern.startsWith("\\Q\\E", at);
    }

    /** The larger bound of <code>{n}</code>, <code>{n,}</code> or <code>{n,m}</code>; negative for a plain brace. */
    private static int repeatCount(String pattern, int brace) {
        int minEnd = Ascii.endOfDigits(pattern, brace + 1);
        int end = pattern.startsWith(",", minEnd) ? Ascii.endOfDigits(pattern, minEnd + 1) : minEnd;
        if (minEnd == brace + 1 || !pattern.startsWith("}", end)) {
            return -1;
        }
        String digits = end > minEnd + 1 ? pattern.substring(minEnd + 1, end) : pattern.substring(brace + 1, minEnd);
        return digits.length() > 4 ? BEYOND_ANY_COUNT : Math.max(1, Integer.parseInt(digits));
    }

    private static int endOfToken(String pattern, int at) {
        char c = pattern.charAt(at);
        if (pattern.startsWith("\\Q", at)) {
            return after(pattern, "\\E", at + 2);
        }
        if (c == '\\') {
            return pattern.startsWith("x{", at + 1) ? after(pattern, "}", at) : at + 2;
        }
        if (c == '{' && repeatCount(pattern, at) > 0) {
            return after(pattern, "}", at);
        }
        if (c == '?' && at > 0 && pattern.charAt(at - 1) == '(') {
            int end = at + 1;
            while (end < pattern.length() && "imsU-".indexOf(pattern.charAt(end)) >= 0) {
                end++;
            }
            return pattern.startsWith(")", end) ? end : at + 1;
        }
        return c == '[' ? endOfClass(pattern, at) : at + 1;
    }

    private static int endOfClass(String pattern, int open) {
        int first = pattern.startsWith("^", open + 1) ? open + 2 : open + 1;
        int at = first;
        while (at < pattern.length() && (at == first || pattern.charAt(at) != ']')) {
            boolean named = pattern.startsWith("[:", at) && pattern.indexOf(":]", at) >= 0;
            at = named ? after(pattern, ":]", at) : at + (pattern.charAt(at) == '\\' ? 2 : 1);
        }
        return at + 1;
    }

    private static int after(String pattern, String end, int from) {
        int found = pattern.indexOf(end, from);
        return found < 0 ? pattern.length() : found + end.length();
    }
}
