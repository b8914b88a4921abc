package dev.plangate.upstream;

import dev.plangate.config.ServerProtocol;
import dev.plangate.config.ServerSettings;
import dev.plangate.config.Transport;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.document.WireNames;
import dev.plangate.io.Backoff;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.protocol.LogLevel;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One session with a server, and the tools that it offers now. With a stateless server it stands for one process, or
 * one pool of connections. Safe for any thread.
 */
final class ServerSession implements Peer.Events {
    private static final Logger LOG = LoggerFactory.getLogger(ServerSession.class);
    private static final Duration LISTING_RETRY = Duration.ofSeconds(1);

    /** Told how a session ends. */
    interface Owner {
        void onLost(ServerSession session, String why);

        void onUnreachable(String why);
    }

    private final ServerSettings settings;
    private final Purpose purpose;
    private final @Nullable Bearer bearer;
    private final UpstreamContext context;
    private final ListingObserver observer;
    private final Owner owner;
    private final Peer peer;
    private final Switchboard switchboard;
    private final CompletableFuture<ServerInfo> info = new CompletableFuture<>();
    /** It has opened, has failed to, or has been waited for long enough. */
    private final CompletableFuture<Void> settled = new CompletableFuture<>();

    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final ResourceWatches watches = new ResourceWatches();
    private final Backoff listenBackoff = new Backoff();
    /** By notification. Some servers announce a change whenever they are listed, and a change causes a listing. */
    private final Map<String, Throttle> changes = new ConcurrentHashMap<>();

    private volatile CompletableFuture<Map<String, String>> digests;
    private volatile Map<String, String> offered = Map.of();
    private volatile View view;
    private volatile boolean hasHost;
    private volatile long neededUntil = System.nanoTime();
    private volatile @Nullable LogLevel logLevel;
    /** A listing has been queued and has not yet begun, so it will see any change announced meanwhile. */
    private boolean listingQueued = true;

    ServerSession(
            ServerSettings settings,
            Purpose purpose,
            @Nullable Bearer bearer,
            UpstreamContext context,
            ListingObserver observer,
            Owner owner) {
        this.settings = settings;
        this.purpose = purpose;
        this.bearer = bearer;
        this.context = context;
        this.observer = observer;
        this.owner = owner;
        this.view = purpose.view();
        this.digests = info.thenCompose(
                server -> observer.onInstructions(settings.name(), purpose.view(), server.instructions())
                        .thenCompose(noted -> list(server.hasTools(), false)));
        this.peer = new Peer(settings.name(), this::newWire, this);
        this.switchboard = new Switchboard(peer, settings.shared());
        Futures.always(digests, () -> settled.complete(null));
        // A host's own list of prompts is checked each time that it asks for one.
        Futures.then(digests, listed -> checkPromptsIf(!hasHost), failure -> {});
    }

    void open(Duration timeout) {
        EventLoop loop = context.loops().next();
        EventLoops.after(loop, Upstream.OPENING_WAIT, () -> settled.complete(null));
        Futures.then(
                purpose.isStateless()
                        ? Handshake.discover(peer, loop, purpose.profile(), timeout)
                        : Handshake.initialize(peer, loop, purpose.profile(), timeout),
                server -> {
                    listen(server);
                    info.complete(server);
                },
                info::completeExceptionally);
    }

    /** Completes when nothing of it is left running. */
    CompletableFuture<?> close() {
        ended.complete(null);
        info.completeExceptionally(UpstreamException.notRun("its session was closed"));
        switchboard.withdrawAll();
        peer.pending().stream()
                .filter(request -> request.outbound().method().equals(Mcp.LISTEN))
                .forEach(request -> peer.cancel(request, "the session ended"));
        watches.endAll();
        if (view.isPrivate()) {
            observer.onViewEnded(settings.name(), view);
        }
        return peer.wire().close();
    }

    boolean hasEnded() {
        return ended.isDone();
    }

    Purpose purpose() {
        return purpose;
    }

    @Nullable
    Bearer bearer() {
        return bearer;
    }

    /** Before it opens. A server may list other tools to each account, and one's list says nothing of another's. */
    void keepToolsToItself() {
        view = View.ofOneAccount();
    }

    CompletableFuture<ServerInfo> info() {
        return info;
    }

    /** The digest of each tool by name, once the newest listing has been checked against the pins. */
    CompletableFuture<Map<String, String>> digests() {
        return digests;
    }

    /** The digests of the last listing that was checked. */
    Map<String, String> offered() {
        return offered;
    }

