package dev.plangate.approval;

import dev.plangate.card.Card;
import dev.plangate.card.Permission;
import dev.plangate.contract.Consequence;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.document.WireNames;
import dev.plangate.store.StoredPlan;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a list says of a plan, and who may answer it.
 *
 * @param goal the agent's words
 * @param owner the agent's
 * @param approvers as {@link Card#approvers}
 * @param consequence the gravest that it allows; null when it allows nothing
 * @param submittedBy the person who submitted it, unless its agent did
 */
public record PlanSummary(
        @Nullable String goal,
        @Nullable String owner,
        List<List<String>> approvers,
        int steps,
        @Nullable Consequence consequence,
        boolean amendment,
        @Nullable String submittedBy) {

    private static final int LONGEST_GOAL = 500;

    static PlanSummary of(Card card, @Nullable String owner, @Nullable String submittedBy) {
        String goal = card.goal();
        return new PlanSummary(
                goal == null || goal.length() <= LONGEST_GOAL ? goal : SafeText.excerpt(goal),
                owner,
                card.approvers(),
                card.steps().size(),
                card.will().stream()
                        .map(Permission::consequence)
                        .max(Comparator.naturalOrder())
                        .orElse(null),
                card.amendment(),
                submittedBy);
    }

    static PlanSummary of(StoredPlan plan) {
        Field json = Field.root(Json.parse(plan.summary()));
        return new PlanSummary(
                json.get("goal").orNull(Field::text),
                json.get("owner").orNull(Field::text),
                json.get("approvers").list(Field::texts),
                (int) json.get("steps").integer(0, Integer.MAX_VALUE),
                json.get("consequence").orNull(tier -> tier.choice(Consequence.class)),
                json.get("amendment").bool(),
                json.get("submitted_by").orNull(Field::text));
    }

    String toStored() {
        ObjectNode json = toJson();
        ArrayNode lists = json.putArray("approvers");
        approvers.forEach(selectors -> lists.add(Json.array(selectors)));
        return Json.text(json);
    }

    ObjectNode toJson() {
        return Json.object()
                .put("goal", goal)
                .put("owner", owner)
                .put("steps", steps)
                .put("consequence", consequence == null ? null : WireNames.of(consequence))
                .put("amendment", amendment)
                .put("submitted_by", submittedBy);
    }
}
