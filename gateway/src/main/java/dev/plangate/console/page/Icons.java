package dev.plangate.console.page;

import static java.util.Map.entry;

import dev.plangate.contract.Consequence;
import java.util.Map;
import java.util.Objects;

/** Line drawings on a grid of 24 by 24, each one SVG path. */
final class Icons {
    private static final String RING = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0";
    private static final String SHIELD = "M12 3l7.5 3v5.5c0 4.5-3 8-7.5 9.5-4.5-1.5-7.5-5-7.5-9.5V6z";

    private static final Map<String, String> PATHS = Map.ofEntries(
            entry("inbox", "M3 13l3-8h12l3 8v5a1 1 0 0 1-1 1H4a1 1 0 0 1-1-1zM3 13h5l1.5 3h5l1.5-3h5"),
            entry("plan", "M4 6l1.5 1.5L8 5M4 12l1.5 1.5L8 11M5 18h2M12 6.5h8M12 12.5h8M12 18h8"),
            entry("run", "M3 12h4l2.5-7 5 14 2.5-7h4"),
            entry(
                    "agent",
                    "M7 8h10a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-6a3 3 0 0 1 3-3zM12 8V4h2M9 13v2M15 13v2"),
            entry("person", "M8 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0M4.5 20.5c1-3.5 4-5 7.5-5s6.5 1.5 7.5 5"),
            entry("tool", "M9 3v4M15 3v4M6 7h12v4a6 6 0 0 1-12 0zM12 17v4"),
            entry("server", "M4 4h16v7H4zM4 13h16v7H4zM8 7.5h.01M8 16.5h.01"),
            entry("search", "M4 11a7 7 0 1 0 14 0a7 7 0 1 0-14 0M16 16l5 5"),
            entry("gauge", "M5 19a9 9 0 1 1 14 0zM12 14l4-5"),
            entry("shield", SHIELD),
            entry("shield-check", SHIELD + "M9 12l2.2 2.2L15 10"),
            entry("freeze", "M12 3v18M4.2 7.5l15.6 9M19.8 7.5l-15.6 9M9.5 4.5L12 7l2.5-2.5M9.5 19.5L12 17l2.5 2.5"),
            entry("clock", RING + "M12 7v5l3 2"),
            entry("check", "M5 12.5l4.5 4.5L19 7.5"),
            entry("check-circle", RING + "M8 12.3l2.8 2.7L16 9.5"),
            entry("cross", "M6 6l12 12M18 6L6 18"),
            entry("ban", RING + "M5.7 5.7l12.6 12.6"),
            entry("plus", "M12 5v14M5 12h14"),
            entry("warning", "M12 4l9.5 16h-19zM12 10v4.5M12 17.3h.01"),
            entry("info", RING + "M12 11v5.5M12 7.7h.01"),
            entry("question", RING + "M9.5 9.5a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2 1-1.2 1.8M12 16.7h.01"),
            entry("lock", "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3"),
            entry("unlock", "M5 11h14v9H5zM8 11V8a4 4 0 0 1 7.7-1.5"),
            entry("speech", "M4 5h16v11h-9l-4.5 4v-4H4z"),
            entry(
                    "sliders",
                    "M4 7h9M17 7h3M4 17h3M11 17h9M13 7a2 2 0 1 0 4 0a2 2 0 1 0-4 0M7 17a2 2 0 1 0 4 0a2 2 0 1 0-4 0"),
            entry("download", "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14"),
            entry("file", "M6 3h8l4 4v14H6zM14 3v4h4"),
            entry("menu", "M4 7h16M4 12h16M4 17h16"),
            entry("chevron", "M9.5 6l6 6-6 6"),
            entry("back", "M19 12H5M11 6l-6 6 6 6"),
            entry("leave", "M10 4H5v16h5M10 12h10M16 8l4 4-4 4"),
            entry(
                    "eye",
                    "M2.5 12c2-4 5.5-6.5 9.5-6.5s7.5 2.5 9.5 6.5c-2 4-5.5 6.5-9.5 6.5S4.5 16 2.5 12zM9.5 12a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0"),
            entry("bulb", "M9 17c0-2.5-3-3.5-3-7.5a6 6 0 0 1 12 0c0 4-3 5-3 7.5zM10 20.5h4"),
            entry("pencil", "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5"),
            entry("money", "M3 6h18v12H3zM3 10.5h18M7 14.5h3"),
            entry("bin", "M4 7h16M9.5 7V4h5v3M6 7l1 13h10l1-13M10 11v5M14 11v5"));

    private Icons() {}

    static String path(String name) {
        return Objects.requireNonNull(PATHS.get(name), name);
    }

    static String of(Consequence consequence) {
        return switch (consequence) {
            case READ -> "eye";
            case REASON -> "bulb";
            case ACT -> "pencil";
            case SPEND -> "money";
            case DELETE -> "bin";
        };
    }
}
