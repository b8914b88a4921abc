package dev.plangate.review.report;

import dev.plangate.document.Json;
import dev.plangate.document.Sha256;
import dev.plangate.document.WireNames;
import dev.plangate.review.Finding;
import dev.plangate.review.Review;
import dev.plangate.review.rule.Rule;
import dev.plangate.review.rule.Rulebook;
import dev.plangate.review.rule.Severity;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** SARIF 2.1.0, for code scanning. */
final class SarifReport {
    private static final String SCHEMA =
            "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

    private SarifReport() {}

    static ObjectNode of(Report report) {
        ObjectNode log = Json.object().put("$schema", SCHEMA).put("version", "2.1.0");
        ObjectNode run = log.putArray("runs").addObject().put("columnKind", "utf16CodeUnits");
        ArrayNode rules = run.putObject("tool")
                .putObject("driver")
                .put("name", "plangate")
                .putArray("rules");
        Rulebook.rules().forEach(rule -> describe(rule, rules.addObject()));
        List<String> ids = Rulebook.rules().stream().map(Rule::id).toList();

        ArrayNode notifications = run.putArray("invocations")
                .addObject()
                .put("executionSuccessful", report.errors().isEmpty())
                .putArray("toolExecutionNotifications");
        report.errors()
                .forEach(fault -> locate(message(notifications, "error", fault.message()), report, fault.line()));
        report.staleWaivers().forEach(waiver -> message(notifications, "warning", "Stale waiver: " + waiver));
        report.notes().forEach(note -> message(notifications, "note", note));
        message(notifications, "note", report.summary());

        ArrayNode results = run.putArray("results");
        for (Review review : report.reviews()) {
            for (Finding finding : review.findings()) {
                add(results, report, review, finding)
                        .put("ruleIndex", ids.indexOf(finding.rule().id()));
            }
        }
        return log;
    }

    private static void describe(Rule rule, ObjectNode json) {
        json.put("id", rule.id());
        json.putObject("shortDescription").put("text", rule.title());
        json.putObject("fullDescription").put("text", rule.explanation());
        json.putObject("help").put("text", rule.remedy() + "\n- " + String.join("\n- ", rule.checklist()));
        json.putObject("defaultConfiguration").put("level", level(rule));
        json.putObject("properties")
                .put("security-severity", score(rule.severity()))
                .set("tags", Json.array(List.of("security", WireNames.of(rule.category()))));
    }

    private static ObjectNode add(ArrayNode results, Report report, Review review, Finding finding) {
        Rule rule = finding.rule();
        String subject = Report.nameOf(review);
        ObjectNode result = message(
                        results,
                        level(rule),
                        rule.title() + ": " + subject + ", " + finding.field() + ": " + finding.evidence())
                .put("ruleId", rule.id());
        locate(result, report, finding.line())
                .putArray("logicalLocations")
                .addObject()
                .put("name", review.name())
                .put("fullyQualifiedName", review.name() + "." + finding.field());
        result.putObject("partialFingerprints")
                .put("finding/v1", Sha256.hex(rule.id() + "\n" + subject + "\n" + finding.field()));
        result.putObject("properties")
                .put("severity", WireNames.of(rule.severity()))
                .put("digest", review.digest());
        // Either every result of a run has this list, or none has.
        ArrayNode suppressions = result.putArray("suppressions");
        if (finding.waiver() != null) {
            suppressions.addObject().put("kind", "external").put("justification", finding.waiver());
        }
        return result;
    }

    /** In a message, square brackets would make a link and braces a placeholder. */
    private static ObjectNode message(ArrayNode list, String level, String text) {
        ObjectNode json = list.addObject().put("level", level);
        String escaped = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]");
        json.putObject("message").put("text", escaped.replace("{", "{{").replace("}", "}}"));
        return json;
    }

    private static ObjectNode locate(ObjectNode json, Report report, int line) {
        ObjectNode location = json.putArray("locations").addObject();
        ObjectNode physical = location.putObject("physicalLocation");
        String path = URLEncoder.encode(report.source(), StandardCharsets.UTF_8)
                .replace("+", "%20")
                .replace("%2F", "/");
        physical.putObject("artifactLocation").put("uri", path.startsWith("/") ? "file://" + path : path);
        if (line > 0) {
            physical.putObject("region").put("startLine", line);
        }
        return location;
    }

    private static String level(Rule rule) {
        if (rule.blocks() || rule.severity() == Severity.CRITICAL) {
            return "error";
        }
        return rule.severity() == Severity.LOW ? "note" : "warning";
    }

    /** Within the bands by which code scanning names a severity. */
    private static String score(Severity severity) {
        return switch (severity) {
            case LOW -> "2.0";
            case MEDIUM -> "5.5";
            case HIGH -> "8.0";
            case CRITICAL -> "9.5";
        };
    }
}
