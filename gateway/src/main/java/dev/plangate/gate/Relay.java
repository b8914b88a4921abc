package dev.plangate.gate;

import dev.plangate.config.FoundTool;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.SafeText;
import dev.plangate.io.Futures;
import dev.plangate.protocol.ErrorCode;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.RawObject;
import dev.plangate.store.Delivery;
import dev.plangate.telemetry.Stage;
import dev.plangate.upstream.Client;
import dev.plangate.upstream.Line;
import dev.plangate.upstream.Reply;
import dev.plangate.upstream.UpstreamException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Carries an admitted request to its server, at most once, and brings back whatever ends this round of it. */
final class Relay {
    private static final Set<String> OF_ROUNDS = Set.of(Mcp.REQUEST_STATE, Mcp.INPUT_RESPONSES);

    private final Halts halts;
    private final Clients clients;
    private final Replies replies;
    private final Endings endings;
    private final Samples samples;

    Relay(Clients clients, Replies replies, Endings endings, Halts halts, Samples samples) {
        this.samples = samples;
        this.halts = halts;
        this.clients = clients;
        this.replies = replies;
        this.endings = endings;
    }

    static Reason unavailable(String server, String why) {
        // The cause can quote the server, and of a discovered one only a tool was vetted.
        String told = FoundTool.isServer(server) ? "the gateway's log says why" : SafeText.visible(why);
        return ReasonCode.SERVER_UNAVAILABLE.because("The server " + SafeText.quote(server) + " cannot be reached: "
                + told + ". The call did not run; try again later.");
    }

    /** A live line, to a session that offers the tool as it was judged; or a {@link Refusal}. */
    CompletableFuture<Line> connect(Passage passage, Errand errand) {
        return connect(passage, errand, clients.of(passage.rules(), passage.sender(), errand.server()));
    }

    CompletableFuture<Line> connect(Passage passage, Errand errand, Client client) {
        Optional<Refusal> refusal = halts.refusal(passage.sender(), errand.server())
                .or(() -> samples.refusalOfRound(passage, errand.server()));
        if (refusal.isPresent()) {
            return CompletableFuture.failedFuture(refusal.get());
        }
        ToolDefinition tool = errand.tool();
        return passage.rules()
                .upstream(errand.server())
                .connect(client, passage.request().loop())
                .handle((line, failure) -> {
                    if (failure != null) {
                        throw ConnectionPrompts.refusal(errand.server(), failure);
                    }
                    if (tool != null && (!line.offers(tool) || needsOtherEra(passage, line, tool))) {
                        line.release();
                        throw line.offers(tool) ? tasksDiffer(tool) : changed(tool);
                    }
                    return line;
                });
    }

    /** Never fails. {@code judgeAgain} takes the request through the gate once more, for a round that the gateway makes. */
    CompletableFuture<Answer> forward(
            Passage passage, Admitted admitted, Supplier<CompletableFuture<Answer>> judgeAgain) {
        passage.enter(Stage.SERVER);
        long start = System.nanoTime();
        Round round = passage.round();
        Conversation running = round == null ? null : round.running();
        Conversation conversation =
                running != null ? running : new Conversation(admitted.errand().binding() != null);
        CompletableFuture<Conversation.Turn> turn = Futures.attempt(() -> {
            if (running == null) {
                CompletableFuture<Conversation.Turn> first = conversation.await(passage, RawObject.EMPTY);
                conversation.endsWith(sendOnce(passage, admitted, conversation));
                return first;
            }
            admitted.line().release();
            RawObject answers = ServerRequests.withGrantedAnswers(
                            passage.rules(),
                            passage.sender(),
                            admitted.errand().server(),
                            passage.request().params())
                    .object(Mcp.INPUT_RESPONSES);
            return running.await(passage, passage.isWithdrawn() ? RawObject.EMPTY : answers);
        });
        if (running != null || !turn.isDone()) {
            followHost(passage.request(), admitted, conversation);
        }
        return passage.resume(turn)
                .thenCompose(passage::inStep)
                .thenCompose(next -> replies.interpret(passage, admitted, conversation, next))
                .exceptionally(
                        failure -> new Replies.Step(endings.failed(passage, admitted, Futures.cause(failure)), null))
                .thenCompose(step -> endings.forwarded(
                                passage, admitted, step.ending(), Duration.ofNanos(System.nanoTime() - start))
                        .thenCompose(answer -> replies.goOn(passage, admitted, step, answer, judgeAgain)));
    }

