package dev.plangate.gate;

import dev.plangate.audit.OutcomeStatus;
import dev.plangate.contract.Consequence;
import dev.plangate.decision.Decision;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.CaseFold;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.facts.Facts;
import dev.plangate.facts.PathContext;
import dev.plangate.facts.ResourceUri;
import dev.plangate.grant.ServerAccess;
import dev.plangate.io.Futures;
import dev.plangate.protocol.ErrorCode;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawObject;
import dev.plangate.rego.Occasion;
import dev.plangate.rego.PolicyInput;
import dev.plangate.rego.Verdict;
import dev.plangate.store.Admission;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.CallBounds;
import dev.plangate.store.Delivery;
import dev.plangate.telemetry.Stage;
import dev.plangate.upstream.Audience;
import dev.plangate.upstream.Watch;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The path of every other request that reaches a server: find its server, judge it by the agent's grants, commit the
 * decision, forward it. These read and change nothing, or are let through by name, so they need no plan and never ask.
 * Call each on the request's loop; it completes there too, always with an answer.
 */
final class ItemGate {
    private static final int LONGEST_QUICK_URI = 512;
    private static final Set<String> REF_NAMES = Set.of("type", "name", "uri");

    /** A request that may be forwarded, and what {@code observe} waived for it. */
    private record Allowed(Errand errand, @Nullable Verdict verdict, Tasks.@Nullable Running task) {}

    private final Halts halts;
    private final Backstage backstage;
    private final Lists lists;
    private final Clients clients;
    private final Rounds rounds;
    private final Tasks tasks;
    private final Relay relay;
    private final Endings endings;

    ItemGate(
            Backstage backstage,
            Lists lists,
            Clients clients,
            Rounds rounds,
            Tasks tasks,
            Relay relay,
            Endings endings,
            Halts halts) {
        this.halts = halts;
        this.backstage = backstage;
        this.lists = lists;
        this.clients = clients;
        this.rounds = rounds;
        this.tasks = tasks;
        this.relay = relay;
        this.endings = endings;
    }

    CompletableFuture<Answer> readResource(Passage passage, String uri) {
        return pass(passage, () -> judgeResource(passage, uri, true));
    }

    CompletableFuture<Answer> getPrompt(Passage passage, String name) {
        return pass(
                passage,
                () -> lists.findPrompt(passage, name).thenCompose(prompt -> {
                    RawObject params = passage.request().params().with("name", prompt.name());
                    return judgePrompt(passage, prompt, Errand.of(prompt.server(), params, bind(passage, prompt)));
                }));
    }

    /** Completion shows what a prompt or a template takes, so it needs the grant for that. */
    CompletableFuture<Answer> complete(Passage passage) {
        RawObject params = passage.request().params();
        RawObject ref = params.object("ref");
        boolean ofPrompt = "ref/prompt".equals(ref.string("type"));
        String member = ofPrompt ? "name" : "uri";
        return pass(passage, () -> {
            String named = ref.string(member);
            if (named == null
                    || !(ofPrompt || "ref/resource".equals(ref.string("type")))
                    || CaseFold.clash(ref.names(), REF_NAMES) != null) {
                throw Refusal.unlisted(ReasonCode.ARGUMENTS_INVALID.because(
                        "params.ref must name one prompt or one resource template."));
            }
            return (ofPrompt ? lists.findPrompt(passage, named) : lists.findResource(passage, named))
                    .thenCompose(item -> {
                        Errand errand =
                                Errand.of(item.server(), params.with("ref", ref.with(member, item.name())), null);
                        if (ofPrompt) {
                            return judgePrompt(passage, item, errand);
                        }
                        passage.record()
                                .tool(item.server(), null)
                                .facts(Json.object().put("template", ResourceUri.masked(item.name())));
                        return evaluate(passage, errand, PolicyInput.ofTemplate(access(passage, item), item.name()));
                    });
        });
    }

