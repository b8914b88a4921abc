package dev.plangate.gate;

import dev.plangate.approval.PlanApprovals;
import dev.plangate.audit.AuditRecords;
import dev.plangate.config.FoundTool;
import dev.plangate.decision.Agent;
import dev.plangate.io.BufferBudget;
import dev.plangate.io.Futures;
import dev.plangate.protocol.ErrorCode;
import dev.plangate.protocol.JsonPart;
import dev.plangate.protocol.LogLevel;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawArray;
import dev.plangate.protocol.RawObject;
import dev.plangate.protocol.Revision;
import dev.plangate.replica.Stamp;
import dev.plangate.upstream.Audience;
import dev.plangate.upstream.ServerInfo;
import dev.plangate.upstream.Upstream;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rule for each method that a host may send, and the only way from a host to a server. A tool call goes through the
 * {@link Gate}, and anything else that names a resource, a prompt or a task through the {@link ItemGate}.
 */
public final class Methods {
    private static final Set<String> LISTS =
            Set.of(Mcp.TOOLS_LIST, Mcp.PROMPTS_LIST, Mcp.RESOURCES_LIST, Mcp.TEMPLATES_LIST, Mcp.TASKS_LIST);

    private final Backstage backstage;
    private final AuditRecords records;
    private final Halts halts;
    private final Endings endings;
    private final Tasks tasks;
    private final Intake intake;
    private final Toolbox toolbox;
    private final Lists lists;
    private final Introductions introductions;
    private final PlanTools planTools;
    private final PlanApprovals plans;
    private final Gate gate;
    private final ItemGate items;

    public Methods(Backstage backstage, People people, PlanApprovals plans) {
        this.backstage = backstage;
        this.records = new AuditRecords(backstage.clock());
        this.halts = Halts.following(backstage.store().freezes());
        this.tasks = new Tasks(backstage.clock(), halts);
        Rounds rounds = new Rounds(Stamp.of(backstage.store().replicas()));
        Samples samples = new Samples(backstage.store(), backstage.clock());
        ServerRequests requests = new ServerRequests(backstage.store(), records, tasks, halts, samples);
        this.intake = new Intake(backstage);
        Clients clients = new Clients(backstage.rules(), requests, tasks, halts, intake);
        this.endings = new Endings(backstage.store(), records, tasks, intake);
        Relay relay =
                new Relay(clients, new Replies(requests, rounds, tasks, endings, intake), endings, halts, samples);
        this.toolbox = new Toolbox(clients, backstage.workers());
        this.lists = new Lists(backstage, clients, halts);
        this.introductions = new Introductions(toolbox);
        this.planTools = new PlanTools(plans, backstage.workers(), endings);
        this.plans = plans;
        this.gate = new Gate(backstage, toolbox, plans.kept(), people, rounds, relay, endings, halts);
        this.items = new ItemGate(backstage, lists, clients, rounds, tasks, relay, endings, halts);
    }

    /** Call it on the request's loop. Completes on any thread. */
    public CompletableFuture<Answer> answer(HostRequest request) {
        Rules rules = backstage.rules().get();
        boolean stateless = request.sender().isStateless();
        if (LISTS.contains(request.method()) && hasCursor(request.params())) {
            return CompletableFuture.completedFuture(Answer.of(Message.Failure.of(
                    request.id(),
                    ErrorCode.INVALID_PARAMS,
                    "Every list is one page, so no cursor is valid. Send none.")));
        }
        return switch (request.method()) {
            case Mcp.TOOLS_CALL -> named(request, "name", this::callTool);
            case Mcp.PROMPTS_GET -> named(request, "name", items::getPrompt);
            case Mcp.RESOURCES_READ -> named(request, "uri", items::readResource);
            case Mcp.COMPLETE -> items.complete(passage(request));
            case Mcp.TOOLS_LIST -> listed(request, "tools", toolbox.list(rules, request.sender()));
            case Mcp.PROMPTS_LIST -> listed(rules, request, Lists.Kind.PROMPTS);
            case Mcp.RESOURCES_LIST -> listed(rules, request, Lists.Kind.RESOURCES);
            case Mcp.TEMPLATES_LIST -> listed(rules, request, Lists.Kind.TEMPLATES);
            case Mcp.TASKS_GET, Mcp.TASKS_CANCEL -> aboutTask(request);
            case Mcp.TASKS_RESULT, Mcp.TASKS_UPDATE ->
                stateless == request.method().equals(Mcp.TASKS_UPDATE)
                        ? aboutTask(request)
                        : items.other(passage(request));
            case Mcp.TASKS_LIST ->
                stateless
                        ? items.other(passage(request))
                        : unlessFrozen(request, () -> noted(request, "tasks", tasks.list(rules, request)));
            default -> items.other(passage(request));
        };
    }

    /** Refuses a request unjudged, for a fault of the gateway's own. Call it on the request's loop. */
    public CompletableFuture<Answer> refuse(HostRequest request, Throwable fault) {
        Passage passage = passage(request);
        passage.record().tool(request.sender().server(), request.params().string("name"));
        return endings.refused(passage, Refusal.of(fault));
    }

    /** Whether it may reach a server that remembers earlier requests. {@code server} is its endpoint's, if it has one. */
    public boolean meetsState(Agent agent, @Nullable String server, Revision revision, Message.Request request) {
        return ServerState.isMet(backstage.rules().get(), agent, server, revision.isStateless(), request);
    }

    /** Whether this process has the agent's task, by the id that a host at this endpoint was given. */
    public boolean holdsTask(String agent, @Nullable String server, String id) {
        return tasks.find(agent, server, id).isPresent();
    }

