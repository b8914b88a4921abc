package dev.plangate.review.rule;

import java.util.Comparator;
import java.util.List;

/**
 * One entry of the rulebook.
 *
 * @param id never reused or renumbered, since waivers name it
 * @param blocks true only for clear manipulation
 * @param limits what the rule is known to miss or mistake
 */
public record Rule(
        String id,
        Category category,
        Severity severity,
        boolean blocks,
        String title,
        String explanation,
        String remedy,
        List<String> checklist,
        String limits,
        List<Example> examples) {

    /** Those that block, and then by severity. */
    public static final Comparator<Rule> GRAVEST_FIRST =
            Comparator.comparing(Rule::blocks).thenComparing(Rule::severity).reversed();

    /** A whole JSON input, as {@code review} reads it. */
    public record Example(String input, boolean fires) {}
}
