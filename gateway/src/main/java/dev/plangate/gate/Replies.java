package dev.plangate.gate;

import dev.plangate.audit.OutcomeStatus;
import dev.plangate.document.SafeText;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.protocol.ErrorCode;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import dev.plangate.upstream.Line;
import dev.plangate.upstream.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Works out what a server's turn means for this host: a final answer, a task, or another round. */
final class Replies {
    private static final int MOST_ROUNDS = 100;

    /** {@code next} is a round that the gateway itself must make, because the host's revision has none. */
    record Step(Ending ending, @Nullable NextRound next) {}

    record NextRound(RawObject questions, @Nullable RawJson serverState) {}

    private final ServerRequests requests;
    private final Rounds rounds;
    private final Tasks tasks;
    private final Endings endings;
    private final Intake intake;

    Replies(ServerRequests requests, Rounds rounds, Tasks tasks, Endings endings, Intake intake) {
        this.intake = intake;
        this.requests = requests;
        this.rounds = rounds;
        this.tasks = tasks;
        this.endings = endings;
    }

    CompletableFuture<Step> interpret(
            Passage passage, Admitted admitted, Conversation conversation, Conversation.Turn turn) {
        Reply reply = turn.reply();
        if (reply == null) {
            RawObject result = RawObject.EMPTY
                    .with(Mcp.RESULT_TYPE, Mcp.INPUT_REQUIRED)
                    .with(Mcp.INPUT_REQUESTS, turn.questions())
                    .with(Mcp.REQUEST_STATE, rounds.park(passage, round(passage, admitted, null, conversation, null)));
            return CompletableFuture.completedFuture(new Step(interim(passage, result, null), null));
        }
        Line line = conversation.line();
        return Futures.attempt(() -> {
                    if (reply.response() instanceof Message.Failure error) {
                        Message.Failure translated =
                                Eras.error(passage.request(), line.isStateless(), OwnMeta.removeFrom(error));
                        Ending ending = new Ending(
                                OutcomeStatus.PROTOCOL_ERROR,
                                translated.withId(passage.request().id()),
                                reply,
                                false);
                        return linkAdmitted(passage, admitted, error).thenApply(checked -> new Step(ending, null));
                    }
                    RawObject result = OwnMeta.removeFrom(((Message.Result) reply.response()).result());
                    CompletableFuture<RawObject> screened = isInterim(line, result)
                            ? passage.resume(intake.screen(passage.rules().configuration(), result))
                            : CompletableFuture.completedFuture(result);
                    return screened.thenCompose(said -> withQuestionsAdmitted(passage, admitted, line, said))
                            .thenApply(checked -> isInterim(line, checked)
                                    ? anotherRound(passage, admitted, checked, reply)
                                    : new Step(last(passage, admitted.errand(), line, checked, reply), null));
                })
                .exceptionally(failure -> new Step(
                        endings.withheld(passage, admitted, SafeText.visible(Futures.describe(failure)), reply), null));
    }

    /** Asks a host with sessions what a stateless server wants to know, and then makes the next round for it. */
    CompletableFuture<Answer> goOn(
            Passage passage,
            Admitted admitted,
            Step step,
            Answer answer,
            Supplier<CompletableFuture<Answer>> judgeAgain) {
        NextRound next = step.next;
        if (next == null || !step.ending.response().equals(answer.response())) {
            return CompletableFuture.completedFuture(answer);
        }
        HostRequest request = passage.request();
        List<String> keys = next.questions.names();
        List<CompletableFuture<Message.Response>> asked = keys.stream()
                .map(next.questions::object)
                .map(question ->
                        request.host().ask(String.valueOf(question.string("method")), question.object("params")))
                .toList();
        request.watch(() -> {
            if (request.isCancelled()) {
                asked.forEach(question -> question.cancel(false));
            }
        });
        Duration timeout = passage.rules().settings(admitted.errand().server()).timeout();
        Future<?> timer =
                EventLoops.after(request.loop(), timeout, () -> asked.forEach(question -> question.cancel(false)));
        return Futures.either(
                passage.resume(Futures.all(asked).thenApply(responses -> byKey(keys, responses)))
                        .whenComplete((responses, failure) -> timer.cancel(false)),
                responses -> {
                    answer.settle().accept(true);
                    passage.continueFrom(round(passage, admitted, next.serverState, null, responses));
                    return judgeAgain.get();
                },
                failure -> {
                    String why = failure instanceof CancellationException
                            ? "the host did not answer it in time"
                            : Futures.describe(failure);
                    Ending fault =
                            endings.failed(passage, admitted, new IllegalStateException("it needed input, and " + why));
                    return CompletableFuture.completedFuture(
                            new Answer(request.isCancelled() ? null : fault.response(), answer.settle()));
                });
    }

