package dev.plangate.task;

import dev.plangate.approval.PlanView;
import dev.plangate.approval.Submission;
import dev.plangate.config.AgentSettings;
import dev.plangate.config.Configuration;
import dev.plangate.config.ModelSettings;
import dev.plangate.document.Plurals;
import dev.plangate.document.SafeText;
import dev.plangate.gate.TaskHost;
import dev.plangate.identity.Person;
import dev.plangate.io.Futures;
import dev.plangate.io.OverloadedException;
import dev.plangate.io.Threads;
import dev.plangate.model.Executor;
import dev.plangate.model.Goal;
import dev.plangate.model.ModelException;
import dev.plangate.model.Payer;
import dev.plangate.model.Planner;
import dev.plangate.model.VettedTool;
import dev.plangate.store.Freeze;
import dev.plangate.store.PlanStatus;
import dev.plangate.store.StoreException;
import dev.plangate.store.StoredPlan;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * One task's whole path, on a thread of its own. It reads top to bottom.
 *
 * <pre>
 * list the agent's tools > plan > [search and screen] > wait for the card's answer > execute > end the plan
 * </pre>
 */
final class TaskRun {
    private static final Logger LOG = LoggerFactory.getLogger(TaskRun.class);

    /** Bounds how late an expiry is noticed, which nothing announces. */
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(2);

    /** Each listing waits a while for a server that is still starting, as a found one may be. */
    private static final int MOST_LISTINGS = 4;

    private static final Duration BETWEEN_LISTINGS = Duration.ofMillis(300);

    private final Task task;
    private final Person starter;
    private final Workshop shop;
    private final Progress progress;
    private final TaskHost host;
    private final Thread thread;
    private volatile @Nullable Ending stopped;
    private @Nullable String planId;

    TaskRun(Task task, Person starter, Workshop shop, Shelf shelf, Runnable whenOver) {
        this.task = task;
        this.starter = starter;
        this.shop = shop;
        this.progress = new Progress(task.id(), shelf, shop.clock());
        this.host = shop.hosts().apply(task.run());
        this.thread = Threads.daemon(task.id(), () -> {
            try {
                finish(outcome());
            } finally {
                whenOver.run();
            }
        });
    }

    void start() {
        thread.start();
    }

    String person() {
        return task.person();
    }

    /** From any thread. What it waits for is given up, and a call under way is cancelled. */
    void stop(Ending why) {
        stopped = why;
        thread.interrupt();
    }

    void awaitEnd(Duration longest) throws InterruptedException {
        thread.join(Math.max(1, longest.toMillis()));
    }

    /** From any thread. */
    void onCallHeld(String approval) {
        progress.note("A call waits for a person.", now -> now.in(TaskStatus.WAITING, approval));
    }

    private Ending carryOut() {
        if (!Waits.await(host.open(shop.clock().instant()))) {
            throw new Ending(TaskStatus.FAILED, "The agent has as many sessions as limits.sessions allows.");
        }
        String id = propose();
        PlanView approved = awaitAnswer(id);
        Executor.Brief brief = briefFor(approved);
        String token = Waits.await(shop.plans().token(task.agent(), id)).orElseThrow(() -> Ending.of(look(id)));
        Executor executor = shop.models().get().executor(() -> payerUnder(id), brief);
        return new Execution(executor, host, token, () -> inForce(id), progress)
                .run(payer().settings().tasks().turns());
    }

    private String propose() {
        List<VettedTool> tools = tools();
        progress.note("Planning, with " + Plurals.counted(tools.size(), "tool") + " at hand.");
        Submission submission = shop.models()
                .get()
                .planner(this::payer)
                .plan(new Planner.Brief(new Goal(task.goal()), tools), this::submit);
        if (submission instanceof Submission.Refused refused) {
            throw new Ending(TaskStatus.FAILED, refused.reason().message());
        }
        return ((Submission.Taken) submission).id();
    }

    /** As the agent would, so the plan waits for a person like any other. A need is searched for on the way. */
    private Submission submit(JsonNode plan) {
        CompletableFuture<Submission> taken;
        Runnable unfollow = shop.searches()
                .apply(task.run(), news -> progress.note(news, now -> now.in(TaskStatus.SEARCHING, null)));
        try {
            taken = shop.plans().propose(task.run(), null, plan);
            // A search outlasts a task that is stopped meanwhile, and its card must not be left in the queue.
            Futures.then(taken, this::withdrawIfStopped, failure -> {});
            Submission submission = Waits.await(taken.copy());
            if (submission instanceof Submission.Taken filed) {
                planId = filed.id();
                Waits.await(progress.write(now -> now.planned(filed.id())).copy());
            }
            return submission;
        } finally {
            unfollow.run();
        }
    }