    CompletableFuture<Answer> aboutTask(Passage passage, String id) {
        HostRequest request = passage.request();
        Tasks.Task task = tasks.find(passage.sender(), id).orElse(null);
        if (task instanceof Tasks.Refused refused) {
            return CompletableFuture.completedFuture(Answer.of(
                    switch (request.method()) {
                        case Mcp.TASKS_GET -> new Message.Result(request.id(), refused.description());
                        case Mcp.TASKS_RESULT -> new Message.Result(request.id(), refused.result());
                        default ->
                            Message.Failure.of(request.id(), ErrorCode.INVALID_PARAMS, "The task has already failed.");
                    }));
        }
        return pass(passage, () -> {
            if (!(task instanceof Tasks.Running running)
                    || running.line().isStateless() != passage.sender().isStateless()
                    || passage.rules().serversFor(passage.sender()).noneMatch(running.server()::equals)) {
                throw unknownTask();
            }
            passage.record()
                    .tool(running.server(), null)
                    .facts(Json.object().put("task", SafeText.excerpt(running.id())));
            Refusal.denyIfAny(running.beyondToken(passage.rules(), passage.sender()));
            passage.countResultIn(running.shares());
            passage.trail().origin = running.origin();
            RawObject params = request.params().with(TaskIds.MEMBER, running.id());
            Errand errand = new Errand(running.server(), params, Map.of(), null, null, running.charge());
            return CompletableFuture.completedFuture(new Allowed(errand, null, running));
        });
    }

    /** A method that has no rule is refused, unless exactly one of the agent's servers lets it through by name. */
    CompletableFuture<Answer> other(Passage passage) {
        return pass(passage, () -> allowedByName(passage));
    }

    /** The same for a notification, which nobody can be told the fate of. */
    void otherNotification(Passage passage) {
        HostRequest notification = passage.request();
        if (serversWith(passage).size() == 1) {
            Futures.logFailure(
                    judgeAndAdmit(passage, () -> allowedByName(passage))
                            .thenAccept(admitted -> admitted.line()
                                    .post(new Message.Notification(
                                            notification.method(), OwnMeta.removeFrom(notification.params())))),
                    "Relaying a notification");
        }
    }

    /** Gives the watch once the server has taken it, or else the response that says why not. */
    CompletableFuture<Subscription> subscribe(Passage passage, String uri, Audience host) {
        return Futures.either(
                judgeAndAdmit(passage, () -> judgeResource(passage, uri, false)),
                admitted -> watch(passage, admitted, uri, host),
                failure -> endings.refused(passage, Refusal.of(failure))
                        .thenApply(answer -> new Subscription(answer, null)));
    }

    private CompletableFuture<Answer> pass(Passage passage, Supplier<CompletableFuture<Allowed>> judge) {
        return Futures.either(
                judgeAndAdmit(passage, judge),
                admitted -> relay.forward(passage, admitted, () -> pass(passage, judge)),
                failure -> endings.refused(passage, Refusal.of(failure)));
    }

    /** Whatever stopped a request that a reload has overtaken, it is judged again by the new rules. */
    private CompletableFuture<Admitted> judgeAndAdmit(Passage passage, Supplier<CompletableFuture<Allowed>> judge) {
        return judged(passage, judge)
                .thenCompose(allowed -> admit(passage, allowed))
                .exceptionallyCompose(
                        failure -> passage.isJudgedBy(backstage.rules().get())
                                ? CompletableFuture.failedFuture(failure)
                                : judgeAndAdmit(passage, judge));
    }

    private CompletableFuture<Allowed> allowedByName(Passage passage) {
        return CompletableFuture.completedFuture(new Allowed(byName(passage), null, null));
    }

    private CompletableFuture<Allowed> judged(Passage passage, Supplier<CompletableFuture<Allowed>> judge) {
        return Futures.attempt(() -> {
            passage.enter(Stage.RESOLVE);
            passage.judgeBy(backstage.rules().get());
            halts.refuseIfFrozen(passage.sender(), passage.sender().server());
            return judge.get();
        });
    }

