package dev.plangate.card;

import dev.plangate.document.SafeText;
import java.util.ArrayList;
import java.util.List;

/** A search for a terminal, one sentence to a line. */
public final class SearchText {
    private SearchText() {}

    static List<Sentence> of(Search search) {
        List<Sentence> lines = new ArrayList<>();
        if (search.found() != null) {
            lines.addAll(of(search.found()));
        }
        if (!search.tried().isEmpty()) {
            lines.add(Sentence.of(search.found() == null ? "Tried:" : "Also tried:"));
            search.tried().forEach(tried -> lines.add(item(of(tried))));
        }
        lines.addAll(search.notes());
        return lines;
    }

    public static Sentence of(Search.Tried tried) {
        return Sentence.of("[" + tried.state().label() + "] ")
                .name(tried.name())
                .words(": ")
                .then(tried.why());
    }

    public static List<Sentence> of(Search.Found found) {
        List<Sentence> lines = new ArrayList<>();
        lines.add(Sentence.of("Server: ")
                .name(found.name())
                .words(", version ")
                .value(found.version())
                .words(", listed in ")
                .name(found.listedIn()));
        lines.add(Sentence.of("Publisher: ").name(found.publisher()));
        Sentence origin = Sentence.of(found.digest() == null ? "Reached at: " : "Package: ")
                .value(found.origin());
        lines.add(found.digest() == null ? origin : origin.words(", SHA-256 " + found.digest()));
        lines.add(Sentence.of("Tool: ")
                .name(found.tool())
                .words(", which its publisher describes as ")
                .value(found.description()));
        lines.add(Sentence.of("Its whole definition: " + SafeText.visible(found.definition())));
        lines.add(found.screening());
        lines.add(Sentence.of(found.findings().isEmpty() ? "Findings: none" : "Findings:"));
        found.findings().forEach(finding -> lines.add(item(finding.sentence())));
        lines.add(Sentence.of("Permissions:"));
        found.permissions().forEach(permission -> lines.add(item(permission)));
        return lines;
    }

    private static Sentence item(Sentence text) {
        return Sentence.of("  - ").then(text);
    }
}
