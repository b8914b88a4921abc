package dev.plangate.approval;

import dev.plangate.card.Card;
import dev.plangate.card.Edits;
import dev.plangate.identity.Person;
import dev.plangate.io.Futures;
import dev.plangate.io.Workers;
import dev.plangate.store.PlanStatus;
import dev.plangate.store.ProposalStore;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The queue's plans. A list shows each card as it was last assessed; one that is asked for alone is assessed again. */
final class PlanItems {
    static final String ID_PREFIX = "plan-";
    static final int MOST_CONSIDERED = 10_000;

    private static final int MOST_LISTED = 200;
    private static final long LISTED_BYTES = 16 << 20;

    private final ProposalStore store;
    private final PlanCabinet cabinet;
    private final PlanAnswers answers;
    private final Workers workers;

    PlanItems(ProposalStore store, PlanCabinet cabinet, PlanAnswers answers, Workers workers) {
        this.store = store;
        this.cabinet = cabinet;
        this.answers = answers;
        this.workers = workers;
    }

    static boolean owns(String id) {
        return id.startsWith(ID_PREFIX);
    }

    /** Agents take turns in it, so what a full list leaves out is the later plans of those that have most. */
    CompletableFuture<List<QueueItem>> list(Person person) {
        return refs(person)
                .thenCompose(refs ->
                        read(person, refs.stream().limit(MOST_LISTED).iterator(), LISTED_BYTES, new ArrayList<>()));
    }

    CompletableFuture<List<QueueItem.Ref>> refs(Person person) {
        return store.waiting(MOST_CONSIDERED)
                .thenCompose(waiting -> workers.run(() -> waiting.stream()
                        .filter(plan -> Permissions.maySee(person, PlanSummary.of(plan)))
                        .map(plan -> new QueueItem.Ref(plan.id(), ItemKind.PLAN))
                        .toList()));
    }

    /** An infeasible plan is shown too, with no answers. */
    CompletableFuture<QueueItem> find(Person person, String id) {
        return current(person, id)
                .thenCompose(file -> {
                    PlanStatus status = answers.statusOf(file);
                    if (status != PlanStatus.PENDING && status != PlanStatus.INFEASIBLE) {
                        throw answers.whyOver(file);
                    }
                    return cabinet.view(file);
                })
                .thenApply(plan -> item(person, plan));
    }

    CompletableFuture<Card> preview(Person person, String id, Edits edits) {
        return current(person, id)
                .thenCompose(file -> workers.run(() -> {
                    answers.requireAnswerable(person, file);
                    return PlanAnswers.edited(file.card(), edits);
                }));
    }

    CompletableFuture<Void> answer(Person person, String id, PlanAnswer answer) {
        return current(person, id).thenCompose(file -> {
            if (answer.choice() != Choice.APPROVE && answer.choice() != Choice.DENY) {
                throw Obstacle.wrongAnswer("This is a plan. Answer approve or deny.");
            }
            return workers.compose(() -> answers.answer(person, file, answer, workers));
        });
    }

    /** One at a time, so that a long list does not fill the store's queue. */
    private CompletableFuture<List<QueueItem>> read(
            Person person, Iterator<QueueItem.Ref> refs, long room, List<QueueItem> items) {
        if (room <= 0 || !refs.hasNext()) {
            return CompletableFuture.completedFuture(List.copyOf(items));
        }
        return store.load(refs.next().id()).thenCompose(found -> {
            if (found.isEmpty()) {
                return read(person, refs, room, items);
            }
            return cabinet.open(found.get(), workers)
                    .thenCompose(file -> file.isEmpty()
                            ? Futures.done()
                            : cabinet.view(file.get()).thenAccept(plan -> items.add(item(person, plan))))
                    .thenCompose(added -> read(person, refs, room - found.get().content().length, items));
        });
    }

    private CompletableFuture<PlanFile> current(Person person, String id) {
        return cabinet.open(id, workers)
                .thenCompose(file -> answers.current(file, workers))
                .thenApply(file -> PlanBook.visibleTo(person, file));
    }

    static QueueItem.ProposedPlan item(Person person, PlanView plan) {
        boolean answerable = plan.status() == PlanStatus.PENDING && Permissions.mayAnswer(person, plan.summary());
        return new QueueItem.ProposedPlan(plan, answerable ? List.of(Choice.APPROVE, Choice.DENY) : List.of());
    }
}