    private CompletableFuture<Allowed> judgeResource(Passage passage, String uri, boolean hasRounds) {
        return lists.findResource(passage, uri).thenCompose(item -> {
            passage.record().tool(item.server(), null);
            PathContext paths = passage.rules().settings(item.server()).paths();
            RawObject params = passage.request().params().with("uri", item.name());
            Errand errand = Errand.of(item.server(), params, hasRounds ? bind(passage, item) : null);
            boolean slow = item.name().length() > LONGEST_QUICK_URI || ResourceUri.touchesDisk(item.name(), paths);
            return passage.resume(backstage.workers().runIf(slow, () -> {
                        Facts facts = ResourceUri.facts(item.name(), paths);
                        passage.record().facts(facts.toAuditJson());
                        Refusal.denyIfAny(facts.unreadable());
                        Refusal.denyIfAny(passage.rules().protectedTargets().refusals(facts));
                        return PolicyInput.ofResource(access(passage, item), item.name(), facts, paths);
                    }))
                    .thenCompose(input -> evaluate(passage, errand, input));
        });
    }

    private CompletableFuture<Allowed> judgePrompt(Passage passage, Lists.Item prompt, Errand errand) {
        passage.record()
                .tool(prompt.server(), null)
                .facts(Json.object().put("prompt", SafeText.excerpt(prompt.name())));
        return evaluate(passage, errand, PolicyInput.ofPrompt(access(passage, prompt), prompt.name()))
                .thenCompose(allowed -> lists.requirePinned(passage, prompt).thenApply(pinned -> allowed));
    }

    private CompletableFuture<Allowed> evaluate(Passage passage, Errand errand, PolicyInput input) {
        passage.enter(Stage.POLICY);
        requireScope(passage, errand.server(), Consequence.READ);
        Supplier<Occasion> occasion = () ->
                new Occasion(passage.sender().run(), backstage.clock().instant(), Arguments.parse(errand.params()));
        return passage.resume(passage.rules().evaluate(input, occasion))
                .thenCompose(verdict -> {
                    Refusal.denyIfAny(verdict.asks());
                    return ItemOutflow.judge(backstage, passage, errand, verdict);
                })
                .thenApply(verdict -> new Allowed(errand, verdict, null));
    }

    private CompletableFuture<Admitted> admit(Passage passage, Allowed allowed) {
        Tasks.Running task = allowed.task;
        Verdict verdict = allowed.verdict;
        passage.enter(Stage.CONNECT);
        return (task == null
                        ? relay.connect(passage, allowed.errand)
                        : relay.connect(passage, allowed.errand, tasks.clientOf(task, passage.sender())))
                .thenCompose(line -> {
                    // Connecting can take as long as a server's start. After a reload, the refusal gives way to a new
                    // judging.
                    if (passage.isWithdrawn()
                            || !passage.isJudgedBy(backstage.rules().get())) {
                        line.release();
                        throw Refusal.withdrawn();
                    }
                    if (task != null && !line.continues(task.line())) {
                        line.release();
                        throw unknownTask();
                    }
                    passage.enter(Stage.COMMIT);
                    AuditEntry entry = passage.record()
                            .enforced(verdict == null || verdict.enforced())
                            .build(Decision.ALLOW, verdict == null ? List.of() : verdict.waived());
                    CallBounds bounds = Spending.ofItem(passage, allowed.errand.server());
                    return passage.resume(backstage.store().calls().admit(entry, null, null, null, bounds))
                            .handle((admission, failure) -> {
                                if (!(admission instanceof Admission.Admitted)) {
                                    line.release();
                                    Spending.refuseIfOutOfBounds(admission);
                                    throw Refusal.of(failure);
                                }
                                Reports.admitted(passage, entry.id());
                                return new Admitted(allowed.errand, line, entry.id(), Delivery.UNTRACKED);
                            });
                });
    }

