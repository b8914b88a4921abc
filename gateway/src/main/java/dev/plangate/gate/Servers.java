package dev.plangate.gate;

import dev.plangate.contract.Tool;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.SafeText;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import dev.plangate.store.Delivery;
import dev.plangate.upstream.Line;
import dev.plangate.upstream.Reply;
import dev.plangate.upstream.Upstream;
import dev.plangate.upstream.UpstreamException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;

/** Carries an admitted call to its server, at most once. */
public final class Servers {
    /** Tasks and later rounds have no rule yet. Without these members a server treats the call as a plain one. */
    private static final Set<String> UNJUDGED_PARAMS = Set.of("task", "requestState", "inputResponses");

    private final Map<String, Upstream> upstreams;

    public Servers(Map<String, Upstream> upstreams) {
        this.upstreams = Map.copyOf(upstreams);
    }

    static Reason unavailable(String server, String why) {
        return ReasonCode.SERVER_UNAVAILABLE.because("The server " + SafeText.quote(server) + " cannot be reached: "
                + SafeText.visible(why) + ". The call did not run; try again later.");
    }

    /** A live line to a session that offers the tool as it was judged, or a {@link Refusal}. */
    CompletableFuture<Line> connect(Passage passage, Tool tool) {
        return Objects.requireNonNull(upstreams.get(tool.server()))
                .connect(passage.sender().agent().name(), passage.call().loop())
                .handle((line, failure) -> {
                    if (failure != null) {
                        throw Refusal.deny(unavailable(tool.server(), Futures.describe(failure)));
                    }
                    if (!line.offers(tool.definition())) {
                        line.release();
                        throw Refusal.deny(ReasonCode.TOOL_CHANGED.because("The server no longer offers "
                                + SafeText.quote(tool.name()) + " as it was approved. List the tools again; an admin"
                                + " can review a changed one with `plangate tools list`."));
                    }
                    return line;
                });
    }

    /**
     * Sends the call and releases the line. A {@link Refusal} means that it certainly did not run. It is sent a second
     * time only when the first provably did not run, as when the server had forgotten the session.
     */
    CompletableFuture<Reply> forward(Passage passage, Tool tool, Line line, Delivery delivery) {
        return send(passage, tool, line, delivery)
                .exceptionallyCompose(failure -> didNotRun(failure)
                        ? connect(passage, tool).thenCompose(fresh -> send(passage, tool, fresh, delivery))
                        : CompletableFuture.failedFuture(failure))
                .exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                        didNotRun(failure)
                                ? Refusal.deny(unavailable(tool.server(), Futures.describe(failure)))
                                : failure));
    }

    private static CompletableFuture<Reply> send(Passage passage, Tool tool, Line line, Delivery delivery) {
        if (passage.isWithdrawn()) {
            line.release();
            return CompletableFuture.failedFuture(Refusal.withdrawn());
        }
        ToolCall call = passage.call();
        CompletableFuture<Reply> reply = line.callTool(
                paramsFor(tool, passage), progress -> EventLoops.runOn(call.loop(), () -> relay(passage, progress)));
        Runnable whenAbandoned = () -> {
            // At once, because the host may repeat the call while this one still runs.
            delivery.settle(Delivery.Fate.UNDELIVERED);
            if (call.isCancelled()) {
                line.cancel("the host cancelled the call");
            }
        };
        call.watch(whenAbandoned);
        if (call.isAbandoned()) {
            whenAbandoned.run();
        }
        return passage.resume(reply).whenComplete((answered, failure) -> line.release());
    }

    private static RawObject paramsFor(Tool tool, Passage passage) {
        RawObject params = OwnMeta.removeFrom(passage.call().params()).without(UNJUDGED_PARAMS::contains);
        return tool.name().equals(passage.toolName()) ? params : params.with("name", RawJson.of(tool.name()));
    }

    private static void relay(Passage passage, RawObject progress) {
        if (passage.heldProgress().signum() > 0) {
            RawJson reported = progress.raw("progress");
            JsonNode amount = reported == null ? null : reported.tree();
            if (amount == null || !amount.isNumber() || amount.decimalValue().compareTo(passage.heldProgress()) <= 0) {
                return;
            }
        }
        passage.call().reportProgress(progress);
    }

    private static boolean didNotRun(Throwable failure) {
        return Futures.cause(failure) instanceof UpstreamException fault
                && fault.fate() == UpstreamException.Fate.NOT_RUN;
    }
}
