package dev.plangate.gate.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import dev.plangate.gate.model.Reference.Approval;
import dev.plangate.gate.model.Reference.Asks;
import dev.plangate.gate.model.Reference.Call;
import dev.plangate.gate.model.Reference.Host;
import dev.plangate.gate.model.Reference.Plan;
import dev.plangate.gate.model.Reference.Question;
import dev.plangate.gate.model.Reference.Refused;
import dev.plangate.gate.model.Reference.Run;
import dev.plangate.gate.model.Reference.Runs;
import dev.plangate.gate.model.Reference.Step;
import dev.plangate.gate.model.Reference.Verdict;
import dev.plangate.plan.PlanSigner;
import dev.plangate.store.RunRef;
import dev.plangate.store.StoredRun;
import dev.plangate.testing.LocalGateway;
import dev.plangate.testing.LocalHost;
import dev.plangate.testing.LocalHost.Exchange;
import dev.plangate.testing.RecordingServer.Behaviour;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Does each thing to the gateway and to the {@link Reference}, and compares what hosts, people, the server and the audit
 * log then see. A run holds one call at a time, so that the order in which held calls go on cannot matter.
 */
final class Lockstep implements AutoCloseable {
    private record Held(Call call, Asks asks, Exchange exchange) {}

    final Reference reference = new Reference();
    /** What has happened, for a failure's message. */
    final List<String> story = new ArrayList<>();

    private final Rig rig;
    private final Consumer<String> reached;
    private final Map<Host, LocalHost> hosts = new HashMap<>();
    private final Map<Run, Held> held = new LinkedHashMap<>();
    private final Map<Approval, String> approvalIds = new HashMap<>();
    private final Map<Plan, String> planIds = new HashMap<>();
    private final Map<Plan, String> tokens = new HashMap<>();
    private final List<String> forwarded = new ArrayList<>();

    Lockstep(Rig rig, Consumer<String> reached) {
        this.rig = rig;
        this.reached = reached;
    }

    /** Gives what came of it: a decision, a reason code, or "asks". */
    String call(Call call, Behaviour behaviour) {
        story.add(describe(call.host()) + " calls " + call.tool() + " " + call.item()
                + (call.token() == null ? "" : " with " + describe(call.token())) + ", server " + behaviour);
        pass(1);
        rig.server.behave(behaviour);
        ObjectNode arguments = Json.object().put("item", call.item());
        Exchange exchange =
                reach(call.host()).call("shop__" + call.tool().wireName(), arguments, tokens.get(call.token()));
        String outcome = expect(call, exchange, reference.judge(call, null), behaviour, null);
        reached.accept((call.token() == null ? "call: " : "call with a token: ") + outcome);
        checkServer();
        return outcome;
    }

    void answer(Approval approval, String answer, Behaviour behaviour) {
        rig.server.behave(behaviour);
        Held waiting = held.get(approval.first.host().run());
        if (tell(approval, answer)
                && waiting != null
                && waiting.asks().approval().equals(approval)) {
            reached.accept("held, then " + answer + ": "
                    + release(waiting, reference.wake(waiting.call(), waiting.asks()), behaviour));
        }
        checkServer();
    }

    void sign(Plan plan) {
        PlanSigner.Issued issued = rig.gateway.sign(toJson(plan), plan.run.agent(), Rig.PERSON);
        tokens.put(plan, issued.token());
        add(plan, issued.id());
    }

    /** A plan that already waits must be joined. */
    void propose(Host host, Plan plan) {
        story.add(describe(host) + " proposes");
        ping(host);
        JsonNode reply = rig.holds()
                ? hosts.get(host).submit(toJson(plan))
                : hosts.get(host)
                        .call("plangate_propose_plan", toJson(plan), null)
                        .response()
                        .at("/result/structuredContent");
        if (reference.isFrozen(plan.run)) {
            assertThat(reply.has("id")).as("a frozen agent's proposal is taken").isFalse();
            return;
        }
        assertThat(reply.path("status").asString("")).as(reply::toString).isEqualTo("pending");
        if (planIds.containsKey(plan)) {
            assertThat(reply.path("id").asString()).isEqualTo(planIds.get(plan));
            reached.accept("proposal joined");
        } else {
            add(plan, reply.path("id").asString());
        }
    }

