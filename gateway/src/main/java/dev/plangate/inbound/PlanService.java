package dev.plangate.inbound;

import dev.plangate.approval.Obstacle;
import dev.plangate.approval.PlanApprovals;
import dev.plangate.approval.PlanJson;
import dev.plangate.approval.PlanQueries;
import dev.plangate.document.Durations;
import dev.plangate.document.Field;
import dev.plangate.document.InvalidFieldException;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.gate.Rules;
import dev.plangate.http.Exchange;
import dev.plangate.io.Body;
import dev.plangate.io.BodyTooLargeException;
import dev.plangate.io.BufferBudget;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.io.Workers;
import dev.plangate.protocol.Mcp;
import dev.plangate.store.PlanStatus;
import dev.plangate.store.RunRef;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Supplier;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code /plans}: an orchestrator proposes a plan with its agent's key, follows it, and collects its token. */
public final class PlanService {
    private static final String ROOT = "/plans";
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(60);

    @SuppressWarnings("ArrayRecordComponent") // Handed over without a copy, and never compared.
    private record Response(HttpResponseStatus status, byte[] json) {
        Response(HttpResponseStatus status, JsonNode json) {
            this(status, Json.bytes(json));
        }
    }

    private final PlanApprovals plans;
    private final Supplier<Rules> rules;
    private final Traffic traffic;
    private final BufferBudget budget;
    private final Workers workers;

    public PlanService(
            PlanApprovals plans, Supplier<Rules> rules, Traffic traffic, BufferBudget budget, Workers workers) {
        this.plans = plans;
        this.rules = rules;
        this.traffic = traffic;
        this.budget = budget;
        this.workers = workers;
    }

    static boolean serves(String path) {
        return path.equals(ROOT) || path.startsWith(ROOT + "/");
    }

    /** On the exchange's loop. {@code identify} finds the agent by the rules that stand, or throws a {@link Rejection}. */
    void serve(Exchange exchange, Supplier<RequestHead> identify) {
        RequestHead head = identify.get();
        Rejection shed = traffic.enter(head.agentName());
        if (shed != null) {
            traffic.turnAway(exchange, head.agentName(), shed);
            return;
        }
        Body body = new Body(PlanApprovals.LARGEST_PROPOSAL, budget.forRequestOf(head.agentName()));
        CompletableFuture<Void> givenUp = new CompletableFuture<>();
        exchange.whenDisconnected(() -> givenUp.complete(null));
        CompletableFuture<Response> response = exchange.readBody(body)
                .thenCompose(whole -> route(exchange, identify.get(), whole, givenUp))
                .exceptionally(failure -> explain(Futures.cause(failure)));
        CompletableFuture<Response> onLoop = EventLoops.resumeOn(exchange.loop(), response);
        Futures.then(
                onLoop.thenAccept(ready -> {
                    // The key may have been taken away during a long wait, and the answer may hold a token.
                    var unused = identify.get();
                    exchange.responseHeaders().set(HttpHeaderNames.CACHE_CONTROL, "no-store");
                    exchange.respond(ready.status(), Mcp.JSON, ready.json());
                }),
                sent -> {},
                failure -> traffic.turnAway(exchange, head.agentName(), Rejection.of(failure)));
        Futures.always(onLoop, () -> {
            body.close();
            traffic.leave(head.agentName());
        });
    }

    private CompletableFuture<Response> route(
            Exchange exchange, RequestHead head, Body body, CompletableFuture<?> givenUp) {
        List<String> path = List.of(exchange.path().substring(ROOT.length()).split("/", 0));
        String id = path.size() > 1 ? path.get(1) : "";
        String shape = path.size() <= 1 ? "" : "/ID" + exchange.path().substring(ROOT.length() + 1 + id.length());
        String agent = head.agentName();
        Field query = query(exchange);
        return switch (exchange.method() + " " + ROOT + shape) {
            case "POST /plans" -> submit(head, body, patience(query), givenUp);
            case "GET /plans" ->
                ok(
                        plans.list(PlanQueries.read(query.allowOnly("run", "status", "before", "limit"), agent)),
                        PlanJson::of);
            case "GET /plans/ID" -> show(agent, id, patience(query), givenUp);
            case "GET /plans/ID/report" -> ok(plans.report(agent, id), PlanJson::of);
            case "POST /plans/ID/revoke" ->
                plans.revoke(agent, id).thenCompose(revoked -> show(agent, id, Duration.ZERO, givenUp));
            default ->
                throw new ApiError(
                        HttpResponseStatus.NOT_FOUND,
                        "not_found",
                        "Use POST /plans, GET /plans, GET /plans/ID, GET /plans/ID/report or POST /plans/ID/revoke.");
        };
    }

