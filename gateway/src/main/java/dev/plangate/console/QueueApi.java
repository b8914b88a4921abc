package dev.plangate.console;

import dev.plangate.approval.ApprovalQueue;
import dev.plangate.document.Json;
import dev.plangate.document.WireNames;
import dev.plangate.identity.Person;
import java.util.concurrent.CompletableFuture;

/** The queue, for scripts. The queue itself decides who sees and answers what. */
final class QueueApi extends Feature {
    private final ApprovalQueue queue;

    QueueApi(ConsoleParts parts) {
        this.queue = parts.queue();
    }

    @Override
    void mount(Mounts on) {
        on.api(Audience.EVERY_PERSON)
                .get("/api/v1/approvals", (person, request, id) -> list(person, request))
                .get("/api/v1/approvals/{id}", (person, request, id) -> show(person, id))
                .post("/api/v1/approvals/{id}", this::answer);
    }

    private CompletableFuture<Response> list(Person person, Request request) {
        return switch (request.query().allowOnly("view").get("view", "full")) {
            case "full" ->
                queue.listWhenSettled(person)
                        .thenApply(items -> Response.json(() -> ApiJson.items(items, ApiJson::item)));
            case "ids" -> queue.refs(person).thenApply(refs -> Response.json(() -> ApiJson.items(refs, ApiJson::ref)));
            default -> throw Problem.badRequest("The parameter \"view\" is full or ids.");
        };
    }

    private CompletableFuture<Response> show(Person person, String id) {
        return queue.find(person, id).thenApply(item -> Response.json(() -> ApiJson.item(item)));
    }

    private CompletableFuture<Response> answer(Person person, Request request, String id) {
        return request.body()
                .thenApply(AnswerForm::of)
                .thenCompose(form -> queue.answer(person, id, form.whole())
                        .thenApply(effect -> Response.json(() -> Json.object()
                                .put("id", id)
                                .put("answer", WireNames.of(form.choice()))
                                .put("answered_by", person.name())
                                .put("effect", WireNames.of(effect)))));
    }
}
