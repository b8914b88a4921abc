package dev.plangate.grant;

import dev.plangate.document.Field;

/** Reads the text of a pattern. */
final class Texts {
    /** Far beyond any real pattern, and well within what a regular expression may hold. */
    private static final int LONGEST = 4096;

    private Texts() {}

    static String nonEmpty(Field field) {
        String text = field.text();
        if (text.isBlank() || text.length() > LONGEST) {
            throw field.error("expected a pattern of 1 to " + LONGEST + " characters");
        }
        return text;
    }
}
