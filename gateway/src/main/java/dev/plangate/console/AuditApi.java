package dev.plangate.console;

import dev.plangate.audit.StoredRecords;
import dev.plangate.decision.Decision;
import dev.plangate.document.Json;
import dev.plangate.store.AuditQuery;
import dev.plangate.store.AuditSearch;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The audit log, for scripts. */
final class AuditApi extends Feature {
    private final AuditDesk desk;

    AuditApi(AuditDesk desk) {
        this.desk = desk;
    }

    @Override
    void mount(Mounts on) {
        on.api(Audience.OVERSEERS)
                .get("/api/v1/audit", (person, request, id) -> find(request.query()))
                .get("/api/v1/audit/counts", (person, request, id) -> count(request.query()))
                .get("/api/v1/audit/export", (person, request, id) -> desk.export(request.query()))
                .get("/api/v1/audit/calls/{id}", (person, request, id) -> story(id));
    }

    private CompletableFuture<Response> find(Parameters given) {
        AuditQuery query = desk.query(AuditDesk.filters(given, "before", "limit"));
        return desk.find(query, AuditDesk.before(given), (int) AuditDesk.number(given, "limit", 100, 1, 1_000))
                .thenApply(page -> Response.json(() -> {
                    ObjectNode json = Json.object();
                    ArrayNode items = json.putArray("items");
                    page.lines().forEach(line -> items.add(StoredRecords.read(line.json())));
                    return json.put("next", page.next()).put("timed_out", page.timedOut());
                }));
    }

    private CompletableFuture<Response> count(Parameters given) {
        AuditQuery query = desk.query(AuditDesk.filters(given, "buckets"));
        return desk.count(query, (int) AuditDesk.number(given, "buckets", 60, 2, 1_000))
                .thenApply(counts -> Response.json(() -> {
                    ObjectNode json =
                            Json.object().put("step_seconds", counts.step().toSeconds());
                    ArrayNode buckets = json.putArray("buckets");
                    for (AuditSearch.Bucket bucket : counts.buckets()) {
                        ObjectNode item =
                                buckets.addObject().put("start", bucket.start().toString());
                        for (Decision decision : Decision.values()) {
                            item.put(decision.wireName(), bucket.count(decision));
                        }
                    }
                    return json.put("timed_out", counts.timedOut());
                }));
    }

    private CompletableFuture<Response> story(String id) {
        return desk.story(id)
                .thenApply(story -> Response.json(() -> Json.object()
                        .set("id", story.subject().get("id"))
                        .put("held_at", Objects.toString(story.heldAt(), null))
                        .set("records", Json.array().addAll(story.records()))
                        .put("complete", story.complete())));
    }
}
