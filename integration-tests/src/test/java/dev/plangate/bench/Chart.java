package dev.plangate.bench;

import static dev.plangate.bench.Markdown.format;

import java.util.List;

/** Draws the medians that have limits as bars, each panel to its own linear scale, with the limit as a dashed line. */
final class Chart {
    private static final List<Figure> FIGURES =
            List.of(Figure.CPU_US_PER_CALL, Figure.ADDED_P50_US, Figure.ADDED_P99_AT_HALF_LOAD_US);

    private static final int WIDTH = 640;
    private static final int BARS_FROM = 100;
    private static final int LONGEST_BAR = 480;
    private static final int ROW = 22;

    private final StringBuilder shapes = new StringBuilder();
    private int top = 8;

    private Chart() {}

    static String of(Report report) {
        Chart chart = new Chart();
        FIGURES.forEach(figure -> chart.panel(report, figure));
        return format("""
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13" fill="#222">
                <title>What each proxy adds to a call, in microseconds</title>
                <rect width="100%%" height="100%%" fill="#fff"/>
                %s</svg>
                """, WIDTH, chart.top, chart.shapes);
    }

    private void panel(Report report, Figure figure) {
        List<String> targets =
                report.targets().stream().filter(figure::isKnownFor).toList();
        double limit = report.limit(figure).orElse(0);
        double longest = Math.max(limit, 1);
        for (String target : targets) {
            longest = Math.max(longest, report.median(figure, target));
        }
        double scale = LONGEST_BAR / longest;

        text(12, "font-weight=\"bold\"", figure.title());
        top += ROW;
        for (String target : targets) {
            double value = report.median(figure, target);
            double length = Math.max(1, value * scale);
            boolean ours = target.equals(Target.PLANGATE);
            text(12, "", target);
            shapes.append(format(
                    "<rect x=\"%d\" y=\"%d\" width=\"%.0f\" height=\"16\" fill=\"%s\"/>\n",
                    BARS_FROM, top + 3, length, ours ? "#1f6feb" : "#9aa4b1"));
            double line = limit * scale;
            // The figure stands clear of the limit's line.
            double end = ours && line > length && line < length + 50 ? line : length;
            text(BARS_FROM + end + 6, "", format("%,.0f", value));
            if (ours && limit > 0) {
                limit(BARS_FROM + line, limit);
            }
            top += ROW;
        }
        top += ROW;
    }

    private void limit(double x, double limit) {
        shapes.append(format(
                "<path d=\"M%.0f %dv%d\" stroke=\"#b42318\" stroke-width=\"1.5\" stroke-dasharray=\"4 2\"/>\n",
                x, top, ROW + 2));
        shapes.append(format(
                "<text x=\"%.0f\" y=\"%d\" fill=\"#b42318\" font-size=\"11\" text-anchor=\"middle\">limit %,.0f</text>\n",
                x, top + ROW + 13, limit));
    }

    private void text(double x, String style, String words) {
        shapes.append(format("<text x=\"%.0f\" y=\"%d\" %s>%s</text>\n", x, top + 16, style, words));
    }
}
