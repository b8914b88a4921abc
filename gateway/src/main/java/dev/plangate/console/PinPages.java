package dev.plangate.console;

import dev.plangate.approval.QueueItem;
import dev.plangate.approval.ToolItems;
import dev.plangate.catalog.CatalogEntry;
import dev.plangate.catalog.Ruling;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A page for all that waits on one server, and one for the versions of one tool. */
final class PinPages extends Feature {
    private final PinLookup lookup;
    private final ToolItems tools;

    PinPages(ConsoleParts parts) {
        this.lookup = new PinLookup(parts.catalog());
        this.tools = new ToolItems(parts.catalog(), parts.store().pins());
    }

    @Override
    void mount(Mounts on) {
        on.pages(Audience.OVERSEERS)
                .get("/pins/{id}", (visit, request, server) -> waiting(visit, server))
                .get("/pins/{id}/versions", this::versions);
        on.pages(Audience.ADMINS)
                .post("/pins/{id}/approve", this::approveAll)
                .post("/approvals/{id}/unblock", this::unblock);
    }

    private CompletableFuture<Response> waiting(Visit visit, String server) {
        return lookup.server(server)
                .thenCompose(offered -> visit.page(
                        "pinsWaiting",
                        () -> Map.of(
                                "server", server,
                                "shown", PinJson.shown(offered),
                                "items",
                                        items(
                                                visit,
                                                offered.everything()
                                                        .filter(entry ->
                                                                entry.status().awaitsPerson())))));
    }

    private CompletableFuture<Response> versions(Visit visit, Request request, String server) {
        return lookup.history(server, request.query())
                .thenCompose(asked -> visit.page(
                        "pinVersions",
                        () -> Map.of(
                                "history", asked.history(),
                                "compared", Optional.ofNullable(asked.compare()),
                                "items", items(visit, asked.history().offered().stream()))));
    }

    private CompletableFuture<Response> approveAll(Visit visit, Request request, String server) {
        return request.form()
                .thenCompose(form -> lookup.server(server)
                        .thenCompose(known -> tools.approveAll(visit.person(), server, form.get("shown", ""))))
                .thenApply(results -> visit.done("pins/" + server, summary(results)));
    }

    private CompletableFuture<Response> unblock(Visit visit, Request request, String id) {
        return request.form()
                .thenCompose(form -> tools.unblock(visit.person(), id, form.get("reason", "")))
                .thenApply(result -> visit.done("", "Your reason is on the record. " + summary(List.of(result))));
    }

    private static List<QueueItem.OfferedTool> items(Visit visit, Stream<CatalogEntry> entries) {
        return entries.map(entry -> ToolItems.item(visit.person(), entry)).toList();
    }

    private static String summary(List<Ruling.Result> results) {
        long approved = results.stream()
                .filter(result -> result.outcome() == Ruling.Outcome.APPROVED)
                .count();
        long waiting = results.size() - approved;
        return "Approved: " + approved + "." + (waiting == 0 ? "" : " Waiting for a second admin: " + waiting + ".");
    }
}
