package dev.plangate.probe.report;

import dev.plangate.contract.Role;
import dev.plangate.document.Resources;
import dev.plangate.document.SafeText;
import dev.plangate.probe.finding.ArgumentFinding;
import dev.plangate.probe.finding.Findings;
import dev.plangate.probe.finding.ToolFinding;
import dev.plangate.probe.trial.Effect;
import dev.plangate.probe.trial.Trial;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What the report's templates need beyond the findings. */
public final class Page {
    private static final List<String> STYLES =
            List.of("/dev/plangate/console/assets/tokens.css", "/dev/plangate/probe/report.css");
    private static final String LINE_BREAK = " \u21b5 ";
    private static final int LONGEST_TEXT = 1_200;

    private Page() {}

    /** A run of outside text, made visible; the template escapes it. */
    public record Span(String text, boolean marked) {}

    /** The project's own styles as one element. */
    public static String style() {
        StringBuilder element = new StringBuilder("<style>");
        for (String name : STYLES) {
            element.append(Resources.text(Page.class, name));
        }
        return element + "</style>";
    }

    /** The trials that a claim cites; for a tool that was not measured, its last as well. */
    public static List<Trial> cited(ToolFinding tool) {
        Set<String> ids = new HashSet<>();
        tool.arguments().forEach(argument -> ids.addAll(argument.basis().trials()));
        tool.conduct().values().forEach(basis -> ids.addAll(basis.trials()));
        tool.contradictions()
                .forEach(contradiction -> ids.addAll(contradiction.basis().trials()));
        if (!tool.trials().isEmpty() && tool.status() != ToolFinding.Status.MEASURED) {
            ids.add(tool.trials().get(tool.trials().size() - 1).id());
        }
        return tool.trials().stream().filter(trial -> ids.contains(trial.id())).toList();
    }

    public static String markerOf(Trial trial) {
        return trial.purpose() == Trial.Purpose.MARKER ? trial.value() : "";
    }

    public static List<Span> spans(String outside, String marker) {
        String shown = SafeText.shorten(outside, LONGEST_TEXT);
        String text = SafeText.visible(shown.replace("\n", LINE_BREAK));
        List<Span> spans = new ArrayList<>();
        int from = 0;
        for (int at = text.indexOf(marker); at >= 0 && !marker.isEmpty(); at = text.indexOf(marker, from)) {
            spans.add(new Span(text.substring(from, at), false));
            spans.add(new Span(marker, true));
            from = at + marker.length();
        }
        spans.add(new Span(text.substring(from), false));
        return spans;
    }

    public static String tone(Findings findings) {
        if (!findings.contradicted().isEmpty()) {
            return "grave";
        }
        return findings.count(ToolFinding.Status.MEASURED) == findings.tools().size() && !findings.learnedNothing()
                ? "good"
                : "caution";
    }

    public static String tone(ToolFinding tool) {
        return tool.contradictions().isEmpty() ? tone(tool.status()) : "grave";
    }

    public static String tone(ToolFinding.Status status) {
        return switch (status) {
            case MEASURED -> "good";
            case NOTHING_SEEN -> "neutral";
            case NOT_REACHED, NOT_MEASURED -> "caution";
        };
    }

    public static String tone(ArgumentFinding argument) {
        Role role = argument.role();
        if (role == null || !argument.isClassified()) {
            return "neutral";
        }
        return role == Role.PAYLOAD || role == Role.GATE ? "reason" : role == Role.READ_PATH ? "info" : "caution";
    }

    public static String tone(Effect effect) {
        return effect.kind() == Effect.Kind.DELETE ? "grave" : effect.kind().reads() ? "neutral" : "caution";
    }
}