    void answer(Plan plan, boolean approved) {
        pass(1);
        String answer = approved ? "approve" : "deny";
        story.add("answer " + answer + " to " + describe(plan));
        reached.accept("answer " + answer + " to a plan that is " + reference.status(plan));
        post("/approvals/" + planIds.get(plan), Json.object().put("answer", answer), reference.answer(plan, approved));
    }

    void revoke(Plan plan) {
        story.add("revoke " + describe(plan));
        post("/plans/" + planIds.get(plan) + "/revoke", Json.object(), 200);
        reference.revoke(plan);
    }

    void revoke(Approval sessionApproval) {
        story.add("revoke " + describe(sessionApproval));
        post("/session-approvals/" + approvalIds.get(sessionApproval) + "/revoke", Json.object(), 200);
        sessionApproval.session.grants.remove(sessionApproval);
    }

    /** If it is held. */
    void cancel(Call call) {
        cancelHeld(call::equals);
    }

    /** A freeze has every held call judged again, which for those that it spares could race with the next move. */
    void freeze(String what) {
        cancelHeld(call -> Set.of("ann", "bob").contains(what)
                && !call.host().run().agent().equals(what));
        story.add("freeze " + what);
        post("/freezes", freezeOf(what).put("reason", "A test."), 200);
        reference.frozen.add(what);
        releaseAll("a freeze");
    }

    void liftFreezes() {
        for (String what : List.copyOf(reference.frozen)) {
            story.add("unfreeze " + what);
            post("/freezes/lift", freezeOf(what), 200);
            reference.frozen.remove(what);
        }
    }

    /** By a reload. When holds become zero, held calls are judged again and can wait no longer. */
    void switchHold() {
        story.add(rig.holds() ? "holds end" : "holds begin");
        rig.server.behave(Behaviour.OK);
        rig.switchHold();
        releaseAll("the hold ends");
    }

    void restart() {
        story.add("restart");
        rig.gateway.restart();
        for (Held waiting : List.copyOf(held.values())) {
            held.remove(waiting.call().host().run());
            expectPending(waiting.exchange(), waiting.asks());
            ping(waiting.call().host());
            reached.accept("held, then a restart");
        }
    }

    /** Every call and approval of a plan lets a millisecond pass first, so that they have an order. Hosts cancel the held calls that would expire. */
    void pass(long millis) {
        cancelHeld(call -> held.get(call.host().run()).asks().approval().expires <= reference.now + millis);
        advance(millis);
    }

    /** Takes up to a real second, until the gateway next looks for what has expired. */
    void outwait(Call call) {
        cancelHeld(other -> !other.equals(call));
        Held waiting = held.get(call.host().run());
        long left = waiting.asks().approval().expires - reference.now;
        advance((left / Reference.MINUTE + 1) * Reference.MINUTE);
        reached.accept("held, then nobody answers: " + release(waiting, new Refused("approval_expired"), Behaviour.OK));
    }

    void endSession(Host host) {
        ping(host);
        story.add(describe(host) + " ends its session");
        Held waiting = held.get(host.run());
        if (waiting != null && waiting.call().host().equals(host)) {
            held.remove(host.run());
            assertThat(decisionAfter(host.run(), hosts.get(host)::endSession)
                            .path("decision")
                            .asString())
                    .isEqualTo("pending");
            waiting.exchange().hangUp();
        } else {
            hosts.get(host).endSession();
        }
        reference.sessions.get(host).ended = true;
    }

    void endRunOf(Host host) {
        ping(host);
        Run run = host.run();
        story.add("end the run of " + describe(host));
        Runnable end = () ->
                post("/runs/" + StoredRun.idOf(new RunRef(run.agent(), run.label())) + "/end", Json.object(), 200);
        Held waiting = held.remove(run);
        if (waiting != null) {
            assertThat(codesOf(decisionAfter(run, end))).containsExactly("approval_denied");
            reached.accept("held, then its run ends");
            waiting.exchange().hangUp();
        } else {
            end.run();
        }
        reference.end(run);
    }

    void ping(Host host) {
        assertThat(reach(host).ping()).isEqualTo(200);
    }

