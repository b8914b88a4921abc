package dev.plangate.bench;

import static dev.plangate.bench.Markdown.format;

import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The comparison's report for people. */
record Table(Report report) {
    List<String> lines() {
        JsonNode gateway = report.gateway();
        List<String> lines = new ArrayList<>();
        lines.add(format(
                "%s, with `%s` and %d s of warm-up. Medians of %d rounds, with their range.",
                Machine.inWords(report.machine()),
                gateway.get("java_options").asString(),
                report.results().warmUp().toSeconds(),
                report.roundCount()));
        lines.add("");
        lines.addAll(Markdown.table(rows()));
        lines.add("");
        lines.add(format(
                "Half load was %,.0f calls a second. The audit log verified, with a decision and an outcome for each of %,d calls.",
                report.halfLoad(), gateway.get("audited_calls").intValue()));
        report.warnings().forEach(warning -> lines.add("Warning: " + warning));
        return lines;
    }

    private List<List<String>> rows() {
        List<String> header = new ArrayList<>(report.targets());
        header.add(0, "");
        header.add("times nginx");
        List<List<String>> rows = new ArrayList<>(List.of(header));
        for (Figure figure : Figure.values()) {
            List<String> row = new ArrayList<>(List.of(figure.title()));
            report.targets()
                    .forEach(target -> row.add(report.figure(figure, target)
                            .map(spread -> spread.text(0))
                            .orElse("")));
            row.add(report.timesNginx(figure).map(spread -> spread.text(2)).orElse(""));
            rows.add(row);
        }
        return rows;
    }
}
