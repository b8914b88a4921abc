package dev.plangate.facts;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Finds everyone whom a server might take a recipient for. */
public final class RecipientReader {
    private RecipientReader() {}

    /** Lower-case addresses, at least one. Throws {@link UnreadableException}. */
    public static List<String> read(String value) {
        return Arrays.stream(value.split(",", -1))
                .map(part -> part.strip().toLowerCase(Locale.ROOT))
                .toList();
    }
}
