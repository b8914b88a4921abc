package dev.plangate.gate;

import dev.plangate.approval.Obstacle;
import dev.plangate.approval.PlanApprovals;
import dev.plangate.approval.PlanView;
import dev.plangate.approval.Submission;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Field;
import dev.plangate.document.InvalidFieldException;
import dev.plangate.document.Json;
import dev.plangate.document.WireNames;
import dev.plangate.io.Futures;
import dev.plangate.io.Workers;
import dev.plangate.proposal.ProposalGuide;
import dev.plangate.protocol.ErrorCode;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import dev.plangate.store.PlanStatus;
import dev.plangate.store.ProposalStore;
import dev.plangate.store.RunRef;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The gateway's own tools, which every endpoint has. They reach no server, so they need no grant and no plan. */
final class PlanTools {
    static final String PROPOSE = "plangate_propose_plan";
    static final String STATUS = "plangate_plan_status";

    /** Built when tools are first listed. */
    private static final class Listings {
        static final JsonNode STATUS_INPUT = Json.parse("""
                {"type": "object", "properties": {
                  "id": {"type": "string", "description": "The plan's id. Default: the plan that you proposed last."},
                  "wait": {"type": "boolean", "description": "Wait a while for a person's answer. Default: false."}}}
                """);

        static final List<RawJson> ALL = List.of(
                listing(PROPOSE, "Propose a plan", ProposalGuide.DESCRIPTION, ProposalGuide.schema(), false),
                listing(
                        STATUS,
                        "Check a plan",
                        "Tells how a plan that you proposed stands, how many calls each step has left, and what to do"
                                + " next. While a plan is pending, call this with wait: true.",
                        STATUS_INPUT,
                        true));

        static RawJson listing(String name, String title, String description, JsonNode input, boolean readOnly) {
            ObjectNode tool = Json.object()
                    .put("name", name)
                    .put("title", title)
                    .put("description", description)
                    .set("inputSchema", input);
            ObjectNode output = tool.putObject("outputSchema")
                    .put("type", "object")
                    .set("required", Json.array(List.of("id", "status")));
            ObjectNode members = output.putObject("properties");
            members.putObject("id").put("type", "string");
            members.putObject("message").put("type", "string").put("description", "Why, and what to do next.");
            members.putObject("status").put("type", "string").set("enum", Json.array(WireNames.all(PlanStatus.class)));
            tool.putObject("annotations")
                    .put("readOnlyHint", readOnly)
                    .put("destructiveHint", false)
                    .put("idempotentHint", true)
                    .put("openWorldHint", false);
            return RawJson.of(tool);
        }
    }

    /** Before a plan's id. It gives no more than the status tool does, so it needs no protection. */
    private static final String INVITED_TO = "plangate.invited.";

    private final Invitations invitations = new Invitations("A plan");
    private final PlanApprovals plans;
    private final Workers workers;
    private final Endings endings;

    PlanTools(PlanApprovals plans, Workers workers, Endings endings) {
        this.plans = plans;
        this.workers = workers;
        this.endings = endings;
    }

    static boolean has(String name) {
        return name.equals(PROPOSE) || name.equals(STATUS);
    }

    static List<RawJson> listings() {
        return Listings.ALL;
    }

    /** Call it on the call's loop; it completes there too, always with an answer. */
    CompletableFuture<Answer> call(Passage passage, String name) {
        passage.record().tool(null, name);
        return Futures.either(
                passage.resume(Futures.attempt(() -> arguments(passage.request()))
                        .thenCompose(arguments ->
                                name.equals(PROPOSE) ? propose(passage, arguments) : status(passage, arguments))),
                plan -> CompletableFuture.completedFuture(answer(passage, plan)),
                failure -> endings.refused(passage, refusal(failure)));
    }

    private CompletableFuture<JsonNode> arguments(HostRequest request) {
        if (Tasks.isRequested(request)) {
            throw Refusal.asError(
                    ErrorCode.METHOD_NOT_FOUND,
                    ReasonCode.ARGUMENTS_INVALID.because("This tool does not run as a task. Call it without one."));
        }
        if (Arguments.of(request.params()).size() > PlanApprovals.LARGEST_PROPOSAL) {
            throw Refusal.deny(ReasonCode.LIMIT_EXCEEDED.because("A proposal has at most "
                    + PlanApprovals.LARGEST_PROPOSAL + " bytes. Leave payloads out of it, or split it."));
        }
        return workers.runIf(Arguments.areLarge(request.params()), () -> Arguments.parse(request.params()));
    }

