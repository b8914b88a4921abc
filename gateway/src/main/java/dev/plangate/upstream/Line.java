package dev.plangate.upstream;

import dev.plangate.contract.ToolDefinition;
import dev.plangate.io.Futures;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawObject;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A live connection to a server, reserved for one request. Send on the loop that asked for it, or release it there. */
public final class Line {
    private final ServerSession session;
    private final EventLoop loop;
    private final Client client;
    private final Duration timeout;
    private final Runnable whenOver;
    private Wire.@Nullable Slot slot;
    private volatile @Nullable PendingRequest sent;
    private volatile long sentId = -1;

    /** {@code whenOver} runs once no host waits on the line any more. */
    Line(ServerSession session, Wire.Slot slot, EventLoop loop, Client client, Duration timeout, Runnable whenOver) {
        this.session = session;
        this.slot = slot;
        this.loop = loop;
        this.client = client;
        this.timeout = timeout;
        this.whenOver = whenOver;
    }

    public boolean isStateless() {
        return session.purpose().isStateless();
    }

    public Client client() {
        return client;
    }

    /** Whether this very session lists the tool as given. A restarted server may list something else. */
    public boolean offers(ToolDefinition tool) {
        return tool.digest().equals(session.offered().get(tool.name()));
    }

    /** Whether what the server kept for the other line, such as a task, can be reached on this one. */
    public boolean continues(Line earlier) {
        return isStateless() ? earlier.isStateless() : session.equals(earlier.session);
    }

    /** Whether what the server kept for this line has gone with its session. */
    public boolean hasLostItsState() {
        return !isStateless() && session.hasEnded();
    }

    /** Keeps the session from being closed as idle for this long. */
    public void keepSessionFor(Duration time) {
        session.keepFor(time);
    }

    /**
     * Fails only with {@link UpstreamException}, and completes on any thread.
     *
     * @param headers the {@code Mcp-Param-*} headers and the trace's context, for a server that takes them
     */
    public CompletableFuture<Reply> send(
            String method, RawObject params, Map<String, String> headers, Audience audience) {
        return send(new Outbound(
                        method, inItsEra(params), headers, audience, client.agent(), client.session(), timeout))
                .reply()
                .whenComplete((reply, failure) -> session.touch());
    }

    /** Hears, on any thread, the progress of the task that this line's request began. Gives what ends this. */
    public Runnable followProgress(Consumer<RawObject> listener) {
        return session.peer().followProgress(sentId, listener);
    }

    /** Sends a notification in place of a request. */
    public void post(Message.Notification notification) {
        release();
        session.peer().post(notification);
    }

    /** Tells the server, under the id that it knows, and fails the request. From any thread. */
    public void cancel(String why) {
        PendingRequest request = sent;
        if (request != null) {
            session.peer().cancel(request, why);
        }
    }

    /** Does nothing once the line has been used. */
    public void release() {
        if (slot != null) {
            slot.release();
            slot = null;
            whenOver.run();
        }
    }

    ServerSession session() {
        return session;
    }

    RawObject inItsEra(RawObject params) {
        return session.inItsEra(params, client.profile(), client.logLevel());
    }

    PendingRequest send(Outbound outbound) {
        Wire.Slot reserved = Objects.requireNonNull(slot, "a line carries one request");
        slot = null;
        PendingRequest request = session.peer().send(reserved, loop, outbound);
        sent = request;
        sentId = request.id();
        Futures.always(outbound.hostSession() == null ? Futures.done() : request.reply(), whenOver);
        // A line may be kept to find its session again, and must not keep the messages too.
        Futures.always(request.reply(), () -> sent = null);
        return request;
    }
}
