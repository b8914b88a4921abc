package dev.plangate.approval;

import dev.plangate.card.Card;
import dev.plangate.card.Edits;
import dev.plangate.catalog.Catalog;
import dev.plangate.identity.Person;
import dev.plangate.io.Workers;
import dev.plangate.store.Store;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * The one queue of all that waits for a person: calls, oldest first, then plans, then tools. Every method acts as a person
 * and enforces {@link Permissions}. None blocks; a future fails with an {@link Obstacle}, or as the store does.
 */
public final class ApprovalQueue {
    /** The longest that a starting server keeps a held call out of a list. */
    private static final long PATIENCE_MILLIS = 300;

    private final CallItems calls;
    private final PlanItems plans;
    private final ToolItems tools;

    public ApprovalQueue(CallApprovals approvals, PlanApprovals plans, Catalog catalog, Store store, Workers workers) {
        this.calls = new CallItems(approvals, store.approvals(), workers);
        this.plans = plans.items(workers);
        this.tools = new ToolItems(catalog, store.pins());
    }

    /** What waits now. A server that is still starting has no tools in it yet. */
    public CompletableFuture<List<QueueItem>> list(Person person) {
        return calls.list(person)
                .thenCombine(plans.list(person), (held, proposed) -> joined(held, proposed, tools.list(person)));
    }

    /** Like {@link #list}, once starting servers have listed their tools, or sooner if a call or a plan is waiting. */
    public CompletableFuture<List<QueueItem>> listWhenSettled(Person person) {
        CompletableFuture<Boolean> settled = tools.settledFor(person)
                .thenApply(done -> true)
                .completeOnTimeout(false, PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
        return settled.thenCompose(complete -> list(person)
                .thenCompose(items ->
                        complete || items.stream().anyMatch(item -> item.ref().kind() != ItemKind.TOOL)
                                ? CompletableFuture.completedFuture(items)
                                : listWhenSettled(person)));
    }

    /** What waits now, by name alone. It decrypts nothing, so it suits polling. */
    public CompletableFuture<List<QueueItem.Ref>> refs(Person person) {
        return calls.refs(person)
                .thenCombine(
                        plans.refs(person),
                        (held, proposed) -> joined(
                                held,
                                proposed,
                                tools.list(person).stream().map(QueueItem::ref).toList()));
    }

    /** A call that waits, a plan that waits or is infeasible, or any version of a tool that is offered. */
    public CompletableFuture<QueueItem> find(Person person, String id) {
        if (PlanItems.owns(id)) {
            return plans.find(person, id);
        }
        return ToolItems.owns(id) ? tools.find(person, id) : calls.find(person, id);
    }

    /** The card of a waiting plan as these edits would leave it. It changes nothing. */
    public CompletableFuture<Card> preview(Person person, String id, Edits edits) {
        return plans.preview(person, id, edits);
    }

    /** A tool keeps no note. */
    public CompletableFuture<Effect> answer(Person person, String id, PlanAnswer answer) {
        if (PlanItems.owns(id)) {
            return plans.answer(person, id, answer).thenApply(taken -> Effect.SETTLED);
        }
        if (answer.card() != null || !answer.edits().equals(Edits.NONE)) {
            return CompletableFuture.failedFuture(Obstacle.wrongAnswer("Only a plan has a card and takes edits."));
        }
        return ToolItems.owns(id)
                ? tools.answer(person, id, answer.choice())
                : calls.answer(person, id, answer.choice(), answer.note()).thenApply(taken -> Effect.SETTLED);
    }

    private static <T> List<T> joined(List<T> calls, List<T> plans, List<T> tools) {
        return Stream.of(calls, plans, tools).flatMap(List::stream).toList();
    }
}
