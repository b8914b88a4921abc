package dev.plangate.console;

import dev.plangate.approval.ApprovalQueue;
import dev.plangate.approval.PlanBook;
import dev.plangate.approval.PlanJson;
import dev.plangate.approval.PlanQueries;
import dev.plangate.card.Edits;
import dev.plangate.document.Field;
import dev.plangate.document.InvalidFieldException;
import dev.plangate.document.Json;
import dev.plangate.identity.Person;
import dev.plangate.inbound.ApiError;
import dev.plangate.io.Workers;
import dev.plangate.store.ProposalStore;
import dev.plangate.store.RunRef;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Proposed plans, for scripts. The book and the queue decide who sees and does what. No route here gives a token. */
final class PlansApi extends Feature {
    private static final String PLANS = "/api/v1/plans";
    private static final List<String> FILTERS = List.of("agent", "run", "status", "before", "limit");
    private static final int LONGEST_RUN = 256;

    private final PlanBook book;
    private final ApprovalQueue queue;
    private final Workers workers;

    PlansApi(ConsoleParts parts) {
        this.book = parts.plans();
        this.queue = parts.queue();
        this.workers = parts.workers();
    }

    /** A plan is far larger than anything else that the console is sent. */
    static boolean takesAPlan(String path) {
        return path.equals(PLANS);
    }

    @Override
    void mount(Mounts on) {
        on.api(Audience.EVERY_PERSON)
                .get(PLANS, (person, request, id) -> list(person, request))
                .post(PLANS, (person, request, id) -> submit(person, request))
                .get(PLANS + "/{id}", (person, request, id) -> show(person, id))
                .get(PLANS + "/{id}/report", (person, request, id) -> report(person, id))
                .post(PLANS + "/{id}/preview", this::preview);
    }

    private CompletableFuture<Response> list(Person person, Request request) {
        Parameters given = request.query().allowOnly(FILTERS.toArray(String[]::new));
        ObjectNode filters = Json.object();
        FILTERS.forEach(name -> filters.put(name, given.get(name)));
        ProposalStore.Query query;
        try {
            query = PlanQueries.read(Field.root(filters), given.get("agent"));
        } catch (InvalidFieldException e) {
            throw Problem.badRequest("The query is wrong: " + e.getMessage() + ".");
        }
        return book.list(person, query).thenApply(plans -> Response.json(() -> PlanJson.of(plans)));
    }

    private CompletableFuture<Response> submit(Person person, Request request) {
        Parameters query = request.query().allowOnly("agent", "run");
        String agent = query.get("agent", "");
        String run = query.get("run", "");
        if (agent.isEmpty() || run.length() > LONGEST_RUN) {
            throw Problem.badRequest("Name the agent that will use the plan with ?agent=NAME. A run's label, in &run=,"
                    + " has at most " + LONGEST_RUN + " characters.");
        }
        return json(request)
                .thenCompose(plan -> book.submit(person, new RunRef(agent, run.isEmpty() ? null : run), plan))
                .thenCompose(submission -> show(person, ApiError.unlessTaken(submission)));
    }

    private CompletableFuture<Response> show(Person person, String id) {
        return book.show(person, id).thenApply(item -> Response.json(() -> ApiJson.item(item)));
    }

    private CompletableFuture<Response> report(Person person, String id) {
        return book.report(person, id).thenApply(report -> Response.json(() -> PlanJson.of(report)));
    }

    private CompletableFuture<Response> preview(Person person, Request request, String id) {
        return json(request)
                .thenCompose(edits -> queue.preview(person, id, Edits.read(Field.root(edits))))
                .thenApply(card -> Response.json(() -> PlanJson.of(card)));
    }

    private CompletableFuture<JsonNode> json(Request request) {
        return request.body().thenCompose(body -> workers.run(() -> JsonBody.parse(body, "one object")));
    }
}
