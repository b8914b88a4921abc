package dev.plangate.document;

/** Finds text that every whole match of a regular expression starts with. It may find less than there is. */
public final class PatternStart {
    private static final String SPECIAL = "\\.+*?()|[]{}^$";

    private PatternStart() {}

    /** The pattern must be valid RE2, and be compiled with no flag that ignores case. */
    public static String of(String pattern) {
        if (hasOuterChoice(pattern)) {
            return "";
        }
        int at = pattern.startsWith("(?s)") ? "(?s)".length() : 0;
        at += pattern.startsWith("^", at) ? 1 : 0;
        StringBuilder start = new StringBuilder();
        while (at < pattern.length()) {
            boolean escaped = pattern.charAt(at) == '\\';
            char c = pattern.charAt(escaped ? at + 1 : at);
            if (Character.isSurrogate(c) || escaped != (SPECIAL.indexOf(c) >= 0)) {
                // A repeat may follow, even after flags, and make the last character optional.
                return start.substring(0, Math.max(0, start.length() - 1));
            }
            start.append(c);
            at += escaped ? 2 : 1;
        }
        return start.toString();
    }

    private static boolean hasOuterChoice(String pattern) {
        int depth = 0;
        for (int at = 0; at < pattern.length(); at = PatternTokens.end(pattern, at)) {
            char c = pattern.charAt(at);
            if (c == '(' && !PatternTokens.isVoid(pattern, at)) {
                depth++;
            } else if (c == ')') {
                depth--;
            } else if (c == '|' && depth == 0) {
                return true;
            }
        }
        return false;
    }
}
