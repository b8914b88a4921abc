package dev.plangate.console;

import dev.plangate.approval.ApprovalQueue;
import dev.plangate.catalog.Catalog;
import dev.plangate.document.Json;
import dev.plangate.document.WireNames;
import dev.plangate.identity.Person;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** {@code /api/v1}. A stranger gets 401 on every path, and so learns nothing. */
final class Api implements Section {
    private final Authenticator authenticator;
    private final ApprovalQueue queue;
    private final Catalog catalog;
    private final Routes<Person> routes;

    Api(Authenticator authenticator, ApprovalQueue queue, Catalog catalog, Revocations revocations) {
        this.authenticator = authenticator;
        this.queue = queue;
        this.catalog = catalog;
        this.routes = new Routes<Person>()
                .get("/api/v1/approvals", (person, request, id) -> list(person, request))
                .get("/api/v1/approvals/{id}", (person, request, id) -> show(person, id))
                .post("/api/v1/approvals/{id}", this::answer)
                .get("/api/v1/tools", (person, request, id) -> tools())
                .post("/api/v1/plans/{id}/revoke", revocations::revoke)
                .get("/api/v1/openapi.json", (person, request, id) -> description());
    }

    @Override
    public CompletableFuture<Response> serve(Request request) {
        return authenticator.identify(request).thenCompose(person -> routes.dispatch(person, request));
    }

    @Override
    public Response explain(Request request, Problem problem) {
        return problem.asJson();
    }

    List<String> routes() {
        return routes.describe();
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
                .thenApply(body -> AnswerForm.ofJson(body.text()))
                .thenCompose(form -> queue.answer(person, id, form.choice(), form.note())
                        .thenApply(taken -> Response.json(() -> Json.object()
                                .put("id", id)
                                .put("answer", WireNames.of(form.choice()))
                                .put("answered_by", person.name()))));
    }

    private CompletableFuture<Response> tools() {
        return catalog.allSettled().thenApply(settled -> Response.json(() -> ApiJson.tools(catalog.snapshot())));
    }

    private static CompletableFuture<Response> description() {
        return CompletableFuture.completedFuture(Response.resource("openapi.json", Response.JSON));
    }
}
