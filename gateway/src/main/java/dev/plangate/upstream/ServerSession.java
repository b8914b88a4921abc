package dev.plangate.upstream;

import dev.plangate.config.ServerSettings;
import dev.plangate.config.Transport;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.io.Futures;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import dev.plangate.protocol.Revision;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** One MCP session with a server: its handshake, and the tools that it offers now. Safe for any thread. */
final class ServerSession implements Peer.Events {
    /** A package runner may download the server first. */
    private static final Duration STDIO_HANDSHAKE = Duration.ofMinutes(2);

    private static final Duration HTTP_HANDSHAKE = Duration.ofSeconds(20);

    /** Its tools work as in the later revisions; only its HTTP transport differs. */
    private static final String FIRST_REVISION = "2024-11-05";

    private final ServerSettings settings;
    private final UpstreamContext context;
    private final ListingObserver observer;
    private final BiConsumer<ServerSession, String> whenLost;
    private final Peer peer;
    private final CompletableFuture<Boolean> hasTools = new CompletableFuture<>();
    private volatile CompletableFuture<Map<String, String>> digests;
    private volatile long lastUsed = System.nanoTime();
    /** A listing has been queued and has not yet begun, so it will see any change announced meanwhile. */
    private boolean listingQueued = true;

    ServerSession(
            ServerSettings settings,
            UpstreamContext context,
            ListingObserver observer,
            BiConsumer<ServerSession, String> whenLost) {
        this.settings = settings;
        this.context = context;
        this.observer = observer;
        this.whenLost = whenLost;
        this.digests = hasTools.thenCompose(this::list);
        this.peer = new Peer(settings.name(), this::newWire, this);
    }

    void open() {
        RawObject params = RawObject.EMPTY
                .with("protocolVersion", RawJson.of(Revision.NEWEST.date()))
                .with("capabilities", RawJson.of(Json.object()))
                .with("clientInfo", RawJson.of(Mcp.implementation()));
        Duration timeout = settings.transport() instanceof Transport.Stdio ? STDIO_HANDSHAKE : HTTP_HANDSHAKE;
        Futures.then(
                peer.ask(context.loops().next(), Mcp.INITIALIZE, params, timeout)
                        .thenCompose(this::finishHandshake),
                hasTools::complete,
                hasTools::completeExceptionally);
    }

    /** The digest of each tool by name, once the newest listing has been checked against the pins. */
    CompletableFuture<Map<String, String>> digests() {
        return digests;
    }

    Peer peer() {
        return peer;
    }

    void touch() {
        lastUsed = System.nanoTime();
    }

    boolean hasBeenIdleFor(Duration idle) {
        if (peer.isBusy()) {
            touch();
        }
        return System.nanoTime() - lastUsed > idle.toNanos();
    }

    @Override
    public synchronized void onToolsChanged() {
        if (listingQueued) {
            return;
        }
        listingQueued = true;
        // Asynchronously, so that the listing never begins under this lock.
        digests = digests.thenComposeAsync(before -> list(true), context.loops().next());
        Futures.then(digests, listed -> {}, failure -> onLost(Futures.describe(failure)));
    }

    @Override
    public void onLost(String why) {
        whenLost.accept(this, why);
    }

    private Wire newWire(Wire.Listener listener) {
        return settings.transport() instanceof Transport.Stdio stdio
                ? new StdioWire(settings.name(), stdio, context, listener)
                : new HttpWire((Transport.Http) settings.transport(), context, listener);
    }

    private CompletableFuture<Boolean> finishHandshake(Reply reply) {
        JsonNode result;
        try (reply) {
            result = ((Message.Result) reply.response()).result().tree();
        }
        String revision = result.path("protocolVersion").stringValue("");
        if (Revision.of(revision) == null && !revision.equals(FIRST_REVISION)) {
            throw UpstreamException.notRun("it speaks MCP revision " + SafeText.quote(revision)
                    + ", and the gateway speaks " + String.join(", ", Revision.dates()));
        }
        peer.wire().negotiated(revision);
        JsonNode capabilities = result.path("capabilities");
        return peer.wire()
                .post(new Message.Notification(Mcp.INITIALIZED, RawObject.EMPTY))
                .thenApply(sent -> {
                    if (capabilities.path("tools").path("listChanged").booleanValue(false)) {
                        peer.wire().listen();
                    }
                    // Some servers declare nothing and still have tools.
                    return capabilities.has("tools") || capabilities.isEmpty();
                });
    }

    private CompletableFuture<Map<String, String>> list(boolean ask) {
        synchronized (this) {
            listingQueued = false;
        }
        CompletableFuture<List<ToolDefinition>> listing = ask
                ? new ToolListing(settings.name(), peer, context).read()
                : CompletableFuture.completedFuture(List.of());
        return listing.thenCompose(tools -> observer.onListed(settings.name(), tools)
                .thenApply(checked ->
                        tools.stream().collect(Collectors.toMap(ToolDefinition::name, ToolDefinition::digest))));
    }
}
