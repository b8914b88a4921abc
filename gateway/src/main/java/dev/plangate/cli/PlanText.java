package dev.plangate.cli;

import dev.plangate.card.Card;
import dev.plangate.card.CardText;
import dev.plangate.document.Plurals;
import dev.plangate.document.SafeText;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Plans for a terminal, from the API's JSON. Outside text is quoted, and stays on its line. */
final class PlanText {
    private PlanText() {}

    /** How it stands, its card, and how far it has come. */
    static List<String> of(JsonNode plan) {
        List<String> lines = new ArrayList<>();
        lines.add(line(plan));
        if (plan.hasNonNull("note")) {
            lines.add("  Note: " + SafeText.quote(plan.path("note").asString()));
        }
        lines.addAll(card(plan));
        boolean signed = plan.path("unattended").asBoolean(false)
                || (plan.hasNonNull("answered_by")
                        && !plan.path("status").asString().equals("denied"));
        if (signed) {
            lines.add("  Progress:");
            plan.path("progress")
                    .forEach(step ->
                            lines.add("    " + SafeText.quote(step.path("step").asString()) + ": "
                                    + calls(step.path("calls"), step.path("max_calls"))));
        }
        return lines;
    }

    /** {@code json} has {@code card} and {@code card_digest}. */
    static List<String> card(JsonNode json) {
        List<String> lines = new ArrayList<>();
        CardText.render(Card.fromJson(json.path("card")))
                .lines()
                .forEach(line -> lines.add(line.isEmpty() ? "" : "  " + line));
        lines.add("  Card: " + json.path("card_digest").asString());
        return lines;
    }

    static String line(JsonNode plan) {
        String status = plan.path("status").asString();
        String who = plan.path(status.equals("revoked") ? "revoked_by" : "answered_by")
                .stringValue(null);
        String how = who != null && !status.equals("expired") ? " by " + who : "";
        return plan.path("id").asString() + "  " + status + how
                + (plan.path("unattended").asBoolean(false) ? " (unattended)" : "")
                + (status.equals("pending") || status.equals("approved")
                        ? " until " + plan.path("expires").asString()
                        : "")
                + "  " + plan.path("agent").asString()
                + (plan.hasNonNull("run")
                        ? " in run " + SafeText.quote(plan.path("run").asString())
                        : "")
                + (plan.hasNonNull("goal")
                        ? "  " + SafeText.quote(plan.path("goal").asString())
                        : "");
    }

    static String calls(JsonNode made, JsonNode limit) {
        return limit.isNumber()
                ? made.asLong(0) + " of " + limit.asLong() + " calls"
                : Plurals.counted(made.asLong(0), "call");
    }
}
