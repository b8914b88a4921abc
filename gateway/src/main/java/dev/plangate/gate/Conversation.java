package dev.plangate.gate;

import dev.plangate.grant.ServerRequest;
import dev.plangate.io.Futures;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawObject;
import dev.plangate.upstream.Audience;
import dev.plangate.upstream.Line;
import dev.plangate.upstream.Reply;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One request while a server works on it, and the way back for what that server sends meanwhile. A host with sessions
 * is asked the server's questions directly. A stateless host cannot be: its request ends with the questions, and the
 * server's request runs on here until the host comes back with the answers. Safe for any thread.
 */
final class Conversation implements Audience {
    /** How a host's wait ends: with the server's reply, or with questions by the keys that their answers must have. */
    record Turn(@Nullable Reply reply, RawObject questions) {}

    private record Question(RawObject request, CompletableFuture<Message.Response> answer) {}

    private final boolean hasRounds;
    private final Map<String, Question> unanswered = new LinkedHashMap<>();
    private final CompletableFuture<Reply> reply = new CompletableFuture<>();
    private volatile @Nullable Line line;
    /** The host's request that waits now, and its turn. Both are null between rounds. */
    private volatile @Nullable Passage waiting;

    private @Nullable CompletableFuture<Turn> turn;
    private int asked;

    Conversation(boolean hasRounds) {
        this.hasRounds = hasRounds;
    }

    /** The line that the request was last sent on. */
    Line line() {
        return Objects.requireNonNull(line);
    }

    void sentOn(Line used) {
        line = used;
    }

    void endsWith(CompletableFuture<Reply> sending) {
        Futures.then(sending, reply::complete, reply::completeExceptionally);
        Futures.always(reply, this::advance);
    }

    /** Gives the server the answers that came, and waits for what follows. Completes on any thread. */
    CompletableFuture<Turn> await(Passage passage, RawObject answers) {
        CompletableFuture<Turn> next = new CompletableFuture<>();
        Map<Question, RawObject> answered = new LinkedHashMap<>();
        synchronized (this) {
            waiting = passage;
            turn = next;
            for (String key : answers.names()) {
                Question question = unanswered.remove(key);
                if (question != null) {
                    answered.put(question, answers.object(key));
                }
            }
        }
        answered.forEach((question, answer) ->
                question.answer.complete(new Message.Result(passage.request().id(), answer)));
        advance();
        return next;
    }

    void cancel(String why) {
        Line used = line;
        if (used != null) {
            used.cancel(why);
        }
    }

    /** Nobody will wait for it again. */
    void abandon(String why) {
        cancel(why);
        Futures.then(reply, Reply::close, failure -> {});
    }

    @Override
    public CompletableFuture<?> tell(Message.Notification notification, boolean patient) {
        Passage passage = waiting;
        if (passage == null) {
            return Futures.done();
        }
        return notification.method().equals(Mcp.PROGRESS)
                ? passage.relayProgress(notification.params(), patient)
                : passage.request().host().tell(notification, patient);
    }

    @Override
    public CompletableFuture<Message.Response> ask(String method, RawObject params) {
        Passage passage = waiting;
        if (passage != null && !passage.sender().isStateless()) {
            return passage.request().host().ask(method, params);
        }
        if (!hasRounds || reply.isDone() || ServerRequest.ofMethod(method) == null) {
            return CompletableFuture.failedFuture(new IllegalStateException(
                    "the host's revision allows only sampling, elicitation and roots, and only during tools/call,"
                            + " prompts/get and resources/read"));
        }
        Question question =
                new Question(RawObject.EMPTY.with("method", method).with("params", params), new CompletableFuture<>());
        String key;
        synchronized (this) {
            key = "request-" + ++asked;
            unanswered.put(key, question);
        }
        Futures.always(question.answer, () -> {
            synchronized (this) {
                unanswered.remove(key);
            }
        });
        advance();
        return question.answer;
    }

    private void advance() {
        CompletableFuture<Turn> due;
        RawObject questions = RawObject.EMPTY;
        List<Question> moot = List.of();
        boolean over = reply.isDone();
        synchronized (this) {
            due = over || !unanswered.isEmpty() ? turn : null;
            if (over && !unanswered.isEmpty()) {
                moot = List.copyOf(unanswered.values());
            } else if (due != null) {
                for (Map.Entry<String, Question> question : unanswered.entrySet()) {
                    questions = questions.with(question.getKey(), question.getValue().request);
                }
            }
            if (due != null) {
                turn = null;
                waiting = null;
            }
        }
        moot.forEach(
                question -> question.answer.completeExceptionally(new IllegalStateException("the call has ended")));
        if (due != null && over) {
            Futures.then(reply, last -> due.complete(new Turn(last, RawObject.EMPTY)), due::completeExceptionally);
        } else if (due != null) {
            due.complete(new Turn(null, questions));
        }
    }
}