    /** The queue, and how each proposed plan stands. */
    void checkConsole() {
        List<String> waiting = new ArrayList<>();
        reference.approvals.stream()
                .filter(reference::isWaiting)
                .forEach(approval -> waiting.add(approvalIds.get(approval)));
        Map<String, String> statuses = new HashMap<>();
        rig.api("/plans?limit=" + (reference.plans.size() + 1), null)
                .body()
                .path("items")
                .forEach(item -> statuses.put(
                        item.path("id").asString(), item.path("status").asString()));
        for (Plan plan : reference.plans) {
            if (!plan.presented) {
                String status = statuses.get(planIds.get(plan));
                assertThat(status).as(describe(plan)).isEqualTo(reference.status(plan));
                reached.accept("a plan is " + status);
                if (status.equals("pending")) {
                    waiting.add(planIds.get(plan));
                }
            }
        }
        assertThat(rig.api("/approvals?view=ids", null).body().findValuesAsString("id"))
                .as("the queue")
                .containsExactlyInAnyOrderElementsOf(waiting);
        checkServer();
    }

    @Override
    public void close() {
        held.values().forEach(waiting -> waiting.exchange().hangUp());
        hosts.values().forEach(LocalHost::close);
    }

    /** {@code earlier} is the approval that the call was held for until now. */
    private String expect(
            Call call, Exchange exchange, Verdict verdict, Behaviour behaviour, @Nullable String earlier) {
        if (verdict instanceof Refused refused) {
            story.add("    expect " + refused.codes());
            List<String> codes = codesOf(notice(exchange, "deny"));
            if (codes.size() > 1 && call.host().run().agent().equals(Reference.STRICT_AGENT)) {
                // It comes beside the reason why no step serves.
                codes = codes.stream()
                        .filter(code -> !code.equals("plan_required"))
                        .toList();
            }
            assertThat(codes).as("the reasons").isNotEmpty().isSubsetOf(refused.codes());
            return codes.get(0);
        }
        if (verdict instanceof Runs runs) {
            expectRun(call, exchange, runs, behaviour);
            return runs.decision();
        }
        Asks asks = (Asks) verdict;
        story.add("    expect " + describe(asks.approval()) + " for " + asks.questions());
        reached.accept("asks " + asks.questions() + (asks.planned() ? " under a plan" : ""));
        if (rig.holds()) {
            String id = exchange.heldFor(earlier);
            assertThat(id)
                    .withFailMessage(() -> "It was not held: " + exchange.response())
                    .isNotNull();
            identify(asks.approval(), id);
            hold(new Held(call, asks, exchange));
        } else {
            expectPending(exchange, asks);
        }
        return "asks";
    }

    private void expectRun(Call call, Exchange exchange, Runs runs, Behaviour behaviour) {
        Step step = runs.charged();
        Plan plan = reference.plans.stream()
                .filter(one -> step != null && one.steps.contains(step))
                .findFirst()
                .orElse(null);
        story.add("    expect " + runs.decision() + (plan == null ? "" : " under " + describe(plan) + " " + step.id));
        forwarded.add(call.tool().wireName() + " " + call.item());
        boolean wasUnanswered = reference.isUnanswered(call.key());
        if (behaviour == Behaviour.STALL) {
            await("the call reaches the server", () -> !rig.newCalls().isEmpty());
            exchange.cancel();
        } else {
            JsonNode response = exchange.response();
            String text = response.at(behaviour == Behaviour.RPC_ERROR ? "/error/message" : "/result/content/0/text")
                    .asString("");
            assertThat(text).as(response::toString).isEqualTo(behaviour == Behaviour.RPC_ERROR ? "Broken." : "Done.");
        }
        reference.finish(call, runs, behaviour == Behaviour.OK, behaviour != Behaviour.STALL);
        if (wasUnanswered || behaviour == Behaviour.STALL) {
            // The gateway notes an answer's fate just after writing it.
            ping(call.host());
        }

        JsonNode record = rig.newestDecision(call.host().run(), "&decision=" + Rig.FORWARDING);
        assertThat(Stream.of("decision", "plan", "step", "approver")
                        .map(field -> record.path(field).stringValue(null)))
                .as(record::toString)
                .containsExactly(
                        runs.decision(),
                        planIds.get(plan),
                        step == null ? null : step.id,
                        step == null && runs.decision().equals("allow") ? null : Rig.PERSON);
        if (step != null) {
            reached.accept("a step ends with " + behaviour);
            noteIf(step.after != null, "a step runs after another");
            noteIf(step.maxCalls != null && step.uses > 1, "a counted step runs again");
            noteIf(!runs.inTurn().get(0).equals(step), "a used-up step is passed over");
            noteIf(!plan.steps.containsAll(runs.inTurn()), "several plans cover a call");
            noteIf(
                    step.tool == Reference.Tool.REMOVE && runs.decision().equals("allow"),
                    "a fixed delete runs unasked");
        }
    }

