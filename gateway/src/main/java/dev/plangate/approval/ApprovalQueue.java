package dev.plangate.approval;

import dev.plangate.catalog.Catalog;
import dev.plangate.identity.Person;
import dev.plangate.io.Workers;
import dev.plangate.store.Store;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one queue of all that waits for a person: calls, oldest first, and then tools. Every method acts as a person
 * and enforces {@link Permissions}. None blocks; a future fails with an {@link Obstacle}, or as the store does.
 */
public final class ApprovalQueue {
    /** The longest that a starting server keeps a held call out of a list. */
    private static final long PATIENCE_MILLIS = 300;

    private final CallItems calls;
    private final ToolItems tools;

    public ApprovalQueue(CallApprovals approvals, Catalog catalog, Store store, Workers workers) {
        this.calls = new CallItems(approvals, store.approvals(), workers);
        this.tools = new ToolItems(catalog, store.pins());
    }

    /** What waits now. A server that is still starting has no tools in it yet. */
    public CompletableFuture<List<QueueItem>> list(Person person) {
        return calls.list(person)
                .thenApply(held -> Stream.concat(held.stream(), tools.list(person).stream())
                        .toList());
    }

    /** Like {@link #list}, once starting servers have listed their tools, or sooner if a call is waiting. */
    public CompletableFuture<List<QueueItem>> listWhenSettled(Person person) {
        CompletableFuture<Boolean> settled = tools.settledFor(person)
                .thenApply(done -> true)
                .completeOnTimeout(false, PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
        return settled.thenCompose(complete -> list(person)
                .thenCompose(items -> complete || items.stream().anyMatch(QueueItem.HeldCall.class::isInstance)
                        ? CompletableFuture.completedFuture(items)
                        : listWhenSettled(person)));
    }

    /** What waits now, by name alone. It decrypts nothing, so it suits polling. */
    public CompletableFuture<List<QueueItem.Ref>> refs(Person person) {
        return calls.refs(person)
                .thenApply(held -> Stream.concat(
                                held.stream(), tools.list(person).stream().map(QueueItem::ref))
                        .toList());
    }

    /** A call that waits, or any version of a tool that is offered. */
    public CompletableFuture<QueueItem> find(Person person, String id) {
        return ToolItems.owns(id) ? tools.find(person, id) : calls.find(person, id);
    }

    /** Only a call keeps a note. */
    public CompletableFuture<Void> answer(Person person, String id, Choice choice, @Nullable String note) {
        return ToolItems.owns(id) ? tools.answer(person, id, choice) : calls.answer(person, id, choice, note);
    }
}
