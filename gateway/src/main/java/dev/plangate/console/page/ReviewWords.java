package dev.plangate.console.page;

import dev.plangate.review.report.Format;
import dev.plangate.review.rule.Severity;

/** How the console names review's terms. */
final class ReviewWords {
    private ReviewWords() {}

    static String label(Severity severity) {
        return switch (severity) {
            case LOW -> "Low";
            case MEDIUM -> "Medium";
            case HIGH -> "High";
            case CRITICAL -> "Critical";
        };
    }

    static String tone(Severity severity) {
        return switch (severity) {
            case LOW -> "neutral";
            case MEDIUM -> "info";
            case HIGH -> "caution";
            case CRITICAL -> "grave";
        };
    }

    static String label(Format format) {
        return switch (format) {
            case TEXT -> "Text";
            case JSON -> "JSON";
            case MARKDOWN -> "Markdown";
            case SARIF -> "SARIF";
        };
    }
}
