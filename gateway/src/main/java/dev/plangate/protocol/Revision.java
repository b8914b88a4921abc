package dev.plangate.protocol;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The revisions of MCP that the gateway speaks. */
public enum Revision {
    V2025_03_26("2025-03-26"),
    V2025_06_18("2025-06-18"),
    V2025_11_25("2025-11-25"),
    V2026_07_28("2026-07-28");

    public static final Revision NEWEST_WITH_SESSIONS = V2025_11_25;
    public static final Revision STATELESS = V2026_07_28;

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

    /** Only a revision that {@code initialize} can choose. */
    public static @Nullable Revision withSessions(@Nullable String date) {
        Revision revision = of(date);
        return revision == STATELESS ? null : revision;
    }

    public boolean isStateless() {
        return this == STATELESS;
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
