package dev.plangate.cli;

import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * A version and its diff, for a terminal. Each piece of a server's text has lines of its own behind our margin, so none
 * can pass for a removal or for our words. Whoever prints the lines spells out their control characters.
 */
final class PinText {
    /** Of unchanged text, so many characters are kept on each side of a change. */
    private static final int CONTEXT = 60;

    private final List<String> lines = new ArrayList<>();

    private PinText() {}

    static List<String> of(JsonNode item) {
        PinText text = new PinText();
        text.lines.add(
                item.path("id").asString() + "  the " + item.path("pin").asString() + " " + ItemText.toolName(item)
                        + state(item) + " (" + item.path("consequence").asString() + ")");
        text.field("Digest", item.path("digest").asString());
        item.path("notes").forEach(note -> text.field("Schema", note.asString()));
        if (item.has("diff")) {
            text.diff(item.path("diff"));
        } else {
            text.lines.add("  Definition:");
            Json.pretty(item.path("definition")).lines().forEach(line -> text.lines.add("    | " + line));
        }
        text.findings(item);
        if (item.hasNonNull("second_review")) {
            JsonNode first = item.path("second_review").path("endorsed_by");
            text.field("Second review", "it takes two admins; " + first.stringValue("nobody") + " has approved so far");
        }
        if (item.hasNonNull("unblocked_because")) {
            text.field(
                    "Approved despite its block", item.path("unblocked_because").asString());
        }
        return text.lines;
    }

    static List<String> ofDiff(JsonNode diff) {
        PinText text = new PinText();
        text.diff(diff);
        return text.lines;
    }

    private static String state(JsonNode item) {
        return switch (item.path("status").asString()) {
            case "pending" -> " is new";
            case "changed" -> " has changed";
            case "blocked" -> item.has("diff") ? " has changed, and is blocked" : " is blocked";
            default -> " is " + item.path("status").asString();
        };
    }

    private void diff(JsonNode diff) {
        field(
                "Compared",
                ToolListing.shortened(diff.path("from").asString()) + " to "
                        + ToolListing.shortened(diff.path("to").asString()));
        if (diff.path("definition").isEmpty()) {
            field("Definition", "the same");
        }
        diff.path("definition").forEach(change -> change("Definition", change));
        diff.path("contract").forEach(change -> change("Contract", change));
        List<String> grew =
                diff.path("grew").valueStream().map(JsonNode::asString).toList();
        field("Grew", grew.isEmpty() ? "not its tier, roles or blast radius" : String.join(", ", grew));
        diff.path("warnings").forEach(warning -> field("Note", warning.asString()));
        diff.path("new_findings").forEach(finding -> finding("New finding", finding));
    }

    private void change(String of, JsonNode change) {
        field(of, change.path("field").asString() + " (" + change.path("kind").asString() + ")");
        for (JsonNode span : change.path("spans")) {
            String kind = span.path("kind").asString();
            String text = span.path("text").asString();
            String margin = kind.equals("added") ? "    + " : kind.equals("removed") ? "    - " : "    | ";
            String shown =
                    kind.equals("same") ? abridged(text) : text.isBlank() ? '"' + SafeText.visible(text) + '"' : text;
            shown.lines().forEach(line -> lines.add(margin + line));
        }
    }

    private void findings(JsonNode item) {
        List<JsonNode> fresh =
                item.path("diff").path("new_findings").valueStream().toList();
        item.path("findings")
                .valueStream()
                .filter(finding -> !fresh.contains(finding))
                .forEach(finding -> finding("Finding", finding));
        field(
                "Review",
                item.path("findings").isEmpty()
                        ? "No rules triggered"
                        : item.path("verdict").asString());
    }

    private void finding(String label, JsonNode finding) {
        field(
                label,
                finding.path("rule").asString() + " ("
                        + finding.path("severity").asString() + ") "
                        + finding.path("title").asString() + ", at "
                        + finding.path("field").asString());
        lines.add("    | " + finding.path("evidence").asString());
    }

    private void field(String name, String value) {
        lines.add("  " + name + ": " + value);
    }

    private static String abridged(String text) {
        return text.codePointCount(0, text.length()) <= 3 * CONTEXT
                ? text
                : text.substring(0, text.offsetByCodePoints(0, CONTEXT)) + " [...] "
                        + text.substring(text.offsetByCodePoints(text.length(), -CONTEXT));
    }
}
