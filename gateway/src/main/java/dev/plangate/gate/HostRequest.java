package dev.plangate.gate;

import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import dev.plangate.telemetry.Observation;
import dev.plangate.upstream.Audience;
import io.netty.channel.EventLoop;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A host's request while it is under way: what was asked, and what the host has done since. It belongs to its loop. */
public final class HostRequest {

    private final Message.Request request;
    private final EventLoop loop;
    private final Audience host;
    private final Observation observation;
    private volatile Sender sender;
    private volatile boolean cancelled;
    private volatile boolean disconnected;
    private Runnable watcher = () -> {};
    private @Nullable RawObject invitation;

    /** {@code host} gets what precedes the answer. */
    public HostRequest(Sender sender, Message.Request request, EventLoop loop, Audience host) {
        this.sender = sender;
        this.request = request;
        this.observation = new Observation(request.method());
        this.loop = loop;
        this.host = host;
    }

    public RawJson id() {
        return request.id();
    }

    public String method() {
        return request.method();
    }

    public RawObject params() {
        return request.params();
    }

    public Sender sender() {
        return sender;
    }

    EventLoop loop() {
        return loop;
    }

    public Observation observation() {
        return observation;
    }

    /** The host no longer wants it done. From any thread. */
    public void cancel() {
        EventLoops.runOn(loop, () -> {
            cancelled = true;
            watcher.run();
        });
    }

    /** The host's connection is gone. That is no cancel, but no approval may run the call now. From any thread. */
    public void disconnect() {
        EventLoops.runOn(loop, () -> {
            disconnected = true;
            watcher.run();
        });
    }

    void sentBy(Sender current) {
        sender = current;
    }

    Audience host() {
        return host;
    }

    /** The result that asks a stateless host to open the console, in place of one that says {@code pending}. */
    @Nullable
    RawObject invitation() {
        return invitation;
    }

    void invite(RawObject result) {
        invitation = result;
    }

    boolean isAboutTask() {
        return method().startsWith("tasks/");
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

    /** Does nothing unless the host asked for progress. From any thread; see {@link Audience#tell}. */
    CompletableFuture<?> reportProgress(RawObject params, boolean patient) {
        RawJson token = params().object(Mcp.META).raw(Mcp.PROGRESS_TOKEN);
        return token == null || token.isNull() || cancelled
                ? Futures.done()
                : host.tell(new Message.Notification(Mcp.PROGRESS, params.with(Mcp.PROGRESS_TOKEN, token)), patient);
    }
}