    private PlanView awaitAnswer(String id) {
        PlanView plan = look(id);
        if (plan.status() == PlanStatus.PENDING) {
            int steps = plan.card().steps().size();
            progress.note(
                    "The plan has " + Plurals.counted(steps, "step") + ". Its card waits for a person.",
                    now -> now.in(TaskStatus.WAITING, id));
        }
        while (plan.status() == PlanStatus.PENDING) {
            plan = Waits.await(shop.plans().await(task.agent(), id, LOOK_AGAIN, new CompletableFuture<>()));
        }
        StoredPlan.Ruling ruling = plan.stored().ruling();
        if (plan.status() != PlanStatus.APPROVED || ruling == null) {
            throw Ending.of(plan);
        }
        progress.note(
                ruling.person() == null
                        ? "The plan only reads, so policy approved it."
                        : "Approved by " + ruling.person() + ".",
                now -> now.in(TaskStatus.RUNNING, null));
        return plan;
    }

    /** Nothing begins unless every step has its tool, since the task would otherwise be left half done. */
    private Executor.Brief briefFor(PlanView approved) {
        for (int listings = 1; ; listings++) {
            Executor.Brief brief = new Executor.Brief(approved, tools());
            List<String> lacking = brief.stepsWithoutTools();
            if (lacking.isEmpty()) {
                return brief;
            }
            var unused = inForce(approved.id());
            if (listings == MOST_LISTINGS) {
                throw new Ending(
                        TaskStatus.FAILED,
                        "Nothing has run, since the tools of these steps are unavailable, or are no longer as approved: "
                                + lacking.stream().map(SafeText::quote).collect(Collectors.joining(", ")) + ".");
            }
            Waits.pause(BETWEEN_LISTINGS);
        }
    }

    private List<VettedTool> tools() {
        return Waits.await(host.tools()).stream()
                .flatMap(entry -> VettedTool.of(entry).stream())
                .toList();
    }

    private PlanView look(String id) {
        return Waits.await(shop.plans().await(task.agent(), id, Duration.ZERO, new CompletableFuture<>()));
    }

    private PlanView inForce(String id) {
        PlanView plan = look(id);
        if (plan.status() != PlanStatus.APPROVED) {
            throw Ending.of(plan);
        }
        return plan;
    }

    private Payer payerUnder(String plan) {
        var unused = inForce(plan);
        return payer();
    }

    /** Asked before each request to a model, so a freeze or a reload stops the spending too. */
    private Payer payer() {
        Configuration now = shop.configuration().get();
        ModelSettings settings = now.models();
        AgentSettings agent = now.agents().get(task.agent());
        if (settings == null || agent == null || !Starting.isAllowed(settings, starter, agent.agent())) {
            throw new Ending(TaskStatus.FAILED, "The configuration no longer allows this task.");
        }
        Freeze.covering(shop.store().freezes().standing(), task.agent(), null).ifPresent(freeze -> {
            throw new Ending(TaskStatus.FAILED, freeze.refusal().message());
        });
        return new Payer(settings, agent.agent(), task.run().label());
    }

    private Ending outcome() {
        try {
            return carryOut();
        } catch (RuntimeException e) {
            Ending asked = stopped;
            Throwable cause = Futures.cause(e);
            if (asked != null) {
                return asked;
            }
            if (cause instanceof Ending ending) {
                return ending;
            }
            if (!(cause instanceof ModelException
                    || cause instanceof StoreException
                    || cause instanceof OverloadedException)) {
                LOG.error("The task {} failed", task.id(), cause);
                return new Ending(TaskStatus.FAILED, "The gateway failed; its log says why.");
            }
            return new Ending(TaskStatus.FAILED, "The task cannot go on: " + Futures.describe(cause) + ".");
        }
    }

    /** The plan ends first, so that whoever sees an ended task knows that nothing more can run under it. */
    private void finish(Ending ending) {
        stopped = ending;
        Instant now = shop.clock().instant();
        CompletableFuture<?> over = (planId == null ? Futures.done() : withdraw(planId))
                .thenCompose(withdrawn -> progress.write(last -> ending.applyTo(last, now)));
        try {
            CompletableFuture.allOf(over, host.close()).join();
        } catch (CompletionException e) {
            LOG.warn("The end of the task {} could not be recorded: {}", task.id(), Futures.describe(e));
        }
    }

    private void withdrawIfStopped(Submission submission) {
        if (stopped != null && submission instanceof Submission.Taken filed) {
            Futures.logFailure(withdraw(filed.id()), "Withdrawing a stopped task's plan");
        }
    }

    private CompletableFuture<Void> withdraw(String plan) {
        return Tasks.endPlan(shop.plans(), task.agent(), plan);
    }
}
