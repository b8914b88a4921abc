package dev.plangate.protocol;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The revisions of MCP that the gateway speaks. */
public enum Revision {
    V2025_03_26("2025-03-26"),
    V2025_06_18("2025-06-18"),
    V2025_11_25("2025-11-25");

    public static final Revision NEWEST = V2025_11_25;

    private static final List<Revision> ALL = Arrays.asList(values());

    private final String date;

    Revision(String date) {
        this.date = date;
    }

    public static @Nullable Revision of(@Nullable String date) {
        for (Revision revision : ALL) {
            if (revision.date.equals(date)) {
                return revision;
            }
        }
        return null;
    }

    public static List<String> dates() {
        return ALL.stream().map(Revision::date).toList();
    }

    public String date() {
        return date;
    }

    public boolean allowsBatches() {
        return this == V2025_03_26;
    }
}
