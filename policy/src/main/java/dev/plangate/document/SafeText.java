package dev.plangate.document;

/** Makes outside text safe to show in a message, a log, a page or a terminal: nothing in it can hide or act. */
public final class SafeText {
    private static final int EXCERPT_LENGTH = 200;

    private SafeText() {}

    /** The whole text on one line, with control, invisible and direction-changing characters spelled out. */
    public static String visible(String text) {
        return spellOut(text, false);
    }

    /** Like {@link #visible}, but line feeds and tabs stay. */
    public static String visibleLines(String text) {
        return spellOut(text, true);
    }

    /** Like {@link #visible}, cut to a length that suits a message. */
    public static String excerpt(String text) {
        return visible(shorten(text, EXCERPT_LENGTH));
    }

    /** Only cut, with three dots in place of what is left out. */
    public static String shorten(String text, int length) {
        return text.length() <= length ? text : start(text, length) + "...";
    }

    /** At most this many characters, and never half of a surrogate pair. */
    public static String start(String text, int length) {
        if (text.length() <= length) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length);
    }

    public static String quote(String text) {
        return '"' + excerpt(text) + '"';
    }

    private static String spellOut(String text, boolean keepLines) {
        StringBuilder out = new StringBuilder();
        int copied = 0;
        for (int at = 0, next; at < text.length(); at = next) {
            int c = text.codePointAt(at);
            next = at + Character.charCount(c);
            if ((c >= ' ' && c <= '~') || !isHidden(c) || (keepLines && (c == '\n' || c == '\t'))) {
                continue;
            }
            out.append(text, copied, at);
            copied = next;
            // JSON's own escapes, so that JSON text stays the same JSON.
            for (char unit : Character.toChars(c)) {
                out.append(String.format("\\u%04x", (int) unit));
            }
        }
        return copied == 0 ? text : out.append(text, copied, text.length()).toString();
    }

    private static boolean isHidden(int c) {
        return switch (Character.getType(c)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> true;
            // Tags and variation selectors, and letters that draw nothing.
            default -> (c >= 0xE0000 && c <= 0xE0FFF) || c == 0x115F || c == 0x1160 || c == 0x3164 || c == 0xFFA0;
        };
    }
}
