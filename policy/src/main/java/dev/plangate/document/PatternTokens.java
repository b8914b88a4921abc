package dev.plangate.document;

/** Splits a regular expression as RE2 does: an escape, a class, quoted text or a count is one token. */
final class PatternTokens {
    private static final int BEYOND_ANY_COUNT = 10_000;

    private PatternTokens() {}

    /** May lie past the end of a pattern that is cut short. */
    static int end(String pattern, int at) {
        return switch (pattern.charAt(at)) {
            case '\\' -> endOfEscape(pattern, at);
            case '[' -> endOfClass(pattern, at);
            case '(' -> endOfOpening(pattern, at);
            case '{' -> repeatCount(pattern, at) > 0 ? after(pattern, "}", at) : at + 1;
            default -> at + Character.charCount(pattern.codePointAt(at));
        };
    }

    /** Flags alone, or empty quoted text. A repeat that follows applies to what came before. */
    static boolean isVoid(String pattern, int at) {
        return pattern.startsWith("\\Q\\E", at)
                || (pattern.charAt(at) == '(' && pattern.startsWith(")", endOfOpening(pattern, at) - 1));
    }

    /** The larger bound of <code>{n}</code>, <code>{n,}</code> or <code>{n,m}</code>; negative for any other token. */
    static int repeatCount(String pattern, int brace) {
        if (pattern.charAt(brace) != '{') {
            return -1;
        }
        int minEnd = Ascii.endOfDigits(pattern, brace + 1);
        int end = pattern.startsWith(",", minEnd) ? Ascii.endOfDigits(pattern, minEnd + 1) : minEnd;
        if (minEnd == brace + 1 || !pattern.startsWith("}", end)) {
            return -1;
        }
        String digits = end > minEnd + 1 ? pattern.substring(minEnd + 1, end) : pattern.substring(brace + 1, minEnd);
        return digits.length() > 4 ? BEYOND_ANY_COUNT : Math.max(1, Integer.parseInt(digits));
    }

    private static int endOfEscape(String pattern, int at) {
        char kind = at + 1 < pattern.length() ? pattern.charAt(at + 1) : '\\';
        boolean braced = pattern.startsWith("{", at + 2);
        return switch (kind) {
            case 'Q' -> after(pattern, "\\E", at + 2);
            case 'x' -> braced ? after(pattern, "}", at) : at + 4;
            case 'p', 'P' -> braced ? after(pattern, "}", at) : at + 3;
            default -> Math.max(at + 2, Math.min(at + 4, endOfAny("01234567", pattern, at + 1)));
        };
    }

    /** With the group's name or flags. */
    private static int endOfOpening(String pattern, int at) {
        if (pattern.startsWith("(?P<", at) || pattern.startsWith("(?<", at)) {
            return after(pattern, ">", at);
        }
        return pattern.startsWith("(?", at) ? endOfAny("imsU-", pattern, at + 2) + 1 : at + 1;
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

    private static int endOfAny(String characters, String pattern, int from) {
        int end = from;
        while (end < pattern.length() && characters.indexOf(pattern.charAt(end)) >= 0) {
            end++;
        }
        return end;
    }

    private static int after(String pattern, String end, int from) {
        int found = pattern.indexOf(end, from);
        return found < 0 ? pattern.length() : found + end.length();
    }
}
