package dev.plangate.console;

import dev.plangate.approval.Choice;
import dev.plangate.approval.PlanAnswer;
import dev.plangate.card.Edits;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import dev.plangate.io.Body;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A person's answer as it arrives, from the API or from a page's form. */
record AnswerForm(
        Choice choice, @Nullable String note, @Nullable String card, Edits edits) {
    private static final int LONGEST_NOTE = 1_000;

    static AnswerForm of(Body body) {
        return read(JsonBody.parse(body, "{\"answer\": \"...\"}"));
    }

    static AnswerForm of(Parameters form) {
        return read(Json.object().put("answer", form.get("answer")).put("note", form.get("note")));
    }

    private static AnswerForm read(JsonNode json) {
        Field body = Field.root(json).allowOnly("answer", "note", "card_digest", "edits");
        String note = body.get("note").orNull(Field::text);
        if (note != null && note.length() > LONGEST_NOTE) {
            throw body.get("note").error("longer than " + LONGEST_NOTE + " characters");
        }
        return new AnswerForm(
                body.get("answer").choice(Choice.class),
                note,
                body.get("card_digest").orNull(Field::text),
                Edits.read(body.get("edits")));
    }

    PlanAnswer whole() {
        return new PlanAnswer(choice, note, card, edits);
    }
}
