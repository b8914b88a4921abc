package dev.plangate.upstream;

import dev.plangate.contract.ToolDefinition;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.RawObject;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A live connection to a server, reserved for one call. Use it on the loop that asked for it, and then release it. */
public final class Line {
    private final ServerSession session;
    private final EventLoop loop;
    private final Map<String, String> offered;
    private final Duration timeout;
    private Wire.@Nullable Slot slot;
    private @Nullable PendingRequest sent;

    Line(ServerSession session, Wire.Slot slot, EventLoop loop, Map<String, String> offered, Duration timeout) {
        this.session = session;
        this.slot = slot;
        this.loop = loop;
        this.offered = offered;
        this.timeout = timeout;
    }

    /** Whether this very session lists the tool as given. A restarted server may list something else. */
    public boolean offers(ToolDefinition tool) {
        return tool.digest().equals(offered.get(tool.name()));
    }

    /** Fails only with {@link UpstreamException}. The future and {@code progress} may be called on any thread. */
    public CompletableFuture<Reply> callTool(RawObject params, Consumer<RawObject> progress) {
        Wire.Slot reserved = slot;
        if (reserved == null) {
            throw new IllegalStateException("a line carries one call");
        }
        slot = null;
        sent = session.peer().send(reserved, loop, Mcp.TOOLS_CALL, params, timeout, progress);
        return sent.reply();
    }

    /** Tells the server, under the id that it knows, and fails the call. */
    public void cancel(String why) {
        if (sent != null) {
            session.peer().cancel(sent, why);
        }
    }

    public void release() {
        session.touch();
        if (slot != null) {
            slot.release();
            slot = null;
        }
    }
}
