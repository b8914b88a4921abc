package dev.plangate.inbound;

import dev.plangate.gate.ToolCall;
import dev.plangate.http.Exchange;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.Revision;
import dev.plangate.store.StoredSession;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A host's MCP session as this process sees it: its running calls and its listening stream. Safe for any thread. */
final class HostSession {
    private final String id;
    private final String agent;
    private final String endpoint;
    private final Revision revision;
    private final Set<ToolCall> running = ConcurrentHashMap.newKeySet(2);
    private final AtomicReference<@Nullable Exchange> stream = new AtomicReference<>();

    HostSession(StoredSession stored) {
        this.id = stored.id();
        this.agent = stored.agent();
        this.endpoint = stored.endpoint();
        this.revision = Objects.requireNonNullElse(Revision.of(stored.revision()), Revision.NEWEST);
    }

    String id() {
        return id;
    }

    Revision revision() {
        return revision;
    }

    boolean belongsTo(RequestHead head) {
        return agent.equals(head.agentName()) && endpoint.equals(head.endpoint());
    }

    boolean serves(String server) {
        return endpoint.equals(Endpoints.ALL) || endpoint.equals(Endpoints.of(server));
    }

    boolean isInUse() {
        return !running.isEmpty() || stream.get() != null;
    }

    void begin(ToolCall call) {
        running.add(call);
    }

    void finish(ToolCall call) {
        running.remove(call);
    }

    void cancel(RawJson requestId) {
        running.stream().filter(call -> call.id().isSameId(requestId)).forEach(ToolCall::cancel);
    }

    /** A newer stream takes the place of an older one, whose host has most likely lost it. */
    void listen(Exchange exchange) {
        endStream(stream.getAndSet(exchange));
        exchange.whenDisconnected(() -> stream.compareAndSet(exchange, null));
        exchange.everyTick(() -> EventStream.keepAlive(exchange));
        EventStream.keepAlive(exchange);
    }

    void tell(Message notification) {
        Exchange listening = stream.get();
        if (listening != null) {
            EventLoops.runOn(listening.loop(), () -> EventStream.offer(listening, notification));
        }
    }

    /** Calls that were forwarded run on; held ones can no longer be approved into running. */
    void end() {
        endStream(stream.getAndSet(null));
        running.forEach(ToolCall::disconnect);
    }

    private static void endStream(@Nullable Exchange exchange) {
        if (exchange != null) {
            EventLoops.runOn(exchange.loop(), () -> Futures.logFailure(exchange.endStream(), "Ending a stream"));
        }
    }
}
