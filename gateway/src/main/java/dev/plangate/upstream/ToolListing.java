package dev.plangate.upstream;

import dev.plangate.contract.InvalidToolException;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.document.SafeText;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** One reading of all pages of a server's {@code tools/list}. A malformed tool costs only itself. */
final class ToolListing {
    private static final Logger LOG = LoggerFactory.getLogger(ToolListing.class);
    private static final Duration PAGE_TIMEOUT = Duration.ofSeconds(30);

    private final String server;
    private final Peer peer;
    private final UpstreamContext context;
    private final EventLoop loop;
    private final Map<String, ToolDefinition> tools = new LinkedHashMap<>();
    private final Set<String> ambiguous = new HashSet<>();
    private final Set<String> cursors = new HashSet<>();
    private long bytes;

    ToolListing(String server, Peer peer, UpstreamContext context) {
        this.server = server;
        this.peer = peer;
        this.context = context;
        this.loop = context.loops().next();
    }

    CompletableFuture<List<ToolDefinition>> read() {
        return readFrom(RawObject.EMPTY)
                .thenApply(done -> tools.values().stream()
                        .filter(tool -> !ambiguous.contains(tool.name()))
                        .toList());
    }

    private CompletableFuture<Void> readFrom(RawObject params) {
        return peer.ask(loop, Mcp.TOOLS_LIST, params, PAGE_TIMEOUT)
                .thenCompose(reply ->
                        context.workers().run(() -> addPage(reply)).whenComplete((cursor, failure) -> reply.close()))
                .thenCompose(cursor -> cursor == null
                        ? CompletableFuture.completedFuture(null)
                        : readFrom(RawObject.EMPTY.with("cursor", RawJson.of(cursor))));
    }

    /** Gives the next page's cursor. Some servers send {@code ""} for the end, and then repeat their first page. */
    private @Nullable String addPage(Reply reply) {
        RawObject result = ((Message.Result) reply.response()).result();
        JsonNode page = result.tree().path("tools");
        if (!page.isArray()) {
            throw UpstreamException.unknown("its tools/list result has no list of tools");
        }
        int before = tools.size();
        page.forEach(this::add);
        bytes += result.size();
        int limit = context.limits().tools();
        if (tools.size() > limit || cursors.size() > limit) {
            throw UpstreamException.unknown("it lists more than limits.tools (" + limit + ")");
        }
        if (bytes > context.limits().resultBytes()) {
            throw UpstreamException.unknown("its list of tools is larger than limits.result_bytes ("
                    + context.limits().resultBytes() + ")");
        }
        boolean repeatedPage = !page.isEmpty() && before > 0 && tools.size() == before;
        String cursor = result.string("nextCursor");
        return cursor == null || repeatedPage || !cursors.add(cursor) ? null : cursor;
    }

    private void add(JsonNode definition) {
        try {
            ToolDefinition tool = ToolDefinition.of(definition);
            ToolDefinition earlier = tools.putIfAbsent(tool.name(), tool);
            if (earlier != null && !earlier.digest().equals(tool.digest()) && ambiguous.add(tool.name())) {
                LOG.warn(
                        "Server {} lists two different tools named {}; both are left out",
                        server,
                        SafeText.quote(tool.name()));
            }
        } catch (InvalidToolException e) {
            LOG.warn("Server {}: a tool is left out: {}", server, e.getMessage());
        }
    }
}
