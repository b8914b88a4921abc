package dev.plangate.review;

import dev.plangate.review.rule.Rule;
import dev.plangate.review.rule.Rulebook;
import dev.plangate.review.rule.Severity;
import dev.plangate.review.text.Phrasebook;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/** Collects one subject's findings: a few for each rule, so that a flood stays readable and costs little. */
final class Findings {
    private static final int MOST_FOR_A_RULE = 3;

    private final List<Finding> found = new ArrayList<>(0);

    /** The evidence is already fit to show. */
    void add(String rule, String pointer, String evidence) {
        add(rule, () -> pointer, () -> evidence);
    }

    void add(String rule, Supplier<String> pointer, Supplier<String> evidence) {
        List<Finding> same = found.stream()
                .filter(finding -> finding.rule().id().equals(rule))
                .toList();
        if (same.size() < MOST_FOR_A_RULE) {
            String place = pointer.get();
            if (same.stream().noneMatch(finding -> finding.pointer().equals(place))) {
                found.add(new Finding(Rulebook.find(rule).orElseThrow(), place, evidence.get(), 0, null));
            }
        }
    }

    List<Finding> toList() {
        return found.stream()
                .filter(finding -> !isOvershadowed(finding))
                .sorted(Comparator.comparing(Finding::rule, Rule.GRAVEST_FIRST))
                .toList();
    }

    /** A hint to read a text adds nothing once that text blocks. */
    private boolean isOvershadowed(Finding finding) {
        return (finding.rule().severity() == Severity.LOW || finding.rule().id().equals(Phrasebook.SUSPICION))
                && found.stream()
                        .anyMatch(other ->
                                other.rule().blocks() && other.pointer().equals(finding.pointer()));
    }
}
