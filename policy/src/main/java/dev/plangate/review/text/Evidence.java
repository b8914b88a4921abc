package dev.plangate.review.text;

import dev.plangate.document.SafeText;
import dev.plangate.facts.Secrets;
import java.util.List;
import java.util.Locale;

/** Cuts outside text down to what a report may show: one short line, credentials masked, nothing invisible. */
public final class Evidence {
    private static final int MAX_LENGTH = 240;

    private static final int BEFORE = 30;
    private static final int AFTER = 50;
    /** Masking sees this much more than is shown, so that a cut never parts a secret from what gives it away. */
    private static final int MARGIN = 400;

    private Evidence() {}

    public static String of(String text) {
        return around(text, 0, text.length());
    }

    /** A name or a field, in which only a token of a well-known shape is a secret. */
    public static String name(String text) {
        return cut(SafeText.visible(Credentials.mask(text)), false);
    }

    /** Our own words in front of evidence, within the same bound. */
    public static String labelled(String label, String evidence) {
        return cut(label + ": " + evidence, false);
    }

    public static String around(String text, int start, int end) {
        int to = Math.min(end, start + MAX_LENGTH) + AFTER;
        int limit = Math.min(text.length(), to + MARGIN);
        StringBuilder shown = new StringBuilder();
        String previous = "";
        String earlier = "";
        int at = Math.max(0, start - BEFORE - MARGIN);
        for (int next; at < Math.min(to, limit); at = next + 1) {
            next = at;
            while (next < limit && !Character.isWhitespace(text.charAt(next))) {
                next++;
            }
            String word = text.substring(at, next);
            if (word.isEmpty()) {
                continue;
            }
            if (next > start - BEFORE) {
                String masked = isAnnounced(earlier, previous, word) ? "***" : mask(word);
                // Text without spaces is one long word, whose start would fill the line.
                int skip = masked.equals(word) ? Math.max(0, start - MAX_LENGTH / 2 - at) : 0;
                shown.append(shown.length() > 0 ? " " : at + skip > 0 ? "..." : "")
                        .append(masked, skip, masked.length());
            }
            earlier = previous;
            previous = word;
        }
        return cut(SafeText.visible(shown.toString()), at < text.length());
    }

    private static String mask(String word) {
        return Secrets.maskWords(List.of(Credentials.mask(word)));
    }

    /** As in {@code Bearer X}, {@code password: X} and {@code the API key is X}, where X is no ordinary word. */
    private static boolean isAnnounced(String earlier, String previous, String word) {
        String name = previous.equals("is") || previous.equals("=") ? earlier : previous;
        String lower = name.toLowerCase(Locale.ROOT);
        boolean announces = Credentials.isSecretName(name) || lower.equals("basic") || lower.startsWith("key");
        boolean assigned = name.endsWith(":") || previous.equals("=") || name.startsWith("--");
        return announces && (assigned || word.chars().anyMatch(c -> Character.isDigit(c) || c == '=' || c == '"'));
    }

    private static String cut(String text, boolean more) {
        String start = SafeText.start(text, MAX_LENGTH - "...".length());
        return more || start.length() < text.length() ? start + "..." : start;
    }
}