    /**
     * For a host whose view is missing: it is still being listed, or was dropped as stale and is listed again.
     * Completes, and never fails, when that is done or has taken too long.
     */
    CompletableFuture<?> listed() {
        if (!settled.isDone() || !info.isDone()) {
            return settled;
        }
        if (digests.isDone()) {
            listAgain(false);
        }
        return digests.handle((listed, failure) -> true)
                .completeOnTimeout(false, Upstream.OPENING_WAIT.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Looks for a change that the server did not announce. Calls wait only once one is found, and a failure is let be. */
    void recheck() {
        if (!digests.isDone() || digests.isCompletedExceptionally() || ended.isDone()) {
            return;
        }
        checkPromptsIf(true);
        Futures.then(
                readTools(info.join().hasTools() || !offered.isEmpty(), saidAlready -> {}),
                tools -> {
                    if (!digestsOf(tools).equals(offered)) {
                        listAgain(false);
                    }
                },
                failure -> {});
    }

    Peer peer() {
        return peer;
    }

    Switchboard switchboard() {
        return switchboard;
    }

    ResourceWatches watches() {
        return watches;
    }

    void serve(Client client, boolean exclusive) {
        touch();
        hasHost = true;
        switchboard.attach(client, exclusive);
    }

    View view() {
        return view;
    }

    void touch() {
        keepFor(Duration.ZERO);
    }

    /** It does not count as idle for this long, as when the server runs a task in it. */
    void keepFor(Duration time) {
        long until = System.nanoTime() + time.toNanos();
        if (until - neededUntil > 0) {
            neededUntil = until;
        }
    }

    /** Negative while it is in use. */
    Duration idleTime() {
        boolean busy = !digests.isDone()
                || !watches.isEmpty()
                || peer.pending().stream()
                        .anyMatch(request -> !request.outbound().method().equals(Mcp.LISTEN));
        if (busy) {
            touch();
        }
        return busy ? Duration.ofNanos(-1) : Duration.ofNanos(System.nanoTime() - neededUntil);
    }

    RawObject inItsEra(RawObject params, Profile profile, @Nullable LogLevel level) {
        return purpose.isStateless() ? Handshake.stateless(params, profile, level) : Handshake.inSession(params);
    }

    /** The server logs for the most demanding of its hosts; each host's own level is applied on the way to it. */
    CompletableFuture<?> logAtLeast(@Nullable LogLevel wanted) {
        LogLevel current = logLevel;
        if (wanted == null
                || purpose.isStateless()
                || (current != null && current.compareTo(wanted) <= 0)
                || !info.join().has("logging")) {
            return Futures.done();
        }
        logLevel = wanted;
        return ask(Mcp.SET_LEVEL, RawObject.EMPTY.with("level", WireNames.of(wanted)))
                .thenAccept(Reply::close)
                .exceptionally(refused -> null);
    }

    /** A request of the gateway's own; see {@link Peer#ask}. */
    CompletableFuture<Reply> ask(String method, RawObject params) {
        return peer.ask(
                context.loops().next(),
                Outbound.own(method, inItsEra(params, purpose.profile(), null), Pages.PAGE_TIMEOUT));
    }

    @Override
    public CompletableFuture<?> onNotification(Message.Notification notification, @Nullable PendingRequest cause) {
        switch (notification.method()) {
            case Mcp.TOOLS_CHANGED, Mcp.PROMPTS_CHANGED, Mcp.RESOURCES_CHANGED ->
                changes.computeIfAbsent(
                                notification.method(),
                                method -> new Throttle(context.loops().next(), () -> onListChanged(method)))
                        .ask();
            default -> {
                return notification.method().equals(Mcp.RESOURCE_UPDATED) && !purpose.isStateless()
                        ? watches.tell(notification)
                        : switchboard.route(notification, cause);
            }
        }
        return Futures.done();
    }

    @Override
    public CompletableFuture<?> onRequest(Message.Request request, @Nullable PendingRequest cause) {
        return switchboard.route(request, cause);
    }

    @Override
    public void onLost(String why) {
        owner.onLost(this, why);
    }

    @Override
    public void onUnreachable(String why) {
        // While it is opening, the handshake's own failure says so.
        if (settled.isDone() && !ended.isDone()) {
            owner.onUnreachable(why);
        }
    }

    private boolean mirrorsHeaders() {
        return purpose.isStateless() && settings.transport() instanceof Transport.Http;
    }

    private Wire newWire(Wire.Listener listener) {
        if (settings.transport() instanceof Transport.Http http) {
            return purpose.protocol() == ServerProtocol.SSE
                    ? new SseWire(http, bearer, context, listener)
                    : new HttpWire(http, bearer, context, listener);
        }
        return new StdioWire(settings.name(), (Transport.Stdio) settings.transport(), context, listener);
    }

    /** Opens the stream on which the server says what has changed. */
    private void listen(ServerInfo server) {
        if (!purpose.isStateless()) {
            peer.wire().listen();
            return;
        }
        RawObject wanted = RawObject.EMPTY;
        for (String list : List.of("tools", "prompts", "resources")) {
            wanted = server.announcesChangesOf(list) ? wanted.with(list + "ListChanged", RawJson.TRUE) : wanted;
        }
        if (wanted.isEmpty() || ended.isDone()) {
            return;
        }
        RawObject params = inItsEra(RawObject.EMPTY.with("notifications", wanted), purpose.profile(), null);
        EventLoop loop = context.loops().next();
        // What changed while no stream was open would otherwise go unnoticed.
        Runnable again = () -> EventLoops.after(loop, listenBackoff.next(), () -> {
            if (!ended.isDone()) {
                listen(server);
                listAgain(false);
            }
        });
        Futures.then(
                peer.start(loop, new Outbound(Mcp.LISTEN, params, Map.of(), null, null, null, null))
                        .thenCompose(PendingRequest::reply),
                reply -> {
                    reply.close();
                    if (reply.response() instanceof Message.Result) {
                        again.run();
                    }
                },
                failure -> {
                    if (!UpstreamException.isRejection(failure)) {
                        again.run();
                    }
                });
    }

    private void onListChanged(String notification) {
        if (notification.equals(Mcp.TOOLS_CHANGED)) {
            listAgain(true);
        } else {
            checkPromptsIf(
                    notification.equals(Mcp.PROMPTS_CHANGED) && info.isDone() && !info.isCompletedExceptionally());
            observer.onOtherListChanged(settings.name(), notification);
        }
    }

    private void checkPromptsIf(boolean due) {
        if (due) {
            Futures.logFailure(
                    PromptListing.read(this, info.join(), context)
                            .thenCompose(prompts -> ended.isDone()
                                    ? Futures.done()
                                    : observer.onPrompts(
                                                    settings.name(),
                                                    purpose.view(),
                                                    prompts,
                                                    !hasHost || settings.shared())
                                            .thenRun(() -> {})),
                    "Checking the prompts of " + settings.name());
        }
    }

    private synchronized void listAgain(boolean announced) {
        if (listingQueued || ended.isDone()) {
            return;
        }
        listingQueued = true;
        // Asynchronously, so that the listing never begins under this lock.
        digests = digests.thenComposeAsync(
                before -> listPatiently(announced), context.loops().next());
        Futures.then(
                digests,
                listed -> {},
                failure -> context.loops().next().execute(() -> onLost(Futures.describe(failure))));
    }

    /** A listing that fails ends the session, so not while a call runs in it: that may be what keeps the server busy. */
    private CompletableFuture<Map<String, String>> listPatiently(boolean announced) {
        return list(announced || info.join().hasTools(), announced).exceptionallyCompose(failure -> {
            if (ended.isDone()
                    || peer.pending().stream()
                            .allMatch(request -> request.outbound().hostSession() == null)) {
                return CompletableFuture.failedFuture(failure);
            }
            CompletableFuture<Void> pause = new CompletableFuture<>();
            EventLoops.after(context.loops().next(), LISTING_RETRY, () -> pause.complete(null));
            return pause.thenCompose(over -> listPatiently(announced));
        });
    }

    private CompletableFuture<Map<String, String>> list(boolean hasTools, boolean announced) {
        synchronized (this) {
            listingQueued = false;
            // What a host's own calls made the server offer is no other host's business.
            if (announced && hasHost && !settings.shared() && !view.isPrivate()) {
                view = view.newPrivate();
            }
        }
        return readTools(hasTools, why -> LOG.warn("Server {}: {}", settings.name(), why))
                .thenCompose(tools -> observer.onListed(settings.name(), view, tools, announced)
                        .thenApply(checked -> {
                            offered = digestsOf(tools);
                            return offered;
                        }));
    }

    private CompletableFuture<List<ToolDefinition>> readTools(boolean hasTools, Consumer<String> leftOut) {
        return !hasTools
                ? CompletableFuture.completedFuture(List.of())
                : Pages.read("tools", page -> ask(Mcp.TOOLS_LIST, page), context)
                        .thenCompose(pages -> context.workers()
                                .run(() -> ToolListing.of(
                                        pages.items(), context.limits().tools(), mirrorsHeaders(), leftOut))
                                .whenComplete((tools, failure) -> pages.close()));
    }

    private static Map<String, String> digestsOf(List<ToolDefinition> tools) {
        return tools.stream().collect(Collectors.toMap(ToolDefinition::name, ToolDefinition::digest));
    }
}
