package dev.plangate.gate;

import dev.plangate.io.EventLoops;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import io.netty.channel.EventLoop;
import java.util.function.Consumer;

/**
 * A host's {@code tools/call} while it is under way: what was asked, and what the host has done since. Its state
 * belongs to its event loop.
 */
public final class ToolCall {
    private final Sender sender;
    private final Message.Request request;
    private final EventLoop loop;
    private final Consumer<Message> toHost;
    private boolean cancelled;
    private boolean disconnected;
    private Runnable watcher = () -> {};

    /** {@code toHost} gets the notifications that precede the answer, on {@code loop}. */
    public ToolCall(Sender sender, Message.Request request, EventLoop loop, Consumer<Message> toHost) {
        this.sender = sender;
        this.request = request;
        this.loop = loop;
        this.toHost = toHost;
    }

    public RawJson id() {
        return request.id();
    }

    /** The host no longer wants the call made. From any thread. */
    public void cancel() {
        EventLoops.runOn(loop, () -> {
            cancelled = true;
            watcher.run();
        });
    }

    /** The host can no longer be answered. That is no cancel, but no approval may run the call now. From any thread. */
    public void disconnect() {
        EventLoops.runOn(loop, () -> {
            disconnected = true;
            watcher.run();
        });
    }

    Sender sender() {
        return sender;
    }

    RawObject params() {
        return request.params();
    }

    EventLoop loop() {
        return loop;
    }

    boolean isCancelled() {
        return cancelled;
    }

    boolean isAbandoned() {
        return cancelled || disconnected;
    }

    /** Runs when the host cancels or disconnects, in place of any earlier watcher. */
    void watch(Runnable onChange) {
        watcher = onChange;
    }

    /** Does nothing unless the host asked for progress. */
    void reportProgress(RawObject params) {
        RawJson token = params().object(Mcp.META).raw(Mcp.PROGRESS_TOKEN);
        if (token != null && !token.isNull() && !isAbandoned()) {
            toHost.accept(new Message.Notification(Mcp.PROGRESS, params.with(Mcp.PROGRESS_TOKEN, token)));
        }
    }
}