    private static void followHost(HostRequest request, Admitted admitted, Conversation conversation) {
        Runnable whenAbandoned = () -> {
            // At once, because the host may repeat the call while this one still runs.
            admitted.delivery().settle(Delivery.Fate.UNDELIVERED);
            if (request.isCancelled()) {
                conversation.cancel("the host cancelled the call");
            }
        };
        request.watch(whenAbandoned);
        if (request.isAbandoned()) {
            whenAbandoned.run();
        }
    }

    /**
     * A {@link Refusal} means that it certainly did not run. It is sent a second time only when the first provably did
     * not, as when the server had forgotten the session. A task lives in one session, so a request about it is never
     * sent in another.
     */
    private CompletableFuture<Reply> sendOnce(Passage passage, Admitted admitted, Conversation conversation) {
        Errand errand = admitted.errand();
        return send(passage, errand, admitted.line(), conversation)
                .exceptionallyCompose(failure -> UpstreamException.didNotRun(failure)
                                && !passage.request().isAboutTask()
                        ? connect(passage, errand).thenCompose(fresh -> send(passage, errand, fresh, conversation))
                        : CompletableFuture.failedFuture(failure))
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                        UpstreamException.didNotRun(failure)
                                ? Refusal.deny(unavailable(errand.server(), Futures.describe(failure)))
                                : failure));
    }

    private CompletableFuture<Reply> send(Passage passage, Errand errand, Line line, Conversation conversation) {
        Optional<Refusal> stopped = passage.isWithdrawn()
                ? Optional.of(Refusal.withdrawn())
                : halts.refusal(passage.sender(), errand.server());
        if (stopped.isPresent()) {
            line.release();
            return CompletableFuture.failedFuture(stopped.get());
        }
        conversation.sentOn(line);
        NotedAudience host = clients.noting(passage.sender(), errand.server(), passage.trail().origin, conversation);
        CompletableFuture<Reply> reply = Reports.traced(
                passage,
                errand,
                paramsFor(passage, errand, line),
                leg -> line.send(
                        passage.request().method(),
                        leg.params(),
                        leg.headers(),
                        clients.guard(passage.sender(), errand.server(), host)));
        Futures.always(reply, halts.follow(passage, errand.server(), line::cancel));
        return passage.resume(host.after(reply));
    }

    /** The host's params, less what is the gateway's own and what the server's era does not have. */
    private static RawObject paramsFor(Passage passage, Errand errand, Line line) {
        Sender sender = passage.sender();
        RawObject params = TaskIds.relatedForServer(sender, errand.server(), OwnMeta.removeFrom(errand.params()));
        if (params.get("task") != null && (line.isStateless() || !Tasks.isRequested(passage.request()))) {
            params = params.without("task"::equals);
        }
        if (!line.isStateless() || !sender.isStateless()) {
            params = params.without(OF_ROUNDS::contains);
        }
        Round round = passage.round();
        if (round != null && line.isStateless()) {
            params = round.serverState() == null
                    ? params.without(Mcp.REQUEST_STATE::equals)
                    : params.with(Mcp.REQUEST_STATE, round.serverState());
            params = round.responses() == null ? params : params.with(Mcp.INPUT_RESPONSES, round.responses());
        }
        return ServerRequests.withGrantedAnswers(passage.rules(), sender, errand.server(), params);
    }

    private static boolean needsOtherEra(Passage passage, Line line, ToolDefinition tool) {
        return passage.sender().isStateless()
                && !line.isStateless()
                && tool.json()
                        .path("execution")
                        .path("taskSupport")
                        .stringValue("")
                        .equals("required");
    }

    private static Refusal tasksDiffer(ToolDefinition tool) {
        return Refusal.asError(
                ErrorCode.UNTRANSLATABLE,
                ReasonCode.SERVER_UNAVAILABLE.because(
                        "The tool " + SafeText.quote(tool.name()) + " runs only as a task of"
                                + " revision 2025-11-25, which has no faithful form in the host's revision. Connect in that one."));
    }

    private static Refusal changed(ToolDefinition tool) {
        return Refusal.deny(
                ReasonCode.TOOL_CHANGED.because(
                        "The server no longer offers " + SafeText.quote(tool.name())
                                + " as it was approved. List the tools again; an admin can review a changed one with `plangate tools list`."));
    }
}
