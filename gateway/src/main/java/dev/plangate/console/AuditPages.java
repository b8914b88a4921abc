package dev.plangate.console;

import dev.plangate.console.page.AuditForm;
import dev.plangate.console.page.Link;
import dev.plangate.store.AuditQuery;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The search of the audit log, and one call's story. */
final class AuditPages extends Feature {
    private static final int ROWS = 50;
    private static final int BARS = 60;

    private final AuditDesk desk;

    AuditPages(AuditDesk desk) {
        this.desk = desk;
    }

    @Override
    void mount(Mounts on) {
        on.link(60, new Link("audit", "Audit", "search"), Audience.OVERSEERS);
        on.pages(Audience.OVERSEERS)
                .get("/audit", (visit, request, id) -> search(visit, request.query()))
                .get("/audit/export", (visit, request, id) -> desk.export(request.query()))
                .get(
                        "/audit/calls/{id}",
                        (visit, request, id) ->
                                desk.story(id).thenCompose(story -> visit.page("auditStory", Map.of("story", story))));
    }

    private CompletableFuture<Response> search(Visit visit, Parameters given) {
        Map<String, String> filters = AuditDesk.filters(given, "before");
        long before = AuditDesk.before(given);
        if (given.get("type") == null && filters.isEmpty()) {
            filters.put("type", "decision");
        }
        AuditQuery query;
        try {
            query = desk.query(filters);
        } catch (Problem slip) {
            // The form comes back as it was filled in.
            return visit.page("audit", Map.of("form", new AuditForm(filters), "slip", slip.getMessage()))
                    .thenApply(slip::as);
        }
        return desk.find(query, before, ROWS)
                .thenCombine(
                        desk.count(query, BARS),
                        (page, counts) -> Map.<String, Object>of(
                                "form",
                                new AuditForm(filters),
                                "page",
                                page,
                                "counts",
                                counts,
                                "mostExported",
                                AuditDesk.MOST_EXPORTED))
                .thenCompose(parameters -> visit.page("audit", parameters));
    }
}
