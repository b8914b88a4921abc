package dev.plangate.review.report;

import dev.plangate.document.WireNames;
import dev.plangate.review.Finding;
import dev.plangate.review.Review;
import dev.plangate.review.Verdict;
import java.util.List;
import java.util.stream.Stream;

/**
 * The result of reviewing one input. It holds no raw input.
 *
 * @param source the file's name as it was given
 * @param errors the parts that could not be reviewed; with any, the report is not a clean one
 * @param notes sentences on what was left out
 * @param staleWaivers sentences on the waivers that cover nothing
 */
public record Report(
        String source, List<Review> reviews, List<Fault> errors, List<String> notes, List<String> staleWaivers) {
    private static final String CLEAN = "No rules triggered";

    /** The line is 0 when there is no file. */
    public record Fault(int line, String message) {}

    public Report with(List<Review> more) {
        return new Report(source, Stream.concat(reviews.stream(), more.stream()).toList(), errors, notes, staleWaivers);
    }

    /** With everything placed at one line, for what came from a server that the file only names. */
    public Report atLine(int line) {
        return new Report(
                source,
                reviews.stream()
                        .map(review -> review.withFindings(finding -> finding.atLine(line)))
                        .toList(),
                errors.stream().map(fault -> new Fault(line, fault.message())).toList(),
                notes,
                staleWaivers);
    }

    public long count(Verdict verdict) {
        return reviews.stream().filter(review -> review.verdict() == verdict).count();
    }

    /** Those that no waiver covers. */
    public List<Finding> standing() {
        return reviews.stream().flatMap(review -> review.standing().stream()).toList();
    }

    /** One sentence of our own, with no outside text. */
    public String summary() {
        long findings =
                reviews.stream().mapToLong(review -> review.findings().size()).sum();
        long waived = findings - standing().size();
        if (findings == 0 && errors.isEmpty()) {
            return CLEAN + " (" + reviews.size()
                    + " reviewed). The rules are heuristics, and do not see what a server does.";
        }
        String incomplete = errors.isEmpty() ? "" : "Incomplete: " + errors.size() + " could not be reviewed. ";
        return incomplete + reviews.size() + " reviewed: " + count(Verdict.BLOCK) + " blocked, " + count(Verdict.WARN)
                + " with warnings" + (waived == 0 ? "." : "; findings waived: " + waived + ".");
    }

    /** A fault as a compiler would place it. */
    public String describe(Fault fault) {
        return source + (fault.line() == 0 ? "" : ":" + fault.line()) + ": " + fault.message();
    }

    static String nameOf(Review review) {
        return switch (review.kind()) {
            case TOOL -> review.name();
            case HOST_ENTRY -> "server " + review.name();
            default -> WireNames.of(review.kind()) + " " + review.name();
        };
    }
}
