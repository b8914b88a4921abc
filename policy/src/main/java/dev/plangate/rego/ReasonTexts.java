package dev.plangate.rego;

import dev.plangate.document.Ascii;
import dev.plangate.document.SafeText;

/** What a reason from Rego may hold, whether the stock rules wrote it or an admin's own. */
final class ReasonTexts {
    static final int LONGEST = 4096;
    private static final int LONGEST_CODE = 64;

    private ReasonTexts() {}

    static boolean isCode(String code) {
        return !code.isEmpty()
                && code.length() <= LONGEST_CODE
                && code.chars().allMatch(c -> c == '_' || (c >= 'a' && c <= 'z') || Ascii.isDigit(c));
    }

    /** Rego may have put any of the call's text into a message. */
    static String shown(String message) {
        return SafeText.visible(SafeText.start(message, LONGEST));
    }
}