    private CompletableFuture<Subscription> watch(Passage passage, Admitted admitted, String uri, Audience host) {
        passage.enter(Stage.SERVER);
        long start = System.nanoTime();
        HostRequest request = passage.request();
        String server = admitted.errand().server();
        String ownUri = Objects.requireNonNull(admitted.errand().params().string("uri"));
        admitted.line().release();
        Audience aliased = new UnderAlias(host, uri.substring(0, uri.length() - ownUri.length()));
        Audience guarded =
                clients.guard(passage.sender(), server, clients.noting(passage.sender(), server, null, aliased));
        Watch watch = passage.rules().upstream(server).watch(admitted.line().client(), request.loop(), ownUri, guarded);
        return passage.resume(watch.established())
                .handle((refusal, failure) -> failure != null
                        ? endings.failed(passage, admitted, Futures.cause(failure))
                        : refusal.map(error -> new Ending(
                                        OutcomeStatus.PROTOCOL_ERROR,
                                        OwnMeta.removeFrom(error).withId(request.id()),
                                        null,
                                        false))
                                .orElse(new Ending(
                                        OutcomeStatus.OK,
                                        new Message.Result(request.id(), RawObject.EMPTY),
                                        null,
                                        false)))
                .thenCompose(ending -> endings.forwarded(
                                passage, admitted, ending, Duration.ofNanos(System.nanoTime() - start))
                        .thenApply(answer ->
                                new Subscription(answer, ending.status() == OutcomeStatus.OK ? watch::close : null)));
    }

    private Errand byName(Passage passage) {
        HostRequest request = passage.request();
        List<String> servers = serversWith(passage);
        if (servers.size() != 1) {
            throw Refusal.asError(
                    ErrorCode.METHOD_NOT_FOUND,
                    ReasonCode.NOT_GRANTED.because(
                            servers.isEmpty()
                                    ? "plangate has no rule for the method " + SafeText.quote(request.method())
                                            + ", so it was not relayed. An admin can let it through in a server's `methods`."
                                    : "Several servers take " + SafeText.quote(request.method())
                                            + ". Send it to /mcp/SERVER."));
        }
        passage.record().tool(servers.get(0), null);
        // Nothing is known of what such a method does.
        requireScope(passage, servers.get(0), Consequence.ACT);
        return Errand.of(servers.get(0), request.params(), null);
    }

    private static void requireScope(Passage passage, String server, Consequence tier) {
        Refusal.denyIfAny(
                passage.rules().grants().on(passage.sender().agent(), server).beyondToken(tier));
    }

    private static List<String> serversWith(Passage passage) {
        Rules rules = passage.rules();
        return rules.serversFor(passage.sender())
                .filter(server -> rules.settings(server)
                        .methods()
                        .contains(passage.request().method()))
                .toList();
    }

    /** What a later round must repeat. If this is one, it goes on from the earlier. */
    private String bind(Passage passage, Lists.Item item) {
        HostRequest request = passage.request();
        String digest = backstage.digests().of(Arguments.parse(request.params()));
        passage.record().argumentsDigest(digest);
        String binding = backstage
                .digests()
                .callKey(
                        request.sender().agent().name(),
                        request.sender().run(),
                        item.server(),
                        request.method() + " " + item.name(),
                        digest)
                .digest();
        rounds.resumeIfParked(passage, binding);
        return binding;
    }

    private static ServerAccess access(Passage passage, Lists.Item item) {
        return passage.rules().grants().on(passage.sender().agent(), item.server());
    }

    private static Refusal unknownTask() {
        return Refusal.unlisted(
                ReasonCode.NOT_GRANTED.because("This agent has no such task, or the session that ran it has ended."));
    }

    /** Gives updates the prefix under which the host subscribed, if it used one. */
    private record UnderAlias(Audience host, String prefix) implements Audience {
        @Override
        public CompletableFuture<?> tell(Message.Notification update, boolean patient) {
            RawObject params =
                    update.params().with("uri", prefix + update.params().string("uri"));
            return host.tell(new Message.Notification(update.method(), params), patient);
        }

        @Override
        public CompletableFuture<Message.Response> ask(String method, RawObject params) {
            return host.ask(method, params);
        }
    }
}