    private void expectPending(Exchange exchange, Asks asks) {
        JsonNode notice = notice(exchange, "pending");
        assertThat(codesOf(notice)).containsOnly("approval_required");
        identify(asks.approval(), notice.path("approval").asString());
        reached.accept("pending");
    }

    private JsonNode notice(Exchange exchange, String decision) {
        JsonNode response = exchange.response();
        JsonNode notice = response.at("/result/_meta").path("dev.plangate/decision");
        assertThat(notice.path("decision").asString("none"))
                .as(response::toString)
                .isEqualTo(decision);
        rig.told.put(notice.path("id").asString(), decision);
        return notice;
    }

    private void identify(Approval approval, String id) {
        if (approvalIds.containsKey(approval)) {
            assertThat(id).as("the approval that the same call joins").isEqualTo(approvalIds.get(approval));
            reached.accept("approval joined");
        } else {
            assertThat(approvalIds).as("a new approval").doesNotContainValue(id);
            approvalIds.put(approval, id);
        }
    }

    private void hold(Held newer) {
        Held older = held.put(newer.call().host().run(), newer);
        if (older == null) {
            return;
        }
        Asks asks = newer.asks();
        boolean twins = older.call().equals(newer.call()) && older.asks().equals(asks);
        if (twins
                && !asks.planned()
                && asks.approval().shown.equals(asks.questions())
                && !asks.questions().contains(Question.REPEATS)) {
            race(older, newer);
        } else {
            withdraw(older);
        }
    }

    /** Two equal calls are held for one answer of "once". Either may run, and the other must ask anew. */
    private void race(Held one, Held other) {
        Call call = one.call();
        String id = approvalIds.get(one.asks().approval());
        rig.server.behave(Behaviour.OK);
        tell(one.asks().approval(), "once");
        String oneAsks = one.exchange().heldFor(id);
        String otherAsks = other.exchange().heldFor(id);
        assertThat(oneAsks == null).as("just one of two equal calls runs").isNotEqualTo(otherAsks == null);
        expectRun(
                call,
                (oneAsks == null ? one : other).exchange(),
                (Runs) reference.wake(call, one.asks()),
                Behaviour.OK);
        Asks anew = (Asks) reference.wake(call, one.asks());
        identify(anew.approval(), oneAsks == null ? otherAsks : oneAsks);
        held.put(call.host().run(), new Held(call, anew, (oneAsks == null ? other : one).exchange()));
        reached.accept("two held calls race for one once");
    }

    private boolean tell(Approval approval, String answer) {
        story.add("answer " + answer + " to " + describe(approval));
        int status = reference.answer(approval, answer);
        post("/approvals/" + approvalIds.get(approval), Json.object().put("answer", answer), status);
        reached.accept("answer " + answer + ": " + status);
        return status == 200;
    }

    private void releaseAll(String why) {
        for (Held waiting : List.copyOf(held.values())) {
            reached.accept(
                    "held, then " + why + ": " + release(waiting, reference.judge(waiting.call(), null), Behaviour.OK));
        }
        checkServer();
    }

    /** The ping settles when the session was last used, which during a hold depends on the gateway's timer. */
    private String release(Held waiting, Verdict verdict, Behaviour behaviour) {
        held.remove(waiting.call().host().run());
        String outcome = expect(
                waiting.call(),
                waiting.exchange(),
                verdict,
                behaviour,
                approvalIds.get(waiting.asks().approval()));
        ping(waiting.call().host());
        return outcome;
    }

    private void cancelHeld(Predicate<Call> which) {
        for (Held waiting : List.copyOf(held.values())) {
            if (which.test(waiting.call())) {
                withdraw(held.remove(waiting.call().host().run()));
            }
        }
    }