    /** The members that the results of {@code initialize} and {@code server/discover} share. Completes on any thread. */
    public CompletableFuture<RawObject> introduce(Sender sender) {
        return introductions.to(backstage.rules().get(), sender);
    }

    /** {@code host} hears of the resource's changes until the subscription is ended. Call it on the request's loop. */
    public CompletableFuture<Subscription> subscribe(HostRequest request, String uri, Audience host) {
        return items.subscribe(passage(request), uri, host);
    }

    /** {@code notification} stands for a message that has no id. Call it on its loop. */
    public void take(HostRequest notification) {
        if (notification.method().equals(Mcp.ROOTS_CHANGED)) {
            upstreamsOf(notification.sender())
                    .forEach(upstream ->
                            upstream.announceRootsChanged(notification.sender().session()));
        } else {
            items.otherNotification(passage(notification));
        }
    }

    /** Servers that the host uses later are told then. Completes on any thread. */
    public CompletableFuture<?> setLogLevel(Sender sender, LogLevel level) {
        return Futures.whenAll(upstreamsOf(sender).map(upstream -> upstream.setLogLevel(sender.session(), level)))
                .completeOnTimeout(null, 1, TimeUnit.SECONDS);
    }

    public boolean uses(Agent agent, String server) {
        return backstage.rules().get().grantsAny(agent, server);
    }

    /** Whether a host at this server's own endpoint was told of the list that this notification is about. */
    public boolean hasList(String server, String notification) {
        Upstream upstream = backstage.rules().get().upstreams().get(server);
        ServerInfo info = upstream == null ? null : upstream.info();
        return info == null
                || notification.equals(Mcp.TOOLS_CHANGED)
                || info.has(notification.equals(Mcp.PROMPTS_CHANGED) ? "prompts" : "resources");
    }

    /** A host's session or run has ended. */
    public void forget(String session) {
        backstage.rules().get().upstreams().values().forEach(upstream -> upstream.forget(session));
    }

    /** In the stateless revision tasks are an extension, which each request about one must declare. */
    private CompletableFuture<Answer> aboutTask(HostRequest request) {
        Sender sender = request.sender();
        if (!sender.isStateless() || sender.capabilities().hasExtension(Mcp.TASKS_EXTENSION)) {
            return named(request, TaskIds.MEMBER, items::aboutTask);
        }
        RawObject required =
                RawObject.EMPTY.with("extensions", RawObject.EMPTY.with(Mcp.TASKS_EXTENSION, RawObject.EMPTY));
        String why = request.method() + " needs the extension " + Mcp.TASKS_EXTENSION + " in clientCapabilities.";
        return CompletableFuture.completedFuture(
                Answer.of(Message.Failure.of(request.id(), ErrorCode.MISSING_CAPABILITY, why)
                        .withData(RawObject.EMPTY.with("requiredCapabilities", required))));
    }

    private CompletableFuture<Answer> callTool(Passage passage, String name) {
        if (name.startsWith(FoundTool.PREFIX)
                && passage.rules().catalog().snapshot().address(name) == null) {
            // Its plan may have been approved on another replica, or before this one started.
            return passage.resume(plans.attachWhatIsDue()).thenCompose(attached -> gate.call(passage, name));
        }
        return PlanTools.has(name) ? planTools.call(passage, name) : gate.call(passage, name);
    }

    /** Some hosts write an empty one for the first page. */
    private static boolean hasCursor(RawObject params) {
        return params.has("cursor") && !"".equals(params.string("cursor"));
    }

    private Stream<Upstream> upstreamsOf(Sender sender) {
        Rules rules = backstage.rules().get();
        return rules.serversFor(sender)
                .filter(server -> !halts.isFrozen(sender, server))
                .map(rules::upstream);
    }

    private Passage passage(HostRequest request) {
        return new Passage(request, backstage.rules().get(), records);
    }

    private CompletableFuture<Answer> named(
            HostRequest request, String member, BiFunction<Passage, String, CompletableFuture<Answer>> rule) {
        String name = request.params().string(member);
        return name != null
                ? rule.apply(passage(request), name)
                : CompletableFuture.completedFuture(Answer.of(Message.Failure.of(
                        request.id(), ErrorCode.INVALID_PARAMS, "params." + member + " must be a string.")));
    }

    private CompletableFuture<Answer> listed(Rules rules, HostRequest request, Lists.Kind kind) {
        return unlessFrozen(request, () -> noted(request, kind.member, lists.list(rules, request, kind)));
    }

    /** For lists that are read from servers. Where many are served, one that is frozen only loses its items. */
    private CompletableFuture<Answer> unlessFrozen(HostRequest request, Supplier<CompletableFuture<Answer>> list) {
        return halts.refusal(request.sender(), request.sender().server())
                .map(refusal -> endings.refused(passage(request), refusal))
                .orElseGet(list);
    }

    /** Unlike tools, which are pinned, these are whatever servers say just now. */
    private CompletableFuture<Answer> noted(
            HostRequest request, String member, CompletableFuture<? extends List<? extends JsonPart>> items) {
        return listed(
                request,
                member,
                items.thenCompose(all -> intake.noteList(request, RawObject.EMPTY.with(member, new RawArray(all)))
                        .thenApply(done -> all)));
    }

    /** Every list is one page. It counts against the budget until it is written, as a server's result would. */
    private CompletableFuture<Answer> listed(
            HostRequest request, String member, CompletableFuture<? extends List<? extends JsonPart>> items) {
        return items.thenApply(all -> {
            RawObject result = RawObject.EMPTY.with(member, new RawArray(all));
            BufferBudget.Lease lease = backstage.budget().forResult();
            lease.countFor(request.sender().agent().name());
            lease.growTo(result.size());
            return new Answer(new Message.Result(request.id(), result), written -> lease.close());
        });
    }
}