    private CompletableFuture<RawObject> withQuestionsAdmitted(
            Passage passage, Admitted admitted, Line line, RawObject result) {
        RawObject questions = line.isStateless() ? result.object(Mcp.INPUT_REQUESTS) : RawObject.EMPTY;
        if (questions.isEmpty()) {
            return CompletableFuture.completedFuture(result);
        }
        return passage.resume(requests.admitAll(
                        passage.rules(), passage.sender(), admitted.errand().server(), questions))
                .handle((labelled, failure) -> {
                    if (failure != null) {
                        throw new IllegalStateException("it asks the host for input, but " + Futures.describe(failure));
                    }
                    return result.with(Mcp.INPUT_REQUESTS, labelled);
                });
    }

    private CompletableFuture<?> linkAdmitted(Passage passage, Admitted admitted, Message.Failure error) {
        if (!error.is(ErrorCode.URL_ELICITATION_REQUIRED)) {
            return Futures.done();
        }
        return passage.resume(requests.admitLink(
                        passage.rules(), passage.sender(), admitted.errand().server()))
                .exceptionally(failure -> {
                    throw new IllegalStateException("it wants a link opened, but " + Futures.describe(failure));
                });
    }

    private Step anotherRound(Passage passage, Admitted admitted, RawObject result, Reply reply) {
        RawJson given = result.raw(Mcp.REQUEST_STATE);
        // A copy, so that a waiting round does not keep the whole reply.
        RawJson state = given == null ? null : RawJson.wrap(given.toBytes());
        if (admitted.errand().binding() == null) {
            throw new IllegalStateException("it asks for input, which this method does not allow");
        }
        if (passage.sender().isStateless()) {
            String handle = rounds.park(passage, round(passage, admitted, state, null, null));
            return new Step(interim(passage, result.with(Mcp.REQUEST_STATE, handle), reply), null);
        }
        if (passage.round() != null && passage.round().number() >= MOST_ROUNDS) {
            throw new IllegalStateException("it has asked for " + MOST_ROUNDS + " rounds");
        }
        return new Step(interim(passage, result, reply), new NextRound(result.object(Mcp.INPUT_REQUESTS), state));
    }

    private Ending last(Passage passage, Errand errand, Line line, RawObject result, Reply reply) {
        Sender sender = passage.sender();
        HostRequest request = passage.request();
        String server = errand.server();
        boolean taskStarted = tasks.adopt(passage, errand, line, result);
        if (taskStarted && line.isStateless() && !sender.isStateless()) {
            throw new IllegalStateException("it started a task, which has no faithful form in the host's revision");
        }
        boolean describesTask =
                taskStarted || (request.isAboutTask() && !request.method().equals(Mcp.TASKS_RESULT));
        RawObject renamed = describesTask
                ? TaskIds.forHost(sender, server, OwnMeta.removeFromTask(result))
                : TaskIds.relatedForHost(sender, server, result);
        Message.Result response = new Message.Result(request.id(), Eras.result(sender, line.isStateless(), renamed));
        if (taskStarted) {
            return new Ending(OutcomeStatus.TASK_STARTED, response, reply, false);
        }
        boolean succeeded = describesTask
                ? "completed".equals(result.string("status")) && result.has("result") && isOk(result.object("result"))
                : isOk(result);
        return new Ending(isOk(result) ? OutcomeStatus.OK : OutcomeStatus.TOOL_ERROR, response, reply, succeeded);
    }

    private static Ending interim(Passage passage, RawObject result, @Nullable Reply reply) {
        return new Ending(
                OutcomeStatus.INPUT_REQUIRED,
                new Message.Result(passage.request().id(), result),
                reply,
                false);
    }

    private static Round round(
            Passage passage,
            Admitted admitted,
            @Nullable RawJson serverState,
            @Nullable Conversation running,
            @Nullable RawObject responses) {
        Passage.Consent consent = passage.consent();
        Round earlier = passage.round();
        return new Round(
                Objects.requireNonNull(admitted.errand().binding()),
                serverState,
                running,
                responses,
                consent == null ? null : consent.afterUse(),
                admitted.errand().charge(),
                earlier == null ? 1 : earlier.number() + 1);
    }

    private static RawObject byKey(List<String> keys, List<Message.Response> responses) {
        RawObject answers = RawObject.EMPTY;
        for (int i = 0; i < keys.size(); i++) {
            if (responses.get(i) instanceof Message.Failure error) {
                throw new IllegalStateException("the host answered with the error " + SafeText.quote(error.message()));
            }
            answers = answers.with(keys.get(i), OwnMeta.removeFrom(((Message.Result) responses.get(i)).result()));
        }
        return answers;
    }

    private static boolean isInterim(Line line, RawObject result) {
        return line.isStateless() && Mcp.INPUT_REQUIRED.equals(result.string(Mcp.RESULT_TYPE));
    }

    private static boolean isOk(RawObject result) {
        RawJson isError = result.raw("isError");
        return isError == null || isError.isNull() || isError.isFalse();
    }
}
