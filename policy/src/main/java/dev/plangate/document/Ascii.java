package dev.plangate.document;

/** Tests for ASCII characters, where those of {@link Character} accept every script's. */
public final class Ascii {
    private Ascii() {}

    public static boolean isAll(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= 0x80) {
                return false;
            }
        }
        return true;
    }

    public static boolean isLetter(int c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    }

    public static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    public static boolean isLetterOrDigit(int c) {
        return isLetter(c) || isDigit(c);
    }

    /** False for empty text. */
    public static boolean isDigits(String text) {
        return !text.isEmpty() && endOfDigits(text, 0) == text.length();
    }

    public static int endOfDigits(String text, int start) {
        int end = start;
        while (end < text.length() && isDigit(text.charAt(end))) {
            end++;
        }
        return end;
    }
}
