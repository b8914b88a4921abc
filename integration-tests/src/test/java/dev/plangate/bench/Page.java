package dev.plangate.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The manual's page of figures. Each kind of run has a section of it, between two comments. */
record Page(Path file) {
    static final String CALLS = "calls";

    private static final String END = "<!-- end -->";
    private static final String CHART = "performance.svg";
    private static final String CHART_LINK =
            "![What each proxy adds to a call, as in the table below](" + CHART + ")\n\n";

    /** The comparison's section begins with its chart. */
    void replace(String section, String text) throws IOException {
        String page = Files.readString(file);
        String opening = "<!-- bench: " + section + " -->";
        int start = page.indexOf(opening);
        int end = start < 0 ? -1 : page.indexOf(END, start);
        if (end < 0) {
            throw new BenchFailure(file + " has no " + opening + " with " + END + " after it");
        }
        Files.writeString(
                file,
                page.substring(0, start) + opening + "\n" + (section.equals(CALLS) ? CHART_LINK : "") + text + "\n\n"
                        + page.substring(end));
    }

    void replaceChart(String svg) throws IOException {
        Files.writeString(file.resolveSibling(CHART), svg);
    }
}
