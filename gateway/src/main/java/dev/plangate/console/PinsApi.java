package dev.plangate.console;

import dev.plangate.approval.ToolItems;
import dev.plangate.catalog.Catalog;
import dev.plangate.config.LockFile;
import dev.plangate.document.Field;
import dev.plangate.identity.Person;
import java.util.concurrent.CompletableFuture;

/** Diffs, approval of a whole server or against a block, and the lock, for scripts. */
final class PinsApi extends Feature {
    private final Catalog catalog;
    private final PinLookup lookup;
    private final ToolItems tools;

    PinsApi(ConsoleParts parts) {
        this.catalog = parts.catalog();
        this.lookup = new PinLookup(catalog);
        this.tools = new ToolItems(catalog, parts.store().pins());
    }

    @Override
    void mount(Mounts on) {
        on.api(Audience.OVERSEERS)
                .get(
                        "/api/v1/pins/{id}",
                        (person, request, server) -> lookup.server(server)
                                .thenApply(offered -> Response.json(() -> PinJson.waiting(offered))))
                .get(
                        "/api/v1/pins/{id}/versions",
                        (person, request, server) -> lookup.history(server, request.query())
                                .thenApply(asked ->
                                        Response.json(() -> PinJson.history(asked.history(), asked.compare()))))
                .get(
                        "/api/v1/lock",
                        (person, request, id) -> catalog.allSettled()
                                .thenCompose(settled -> catalog.lock())
                                .thenApply(lock -> Response.json(() -> LockFile.toJson(lock))));
        // As in the queue, these refuse anyone but an admin themselves.
        on.api(Audience.EVERY_PERSON)
                .post("/api/v1/pins/{id}/approve", this::approveAll)
                .post("/api/v1/approvals/{id}/unblock", this::unblock);
    }

    private CompletableFuture<Response> approveAll(Person person, Request request, String server) {
        return only("shown", request)
                .thenCompose(
                        shown -> lookup.server(server).thenCompose(known -> tools.approveAll(person, server, shown)))
                .thenApply(results -> Response.json(() -> ApiJson.items(results, PinJson::result)));
    }

    private CompletableFuture<Response> unblock(Person person, Request request, String id) {
        return only("reason", request)
                .thenCompose(reason -> tools.unblock(person, id, reason))
                .thenApply(result -> Response.json(() -> PinJson.result(result)));
    }

    private static CompletableFuture<String> only(String member, Request request) {
        return request.body()
                .thenApply(body -> Field.root(JsonBody.parse(body, "{\"" + member + "\": \"...\"}")))
                .thenApply(json -> json.allowOnly(member).get(member).text());
    }
}
