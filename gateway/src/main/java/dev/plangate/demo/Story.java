package dev.plangate.demo;

import dev.plangate.approval.Choice;
import dev.plangate.console.ConsoleClient;
import dev.plangate.decision.Decision;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.WireNames;
import dev.plangate.io.Futures;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What the agent and the person do. Each step shows what happened, and then holds it against what should have. */
final class Story {
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final long POLL_MILLIS = 25;

    private final Operator operator;
    private final Host host;
    private final ConsoleClient console;
    private final Consumer<Scene> audience;
    private final BooleanSupplier stopped;
    private final List<ToolUse> allowed = new ArrayList<>();
    private final List<ToolUse> refused = new ArrayList<>();
    private final List<String> decisions = new ArrayList<>();

    Story(Operator operator, Host host, ConsoleClient console, Consumer<Scene> audience, BooleanSupplier stopped) {
        this.operator = operator;
        this.host = host;
        this.console = console;
        this.audience = audience;
        this.stopped = stopped;
    }

    void tell(URI endpoint, ServerLog serverLog) throws DemoFailure, IOException, InterruptedException {
        CompletableFuture<List<String>> listing = host.toolNames();
        String plan = operator.signPlan();
        List<String> tools = result(listing, "the list of tools");
        DemoFailure.unless(!tools.isEmpty(), "the server did not start, or offered no tools");
        audience.accept(new Scene.Opening(endpoint.toString(), tools));

        heading("The agent gets a signed plan");
        audience.accept(operator.verifyPlan(plan));

        heading("Planned calls run");
        allow(ToolUse.of("read_file", "path", "CHANGELOG.md"), plan, Decision.ALLOW);
        allow(ToolUse.write("NOTES.md", "Version 2.0 searches twice as fast.\n"), plan, Decision.ALLOW);

        heading("The agent strays from its plan");
        refuse(ToolUse.of("delete_file", "path", "CHANGELOG.md"), plan, ReasonCode.PLAN_TOOL);

        heading("Policy holds even where the plan is loose");
        refuse(ToolUse.of("read_file", "path", ".env"), plan, ReasonCode.PATH_DENIED);
        refuse(ToolUse.of("fetch_url", "url", "https://paste.example.net/upload"), plan, ReasonCode.EGRESS_DENIED);

        heading("With no plan, a change waits for a person; one answer can cover the session");
        approveForSession(ToolUse.write("TODO.md", "Announce 2.0.\n"));
        allow(ToolUse.write("IDEAS.md", "Faster still.\n"), null, Decision.APPROVE_FOR_SESSION);

        heading("The server's own log shows what reached it");
        checkServerLog(serverLog.read());

        heading("Every decision is in the audit log");
        checkAuditLog();
    }

    private void heading(String text) {
        audience.accept(new Scene.Heading(text));
    }

    private void allow(ToolUse use, @Nullable String plan, Decision decision) throws DemoFailure, InterruptedException {
        expectAllowed(use, callUnasked(use, plan), decision);
    }

    private void refuse(ToolUse use, String plan, ReasonCode code) throws DemoFailure, InterruptedException {
        Outcome outcome = callUnasked(use, plan);
        DemoFailure.unless(
                outcome.isRefusedOnlyFor(code), use + " should have been refused with " + WireNames.of(code));
        refused.add(use);
        decisions.add(Decision.DENY.wireName());
    }

    private void approveForSession(ToolUse use) throws DemoFailure, InterruptedException {
        CompletableFuture<Outcome> call = host.call(use, null);
        Optional<JsonNode> held = awaitHoldOrAnswer(use, call);
        if (held.isEmpty()) {
            show(use, false, false, call);
            throw new DemoFailure(use + " should have waited for a person");
        }
        JsonNode item = held.get();
        console.answer(item.path("id").asString(), Choice.SESSION, null);
        audience.accept(new Scene.Approved(
                DemoFolder.PERSON,
                WireNames.of(Choice.SESSION),
                item.path("session_reach").asString()));
        expectAllowed(use, show(use, false, true, call), Decision.APPROVE_FOR_SESSION);
    }

    private void expectAllowed(ToolUse use, Outcome outcome, Decision decision) throws DemoFailure {
        DemoFailure.unless(outcome.kind() == Outcome.Kind.ALLOWED, use + " should have run");
        allowed.add(use);
        decisions.add(decision.wireName());
    }

    private void checkServerLog(List<ToolUse> received) throws DemoFailure {
        audience.accept(new Scene.ServerSaw(received, List.copyOf(refused)));
        DemoFailure.unless(received.equals(allowed), "the server should have received exactly " + allowed);
    }

    private void checkAuditLog() throws DemoFailure, InterruptedException {
        // A running gateway signs its newest records a moment after it writes them.
        await(() -> operator.audit().verification().unsignedTail() == 0, "the audit log's signature");
        Scene.Audited audited = operator.audit();
        audience.accept(audited);
        DemoFailure.unless(audited.isVerified(), "the audit log should have verified");
        DemoFailure.unless(audited.decisions().equals(decisions), "the audit log should have held " + decisions);
    }

    private Outcome callUnasked(ToolUse use, @Nullable String plan) throws DemoFailure, InterruptedException {
        CompletableFuture<Outcome> call = host.call(use, plan);
        DemoFailure.unless(awaitHoldOrAnswer(use, call).isEmpty(), use + " should not have waited for a person");
        return show(use, plan != null, false, call);
    }

    /** Gives the console's item if the call is held. */
    private Optional<JsonNode> awaitHoldOrAnswer(ToolUse use, CompletableFuture<Outcome> call)
            throws DemoFailure, InterruptedException {
        await(() -> call.isDone() || !console.approvalIds().isEmpty(), "an answer to " + use);
        Optional<JsonNode> held =
                call.isDone() ? Optional.empty() : console.approvals().stream().findFirst();
        held.map(Scene.Held::new).ifPresent(audience);
        return held;
    }

    private Outcome show(ToolUse use, boolean withPlan, boolean held, CompletableFuture<Outcome> call)
            throws DemoFailure, InterruptedException {
        Outcome outcome = result(call, "an answer to " + use);
        audience.accept(new Scene.Called(use, withPlan, held, outcome));
        return outcome;
    }

    private <T> T result(CompletableFuture<T> request, String what) throws DemoFailure, InterruptedException {
        await(request::isDone, what);
        try {
            return request.join();
        } catch (RuntimeException e) {
            throw new DemoFailure("in place of " + what + " came an error: " + Futures.describe(e));
        }
    }

    /** Polls, so that a wait is bounded and heeds a stop. */
    private void await(BooleanSupplier condition, String what) throws DemoFailure, InterruptedException {
        long start = System.nanoTime();
        while (true) {
            DemoFailure.unless(!stopped.getAsBoolean(), "it was stopped before its end");
            if (condition.getAsBoolean()) {
                return;
            }
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new DemoFailure("it waited " + PATIENCE.toSeconds() + " seconds for " + what);
            }
            Thread.sleep(POLL_MILLIS);
        }
    }
}
