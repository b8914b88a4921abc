package dev.plangate.review.report;

import dev.plangate.document.WireNames;
import dev.plangate.review.Finding;
import dev.plangate.review.Review;
import dev.plangate.review.rule.Rule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** All that one rule found. People read reports by rule, so that each explanation is given once. */
record RuleGroup(Rule rule, List<Item> items) {
    record Item(Review review, Finding finding) {}

    /** Gravest first. */
    static List<RuleGroup> of(Report report) {
        Map<String, RuleGroup> groups = new TreeMap<>();
        for (Review review : report.reviews()) {
            for (Finding finding : review.findings()) {
                groups.computeIfAbsent(finding.rule().id(), id -> new RuleGroup(finding.rule(), new ArrayList<>()))
                        .items()
                        .add(new Item(review, finding));
            }
        }
        return groups.values().stream()
                .sorted(Comparator.comparing(RuleGroup::rule, Rule.GRAVEST_FIRST))
                .toList();
    }

    String heading() {
        return rule.id() + " " + rule.title() + " (" + WireNames.of(rule.severity()) + ", "
                + (rule.blocks() ? "block" : "warn") + ")";
    }
}
