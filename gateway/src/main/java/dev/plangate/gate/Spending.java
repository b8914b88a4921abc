package dev.plangate.gate;

import dev.plangate.decision.Agent;
import dev.plangate.decision.Reason;
import dev.plangate.facts.Call;
import dev.plangate.grant.BudgetShare;
import dev.plangate.grant.Budgets;
import dev.plangate.io.Futures;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.store.Admission;
import dev.plangate.store.BudgetStore;
import dev.plangate.store.CallBounds;
import dev.plangate.store.Shortfall;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A request's part in the budgets. They are Java, like all counting, so neither Rego nor {@code observe} waives them. */
final class Spending {
    private Spending() {}

    /** Why this call would not fit in its budgets now; empty when it would. Spends nothing. Completes on any thread. */
    static CompletableFuture<List<Reason>> refusals(
            BudgetStore store, Budgets budgets, Agent agent, @Nullable String run, Call call) {
        Budgets.Demand demand = budgets.ofCall(agent, run, call);
        return demand.shares().isEmpty() || !demand.refusals().isEmpty()
                ? CompletableFuture.completedFuture(demand.refusals())
                : store.shortfalls(demand.shares()).thenApply(Spending::reasons);
    }

    /** So that nobody is asked to approve a call that a budget will refuse. Fails with a {@link Refusal}. */
    static CompletableFuture<Void> requireRoom(BudgetStore store, Passage passage, Call call) {
        Sender sender = passage.sender();
        return passage.round() != null
                ? Futures.done()
                : passage.resume(refusals(store, budgets(passage), sender.agent(), sender.run(), call))
                        .thenAccept(Refusal::denyIfAny);
    }

    /** Throws a {@link Refusal} for a call that a budget cannot count. */
    static CallBounds ofCall(Passage passage, Call call) {
        Sender sender = passage.sender();
        Budgets.Demand demand = budgets(passage).ofCall(sender.agent(), sender.run(), call);
        if (passage.round() == null) {
            Refusal.denyIfAny(demand.refusals());
        }
        return bounds(passage, call.tool().server(), demand.shares());
    }

    /** Of the other methods, only reading a resource is a use. */
    static CallBounds ofItem(Passage passage, String server) {
        Sender sender = passage.sender();
        return passage.request().method().equals(Mcp.RESOURCES_READ)
                ? bounds(passage, server, budgets(passage).ofResourceRead(sender.agent(), sender.run(), server))
                : new CallBounds(sender.agent().name(), server, List.of());
    }

    /** The counters that this answer's bytes go to. Asking how a task is doing costs nothing. */
    static List<BudgetShare> forResult(Passage passage, Ending ending) {
        String method = passage.request().method();
        if (passage.shares().isEmpty() || !passage.request().isAboutTask() || method.equals(Mcp.TASKS_RESULT)) {
            return passage.shares();
        }
        return ending.response() instanceof Message.Result task && task.result().has("result")
                ? passage.shares()
                : List.of();
    }

    /** Throws a {@link Refusal} if it was a freeze or a budget that kept the request out. */
    static void refuseIfOutOfBounds(Admission admission) {
        if (admission instanceof Admission.Frozen frozen) {
            throw Refusal.deny(frozen.freeze().refusal());
        }
        if (admission instanceof Admission.OverBudget over) {
            throw Refusal.deny(reasons(over.shortfalls()));
        }
    }

    /** A later round is no new use, but its result counts. */
    private static CallBounds bounds(Passage passage, String server, List<BudgetShare> shares) {
        passage.countResultIn(shares);
        return new CallBounds(passage.sender().agent().name(), server, passage.round() == null ? shares : List.of());
    }

    private static Budgets budgets(Passage passage) {
        return passage.rules().configuration().policy().budgets();
    }

    private static List<Reason> reasons(List<Shortfall> shortfalls) {
        return shortfalls.stream().map(Shortfall::refusal).toList();
    }
}