    private CompletableFuture<Response> submit(
            RequestHead head, Body body, Duration patience, CompletableFuture<?> givenUp) {
        head.requireJsonBody();
        RunRef run = new RunRef(head.agentName(), head.run());
        return workers.run(() -> parse(body))
                .thenCompose(plan -> plans.proposeWith(head.caller().token(), run, null, plan))
                .thenCompose(submission -> show(run.agent(), ApiError.unlessTaken(submission), patience, givenUp));
    }

    private CompletableFuture<Response> show(String agent, String id, Duration patience, CompletableFuture<?> givenUp) {
        return plans.await(agent, id, patience, givenUp).thenCompose(plan -> {
            CompletableFuture<Optional<String>> token = plan.status() == PlanStatus.APPROVED
                    ? plans.token(agent, id)
                    : CompletableFuture.completedFuture(Optional.empty());
            return ok(token, signed -> {
                ObjectNode json = PlanJson.of(plan).put("link", rules.get().consoleLink() + "/approvals/" + id);
                signed.ifPresent(text -> json.put("token", text));
                return json;
            });
        });
    }

    private <T> CompletableFuture<Response> ok(CompletableFuture<T> value, Function<T, JsonNode> shape) {
        return value.thenCompose(found -> workers.run(() -> new Response(HttpResponseStatus.OK, shape.apply(found))));
    }

    private static JsonNode parse(Body body) {
        try {
            return Json.parse(body.toBytes());
        } catch (JacksonException e) {
            throw ApiError.badRequest("The body is not well-formed JSON, or repeats a key. Send the plan itself.");
        }
    }

    private static Field query(Exchange exchange) {
        ObjectNode query = Json.object();
        try {
            new QueryStringDecoder(exchange.target()).parameters().forEach((name, values) -> {
                if (values.size() > 1) {
                    throw ApiError.badRequest("The parameter " + SafeText.quote(name) + " is given twice.");
                }
                query.put(name, values.get(0));
            });
        } catch (IllegalArgumentException e) {
            throw ApiError.badRequest("A percent sign is not followed by two hexadecimal digits; write it as %25.");
        }
        return Field.root(query);
    }

    private static Duration patience(Field query) {
        Field wait = query.allowOnly("wait").get("wait");
        Duration patience = wait.or(Duration.ZERO, Field::duration);
        if (patience.compareTo(LONGEST_WAIT) > 0) {
            throw wait.error("at most " + Durations.format(LONGEST_WAIT));
        }
        return patience;
    }

    /** What is not about plans is left to {@link Rejection}. */
    private static Response explain(Throwable failure) {
        ApiError problem;
        if (failure instanceof ApiError known) {
            problem = known;
        } else if (failure instanceof Obstacle obstacle) {
            problem = new ApiError(HttpResponseStatus.NOT_FOUND, "not_found", obstacle.getMessage());
        } else if (failure instanceof InvalidFieldException field) {
            problem = ApiError.badRequest("The query is wrong: " + field.getMessage() + ".");
        } else if (failure instanceof BodyTooLargeException large) {
            problem = new ApiError(
                    HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE,
                    "too_large",
                    "A plan has at most " + large.limit() + " bytes.");
        } else if (failure instanceof CancellationException) {
            problem = ApiError.badRequest("The client left before the answer.");
        } else {
            throw new CompletionException(failure);
        }
        return new Response(problem.status(), problem.json());
    }
}