    private CompletableFuture<PlanView> propose(Passage passage, JsonNode proposal) {
        // The host's retry after an invitation must not propose again what has been answered meanwhile.
        String state = passage.request().params().string(Mcp.REQUEST_STATE);
        if (state != null && state.startsWith(INVITED_TO)) {
            return look(passage, state.substring(INVITED_TO.length()), true);
        }
        Sender sender = passage.sender();
        return plans.proposeWith(sender.token(), sender.runRef(), sender.server(), proposal)
                .thenCompose(submission -> {
                    if (submission instanceof Submission.Malformed malformed) {
                        throw Refusal.deny(ReasonCode.ARGUMENTS_INVALID.because(malformed.message()));
                    }
                    if (submission instanceof Submission.Refused refused) {
                        throw Refusal.deny(refused.reason());
                    }
                    return look(passage, ((Submission.Taken) submission).id(), true);
                });
    }

    private CompletableFuture<PlanView> status(Passage passage, JsonNode arguments) {
        Field given = Field.root(arguments).allowOnly("id", "wait");
        boolean wait = given.get("wait").or(false, Field::bool);
        String id = given.get("id").orNull(Field::text);
        if (id != null) {
            return look(passage, id, wait);
        }
        RunRef run = passage.sender().runRef();
        return plans.list(new ProposalStore.Query(run.agent(), run.storedLabel(), null, null, 1))
                .thenCompose(newest -> {
                    if (newest.isEmpty()) {
                        throw Refusal.deny(ReasonCode.ARGUMENTS_INVALID.because(
                                "id", "This run has proposed no plan yet. Call " + PROPOSE + " first."));
                    }
                    return look(passage, newest.get(0).stored().id(), wait);
                });
    }

    private CompletableFuture<PlanView> look(Passage passage, String id, boolean wait) {
        return passage.resume(
                        plans.await(passage.sender().agent().name(), id, Duration.ZERO, new CompletableFuture<>()))
                .thenCompose(plan -> wait && plan.status() == PlanStatus.PENDING
                        ? inviteAndHold(passage, plan)
                        : CompletableFuture.completedFuture(plan));
    }

    private CompletableFuture<PlanView> inviteAndHold(Passage passage, PlanView pending) {
        String agent = passage.sender().agent().name();
        Invitations.Invitation invitation = invitations.to(
                passage,
                id -> plans.await(agent, id, Duration.ZERO, new CompletableFuture<>())
                        .thenApply(plan -> plan.status() == PlanStatus.PENDING));
        if (invitation.send(pending.id())) {
            return CompletableFuture.completedFuture(pending);
        }
        return passage.resume(hold(passage, pending))
                .whenComplete((plan, failure) ->
                        invitation.holdEnded(failure == null && plan.status() != PlanStatus.PENDING));
    }

    /** A host that leaves withdraws nothing: the plan waits on, and takes effect when it is approved. */
    private CompletableFuture<PlanView> hold(Passage passage, PlanView pending) {
        HostRequest request = passage.request();
        Duration hold = passage.rules().configuration().approvals().hold();
        if (request.isAbandoned() || hold.isZero()) {
            return CompletableFuture.completedFuture(pending);
        }
        CompletableFuture<Void> givenUp = new CompletableFuture<>();
        request.watch(() -> givenUp.complete(null));
        CompletableFuture<PlanView> answered =
                plans.await(passage.sender().agent().name(), pending.id(), hold, givenUp);
        People.reportWaiting(passage, answered, pending.id());
        return answered.exceptionallyCompose(failure -> givenUp.isDone()
                ? CompletableFuture.completedFuture(pending)
                : CompletableFuture.failedFuture(failure));
    }

    private static Answer answer(Passage passage, PlanView plan) {
        RawObject invitation = passage.request().invitation();
        if (invitation != null && !passage.request().isCancelled()) {
            return Answer.of(new Message.Result(
                    passage.request().id(), invitation.with(Mcp.REQUEST_STATE, INVITED_TO + plan.id())));
        }
        String advice = PlanAdvice.on(plan, passage.sender().runRef(), People.link(passage, plan.id()));
        ObjectNode result = Json.object();
        result.putArray("content").addObject().put("type", "text").put("text", advice);
        // Some hosts show their model only this, so it repeats the text.
        result.putObject("structuredContent")
                .put("id", plan.id())
                .put("status", WireNames.of(plan.status()))
                .put("message", advice);
        HostRequest request = passage.request();
        return Answer.of(
                request.isCancelled()
                        ? null
                        : new Message.Result(request.id(), RawJson.of(result).open()));
    }

    private static Refusal refusal(Throwable failure) {
        if (failure instanceof InvalidFieldException field) {
            return Refusal.deny(
                    ReasonCode.ARGUMENTS_INVALID.because("The arguments are wrong: " + field.getMessage() + "."));
        }
        return failure instanceof Obstacle obstacle
                ? Refusal.deny(ReasonCode.ARGUMENTS_INVALID.because(obstacle.getMessage()))
                : Refusal.of(failure);
    }
}
