package dev.plangate.gate;

import dev.plangate.io.Futures;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.RawObject;
import dev.plangate.upstream.Audience;
import dev.plangate.upstream.Line;
import dev.plangate.upstream.Reply;
import dev.plangate.upstream.Upstream;
import io.netty.channel.EventLoop;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Cancels a task on its server, in the session that runs it. It holds nothing of the request that began the task. */
record TaskStop(Upstream upstream, Line began, EventLoop loop, String id) implements Consumer<String> {
    @Override
    public void accept(String why) {
        if (!began.hasLostItsState()) {
            Futures.logFailure(
                    Futures.attempt(() -> upstream.connect(began.client(), loop))
                            .thenCompose(this::cancelOn),
                    "Cancelling a task for a freeze");
        }
    }

    private CompletableFuture<Void> cancelOn(Line line) {
        if (!line.continues(began)) {
            line.release();
            return Futures.done();
        }
        return line.send(
                        Mcp.TASKS_CANCEL,
                        RawObject.EMPTY.with(TaskIds.MEMBER, id),
                        Map.of(),
                        Audience.nobody("the task is being cancelled"))
                .thenAccept(Reply::close);
    }
}
