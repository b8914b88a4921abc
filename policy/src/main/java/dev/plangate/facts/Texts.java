package dev.plangate.facts;

import dev.plangate.document.Ascii;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.HexFormat;

/** Small scans and decodings that the readers share. */
final class Texts {
    private static final int MAX_MARKS = 30;

    private Texts() {}

    static boolean consistsOf(String text, String allowed) {
        for (int i = 0; i < text.length(); i++) {
            if (allowed.indexOf(text.charAt(i)) < 0) {
                return false;
            }
        }
        return true;
    }

    /** The first index, from {@code from} on, of any of the characters; the text's length when there is none. */
    static int find(String text, String characters, int from) {
        int i = from;
        while (i < text.length() && characters.indexOf(text.charAt(i)) < 0) {
            i++;
        }
        return i;
    }

    static boolean containsAny(String text, String characters) {
        return find(text, characters, 0) < text.length();
    }

    /** The index of the colon that ends a leading URI scheme, or -1. */
    static int schemeEnd(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (!Ascii.isLetter(c) && (i == 0 || !(Ascii.isDigit(c) || c == '+' || c == '-' || c == '.'))) {
                return c == ':' && i > 0 ? i : -1;
            }
        }
        return -1;
    }

    static void requireAtMost(int limit, String text) {
        if (text.length() > limit) {
            throw new UnreadableException("it is longer than " + limit + " characters; shorten it");
        }
    }

    /** Servers cut at a NUL, split at a line break, and replace half a surrogate pair, each in their own way. */
    static void requireOneLine(String text) {
        for (int i = 0, c; i < text.length(); i += Character.charCount(c)) {
            c = text.codePointAt(i);
            if ((c < ' ' && c != '\t') || (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE)) {
                throw new UnreadableException(
                        "it holds a line break, a control character or broken Unicode; remove that");
            }
        }
    }

    /** Removes all that any language's trim does. */
    static String trim(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isBlank(text.charAt(start))) {
            start++;
        }
        while (end > start && isBlank(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    /** Decodes once. A percent sign that starts no escape stays, and bytes that are not UTF-8 become U+FFFD. */
    static String percentDecode(String text) {
        if (text.indexOf('%') < 0) {
            return text;
        }
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        int length = 0;
        for (int i = 0; i < bytes.length; i++) {
            byte next = bytes[i];
            if (next == '%'
                    && i + 2 < bytes.length
                    && HexFormat.isHexDigit(bytes[i + 1])
                    && HexFormat.isHexDigit(bytes[i + 2])) {
                next = (byte) (HexFormat.fromHexDigit(bytes[i + 1]) * 16 + HexFormat.fromHexDigit(bytes[i + 2]));
                i += 2;
            }
            bytes[length++] = next;
        }
        return new String(bytes, 0, length, StandardCharsets.UTF_8);
    }

    /** NFKC. It takes quadratic time in a run of combining marks, so a longer run than any language has is refused. */
    static String compatibilityForm(String text) {
        if (Ascii.isAll(text)) {
            return text;
        }
        int run = 0;
        for (int c : text.codePoints().toArray()) {
            run = isMark(c) ? run + 1 : 0;
            if (run > MAX_MARKS) {
                throw new UnreadableException(
                        "it has more than " + MAX_MARKS + " combining marks in a row; remove them");
            }
        }
        return Normalizer.normalize(text, Normalizer.Form.NFKC);
    }

    /** The half-width voicing marks count as letters, but decompose into marks. */
    private static boolean isMark(int c) {
        int type = Character.getType(c);
        return type == Character.NON_SPACING_MARK
                || type == Character.COMBINING_SPACING_MARK
                || c == 0xFF9E
                || c == 0xFF9F;
    }

    private static boolean isBlank(char c) {
        return c <= ' ' || c == 0x85 || c == 0xFEFF || Character.isSpaceChar(c);
    }
}
