package dev.plangate.review.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads the names of tools, arguments and settings. */
public final class Identifiers {
    private Identifiers() {}

    /** The words of a name in any convention, in lower case. */
    public static List<String> words(String name) {
        List<String> words = new ArrayList<>(4);
        int start = 0;
        for (int i = 0; i <= name.length(); i++) {
            boolean separates = i == name.length() || !Character.isLetterOrDigit(name.charAt(i));
            if (separates
                    || (i > start
                            && Character.isUpperCase(name.charAt(i))
                            && Character.isLowerCase(name.charAt(i - 1)))) {
                if (i > start) {
                    words.add(name.substring(start, i).toLowerCase(Locale.ROOT));
                }
                start = separates ? i + 1 : i;
            }
        }
        return words;
    }
}
