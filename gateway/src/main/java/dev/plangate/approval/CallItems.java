package dev.plangate.approval;

import dev.plangate.identity.Person;
import dev.plangate.io.Workers;
import dev.plangate.store.Answer;
import dev.plangate.store.ApprovalStore;
import dev.plangate.store.StoredApproval;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The queue's held calls. */
final class CallItems {
    private static final int MOST_CONSIDERED = 10_000;

    private final CallApprovals approvals;
    private final ApprovalStore store;
    private final Workers workers;

    CallItems(CallApprovals approvals, ApprovalStore store, Workers workers) {
        this.approvals = approvals;
        this.store = store;
        this.workers = workers;
    }

    CompletableFuture<List<QueueItem>> list(Person person) {
        return approvals
                .waiting(prompt -> Permissions.maySee(person, prompt))
                .thenApply(
                        calls -> calls.stream().map(call -> item(person, call)).toList());
    }

    CompletableFuture<List<QueueItem.Ref>> refs(Person person) {
        return store.waiting(MOST_CONSIDERED)
                .thenCompose(waiting -> workers.run(() -> waiting.stream()
                        .filter(approval -> Permissions.maySee(person, Prompt.of(approval)))
                        .map(approval -> new QueueItem.Ref(approval.id(), ItemKind.CALL))
                        .toList()));
    }

    CompletableFuture<QueueItem> find(Person person, String id) {
        return prompt(id)
                .thenCompose(prompt -> {
                    if (!Permissions.maySee(person, prompt)) {
                        throw Obstacle.forbidden("This request is for someone else to answer.");
                    }
                    return approvals.find(id);
                })
                .thenCompose(found -> found.map(call -> CompletableFuture.completedFuture(item(person, call)))
                        .orElseGet(() -> store.find(id).thenApply(ended -> {
                            throw ended.map(CallItems::whyOver).orElseGet(Obstacle::notFound);
                        })));
    }

    CompletableFuture<Void> answer(Person person, String id, Choice choice, @Nullable String note) {
        return prompt(id)
                .thenCompose(prompt -> {
                    if (!Permissions.mayAnswer(person, prompt)) {
                        throw Obstacle.forbidden(
                                "You may not answer this request. It is for " + approvers(prompt) + ".");
                    }
                    return approvals.answer(id, answer(choice), person.name(), note);
                })
                .thenAccept(CallItems::requireDone);
    }

    private CompletableFuture<Prompt> prompt(String id) {
        return approvals.prompt(id).thenApply(found -> found.orElseThrow(Obstacle::notFound));
    }

    private static QueueItem item(Person person, WaitingCall call) {
        if (!Permissions.mayAnswer(person, call.prompt())) {
            return new QueueItem.HeldCall(call, List.of());
        }
        return new QueueItem.HeldCall(
                call,
                call.prompt().sessionOffered()
                        ? List.of(Choice.ONCE, Choice.SESSION, Choice.DENY)
                        : List.of(Choice.ONCE, Choice.DENY));
    }

    private static String approvers(Prompt prompt) {
        return prompt.approvers().isEmpty()
                ? "the agent's owner and people with the approver role"
                : String.join(", ", prompt.approvers());
    }

    private static Obstacle whyOver(StoredApproval ended) {
        StoredApproval.Reply reply = ended.reply();
        return reply == null ? Obstacle.expired() : Obstacle.answered(choice(reply.answer()), reply.person());
    }

    private static void requireDone(AnswerResult result) {
        if (result instanceof AnswerResult.AlreadyAnswered earlier) {
            throw Obstacle.answered(choice(earlier.answer()), earlier.person());
        }
        if (result instanceof AnswerResult.Expired) {
            throw Obstacle.expired();
        }
        if (result instanceof AnswerResult.SessionNotAllowed) {
            throw Obstacle.wrongAnswer(
                    "This call asks every time, so it cannot be approved for the session. Answer once or deny.");
        }
        if (!(result instanceof AnswerResult.Done)) {
            throw Obstacle.notFound();
        }
    }

    private static Answer answer(Choice choice) {
        return switch (choice) {
            case ONCE -> Answer.ONCE;
            case SESSION -> Answer.SESSION;
            case DENY -> Answer.DENY;
            case APPROVE -> throw Obstacle.wrongAnswer("This is a call. Answer once, session or deny.");
        };
    }

    private static Choice choice(Answer answer) {
        return switch (answer) {
            case ONCE -> Choice.ONCE;
            case SESSION -> Choice.SESSION;
            case DENY -> Choice.DENY;
        };
    }
}
