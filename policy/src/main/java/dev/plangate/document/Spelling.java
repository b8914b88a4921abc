package dev.plangate.document;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the known name that someone most likely meant. */
public final class Spelling {
    private static final int LONGEST_COMPARED = 128;

    private Spelling() {}

    public static Optional<String> nearest(String typed, Collection<String> known) {
        String word = comparable(typed);
        return known.stream().min(Comparator.comparingInt(name -> editDistance(word, comparable(name))));
    }

    /** A clause to append to an error; empty when nothing is known. */
    public static String suggestion(String typed, Collection<String> known) {
        return nearest(typed, known)
                .map(name -> "; did you mean " + SafeText.quote(name) + "?")
                .orElse("");
    }

    private static String comparable(String name) {
        return name.substring(0, Math.min(name.length(), LONGEST_COMPARED)).toLowerCase(Locale.ROOT);
    }

    /** A substitution costs as much as a removal and an insertion, so that shared letters count most. */
    private static int editDistance(String from, String to) {
        int[] row = new int[to.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j < row.length; j++) {
                int above = row[j];
                row[j] = from.charAt(i - 1) == to.charAt(j - 1) ? diagonal : Math.min(above, row[j - 1]) + 1;
                diagonal = above;
            }
        }
        return row[to.length()];
    }
}