    private void withdraw(Held gone) {
        Host host = gone.call().host();
        story.add(describe(host) + " withdraws its call for "
                + describe(gone.asks().approval()));
        JsonNode record = decisionAfter(host.run(), gone.exchange()::cancel);
        assertThat(record.path("decision").asString()).isEqualTo("pending");
        assertThat(record.path("approval").asString())
                .isEqualTo(approvalIds.get(gone.asks().approval()));
        ping(host);
        reached.accept(host.stateless() ? "held, then the host hangs up" : "held, then cancelled");
    }

    /** For a call whose end its host does not hear of. */
    private JsonNode decisionAfter(Run run, Runnable cause) {
        JsonNode before = rig.newestDecision(run, "");
        cause.run();
        await("the held call ends", () -> !rig.newestDecision(run, "").equals(before));
        return rig.newestDecision(run, "");
    }

    /** The host, with a session. The gateway must agree that an earlier one has ended. */
    private LocalHost reach(Host host) {
        LocalHost real = hosts.computeIfAbsent(
                host,
                same -> new LocalHost(
                        rig.gateway, Rig.keyOf(host.run().agent()), host.run().label(), host.stateless()));
        if (!reference.hearFrom(host) && !host.stateless()) {
            if (real.hasHadSession()) {
                assertThat(real.ping())
                        .as("the status in a session that has ended")
                        .isEqualTo(404);
            }
            real.initialize();
        }
        return real;
    }

    private void advance(long millis) {
        if (millis >= Reference.MINUTE) {
            story.add(millis / Reference.MINUTE + " minutes pass");
        }
        rig.clock.advance(Duration.ofMillis(millis));
        reference.now += millis;
    }

    private void checkServer() {
        rig.serverSaw(forwarded);
        forwarded.clear();
    }

    private void add(Plan plan, String id) {
        assertThat(planIds).as("a new plan").doesNotContainValue(id);
        planIds.put(plan, id);
        reference.add(plan);
        story.add(describe(plan) + " of " + plan.run + " is " + toJson(plan));
    }

    private void post(String path, JsonNode body, int status) {
        LocalGateway.Reply reply = rig.api(path, body);
        assertThat(reply.status()).as(reply::toString).isEqualTo(status);
    }

    private void noteIf(boolean happened, String what) {
        if (happened) {
            reached.accept(what);
        }
    }

    private static void await(String what, BooleanSupplier done) {
        long deadline = System.nanoTime() + Duration.ofSeconds(30).toNanos();
        while (!done.getAsBoolean()) {
            assertThat(deadline - System.nanoTime())
                    .as("patience until " + what)
                    .isPositive();
            LockSupport.parkNanos(Duration.ofMillis(1).toNanos());
        }
    }

    private static List<String> codesOf(JsonNode decision) {
        return decision.path("reasons").findValuesAsString("code");
    }

    private static ObjectNode freezeOf(String what) {
        return switch (what) {
            case "all" -> Json.object().put("scope", "all");
            case "server" -> Json.object().put("scope", "server").put("name", "shop");
            default -> Json.object().put("scope", "agent").put("name", what);
        };
    }

    private static JsonNode toJson(Plan plan) {
        ObjectNode json =
                Json.object().put("goal", "Look after the shop").put("expires_in", plan.life / Reference.MINUTE + "m");
        for (Step step : plan.steps) {
            ObjectNode entry = json.withArray("steps")
                    .addObject()
                    .put("id", step.id)
                    .put("server", "shop")
                    .put("tool", step.tool.wireName());
            ObjectNode item = entry.putObject("arguments").putObject("item");
            if (step.items.size() == 1) {
                item.put("equals", step.items.get(0));
            } else {
                item.set("one_of", Json.array(step.items));
            }
            if (step.maxCalls != null) {
                entry.put("max_calls", step.maxCalls);
            }
            if (step.after != null) {
                entry.putArray("after").add(step.after.id);
            }
        }
        return json;
    }

    private static String describe(Host host) {
        return host.run().agent() + "/" + host.run().label() + (host.stateless() ? "/stateless" : "/session");
    }

    private String describe(Plan plan) {
        return (plan.presented ? "token " : "plan ") + reference.plans.indexOf(plan);
    }

    private String describe(Approval approval) {
        return "approval " + reference.approvals.indexOf(approval);
    }
}
