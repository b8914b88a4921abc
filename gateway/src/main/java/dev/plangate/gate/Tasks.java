package dev.plangate.gate;

import dev.plangate.catalog.SharedNames;
import dev.plangate.decision.Reason;
import dev.plangate.grant.BudgetShare;
import dev.plangate.io.Futures;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import dev.plangate.protocol.Revision;
import dev.plangate.provenance.Origin;
import dev.plangate.upstream.Audience;
import dev.plangate.upstream.Client;
import dev.plangate.upstream.Line;
import dev.plangate.upstream.Pages;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which tasks belong to which agent. A task that is not here does not exist for it, whatever a server has. */
final class Tasks {
    private static final long BYTES_FOR_EACH_AGENT = 16 << 20;
    private static final long LEAST_WEIGHT = 2 << 10;
    private static final Duration REFUSAL_LIFE = Duration.ofMinutes(15);
    private static final Duration LONGEST_LIFE = Duration.ofHours(24);
    private static final Duration USUAL_LIFE = Duration.ofHours(1);
    private static final Set<String> ENDED = Set.of("completed", "failed", "cancelled");

    sealed interface Task {}

    /**
     * One that a server runs. Its line's client finds the session that has it, whichever of the agent's hosts asks.
     *
     * @param scopes those that its call needed, and so each token that asks after it
     * @param shares the budgets that its result counts in
     * @param origin of its result, which is the call's
     * @param over to run once there is nothing left for a freeze to cancel, and no more progress
     */
    record Running(
            String server,
            String id,
            Line line,
            List<String> scopes,
            Plans.@Nullable Charge charge,
            List<BudgetShare> shares,
            @Nullable Origin origin,
            Runnable over)
            implements Task {
        List<Reason> beyondToken(Rules rules, Sender sender) {
            return rules.grants().on(sender.agent(), server).beyondToken(scopes);
        }
    }

    /** A call that was made as a task and never forwarded. */
    record Refused(RawObject description, RawObject result) implements Task {}

    private final Halts halts;
    private final Shelf<Task> tasks = new Shelf<>(BYTES_FOR_EACH_AGENT, Tasks::release);
    private final Clock clock;

    Tasks(Clock clock, Halts halts) {
        this.halts = halts;
        this.clock = clock;
    }

    static boolean isRequested(HostRequest request) {
        return request.method().equals(Mcp.TOOLS_CALL)
                && request.sender().revision() == Revision.V2025_11_25
                && request.params().has("task");
    }

    /** Notes the task that this result announces, if it does, or the end of one. */
    boolean adopt(Passage passage, Errand errand, Line line, RawObject result) {
        noteEnd(passage, errand, result);
        boolean started =
                line.isStateless() ? "task".equals(result.string(Mcp.RESULT_TYPE)) : isRequested(passage.request());
        RawObject description = !started ? RawObject.EMPTY : line.isStateless() ? result : result.object("task");
        String id = description.string(TaskIds.MEMBER);
        if (id == null) {
            return false;
        }
        RawJson ttl = description.raw(line.isStateless() ? "ttlMs" : "ttl");
        long millis = ttl == null ? -1 : ttl.counter();
        line.keepSessionFor(millis < 0 ? USUAL_LIFE : Duration.ofMillis(Math.min(millis, LONGEST_LIFE.toMillis())));
        TaskStop stop = new TaskStop(
                passage.rules().upstream(errand.server()),
                line,
                passage.request().loop(),
                id);
        Runnable endFollowing = halts.follow(passage, errand.server(), stop);
        Runnable endProgress = relayProgress(passage, line);
        Running task = new Running(
                errand.server(),
                id,
                line,
                passage.scopes(),
                errand.charge(),
                passage.shares(),
                passage.trail().origin,
                () -> {
                    endFollowing.run();
                    endProgress.run();
                });
        put(passage, key(errand.server(), id), task, id.length(), LONGEST_LIFE);
        return true;
    }

    /** The result that announces a failed task, whose own result is the notice. */
    RawObject refuse(Passage passage, Notice notice) {
        String now = clock.instant().truncatedTo(ChronoUnit.MILLIS).toString();
        RawObject description = RawObject.EMPTY
                .with(TaskIds.MEMBER, notice.id())
                .with("status", "failed")
                .with("statusMessage", notice.text())
                .with("createdAt", now)
                .with("lastUpdatedAt", now)
                .with("ttl", RawJson.of(REFUSAL_LIFE.toMillis()));
        RawObject result = notice.asResult();
        RawObject related = RawObject.EMPTY.with(TaskIds.MEMBER, notice.id());
        put(
                passage,
                notice.id(),
                new Refused(description, result.withMeta(Mcp.RELATED_TASK_META, related)),
                2L * result.size(),
                REFUSAL_LIFE);
        return RawObject.EMPTY.with("task", description).with(Mcp.META, result.object(Mcp.META));
    }

    /** By the id that this host was given. */
    Optional<Task> find(Sender sender, String id) {
        return find(sender.agent().name(), sender.server(), id);
    }

    /** @param server the one server of the host's endpoint, if it has one */
    Optional<Task> find(String agent, @Nullable String server, String id) {
        return tasks.get(agent, server == null ? id : key(server, id))
                .or(() -> tasks.get(agent, id).filter(Refused.class::isInstance));
    }

    /** By the id that the server gave it. Once its session has ended, a restarted server may give that id to anyone. */
    boolean owns(Rules rules, Sender sender, String server, @Nullable String id) {
        return id != null
                && tasks.get(sender.agent().name(), key(server, id)).orElse(null) instanceof Running task
                && !task.line.hasLostItsState()
                && task.beyondToken(rules, sender).isEmpty();
    }

    /** The agent's tasks at this endpoint, as the sessions that run them describe them now. Call it on the loop. */
    CompletableFuture<List<RawObject>> list(Rules rules, HostRequest request) {
        Sender sender = request.sender();
        List<String> servers = rules.serversFor(sender)
                .filter(server -> !halts.isFrozen(sender, server))
                .toList();
        List<RawObject> refused = new ArrayList<>();
        Map<List<String>, CompletableFuture<List<RawObject>>> bySession = new LinkedHashMap<>();
        for (Task task : tasks.all(sender.agent().name())) {
            if (task instanceof Refused failed) {
                refused.add(failed.description);
            } else if (task instanceof Running running
                    && servers.contains(running.server)
                    && !running.line.isStateless()) {
                Client client = clientOf(running, sender);
                bySession.computeIfAbsent(
                        List.of(running.server, client.session()),
                        session -> rules.upstream(running.server)
                                .list(client, request.loop(), Mcp.TASKS_LIST, "tasks")
                                .thenApply(pages -> ownIn(pages, rules, sender, running.server))
                                .exceptionally(failure -> List.of()));
            }
        }
        return Futures.all(List.copyOf(bySession.values())).thenApply(lists -> {
            Set<String> seen = new HashSet<>();
            return Stream.concat(lists.stream().flatMap(List::stream), refused.stream())
                    .filter(task -> seen.add(String.valueOf(task.string(TaskIds.MEMBER))))
                    .toList();
        });
    }

    /** The client that began it. Once its token has expired, only the sender's can be exchanged for the server's. */
    Client clientOf(Running task, Sender sender) {
        Client began = task.line.client();
        Client.ShownToken shown = began.token();
        return shown == null || clock.instant().isBefore(shown.expires())
                ? began
                : began.showing(Clients.tokenOf(sender));
    }

    /** With sessions, a call's progress token lasts as long as its task. Gives what ends the relaying. */
    private static Runnable relayProgress(Passage passage, Line line) {
        RawObject meta = passage.request().params().object(Mcp.META);
        Audience host = line.client().betweenCalls();
        if (host == null || !meta.has(Mcp.PROGRESS_TOKEN) || !(meta.get(Mcp.PROGRESS_TOKEN) instanceof RawJson given)) {
            return () -> {};
        }
        // A copy, so that a task does not keep its request's body.
        RawJson token = RawJson.wrap(given.toBytes());
        double floor = passage.progressFloor();
        return line.followProgress(progress -> {
            if (Passage.amountOf(progress) > floor) {
                Message.Notification report =
                        new Message.Notification(Mcp.PROGRESS, progress.with(Mcp.PROGRESS_TOKEN, token));
                Futures.logFailure(host.tell(report, false), "Relaying a task's progress");
            }
        });
    }

    private void noteEnd(Passage passage, Errand errand, RawObject result) {
        String method = passage.request().method();
        if (method.equals(Mcp.TASKS_RESULT)
                || (passage.request().isAboutTask() && ENDED.contains(String.valueOf(result.string("status"))))) {
            String id = String.valueOf(errand.params().string(TaskIds.MEMBER));
            tasks.get(passage.sender().agent().name(), key(errand.server(), id)).ifPresent(Tasks::release);
        }
    }

    private static void release(Task task) {
        if (task instanceof Running running) {
            running.over.run();
        }
    }

    private List<RawObject> ownIn(Pages pages, Rules rules, Sender sender, String server) {
        try (pages) {
            return pages.items().stream()
                    .map(RawJson::open)
                    .filter(task -> owns(rules, sender, server, task.string(TaskIds.MEMBER)))
                    .map(task -> TaskIds.forHost(sender, server, task))
                    .toList();
        }
    }

    private void put(Passage passage, String key, Task task, long size, Duration life) {
        RawJson token = passage.request().params().object(Mcp.META).raw(Mcp.PROGRESS_TOKEN);
        int tokenBytes = token == null ? 0 : token.size();
        tasks.put(
                passage.sender().agent().name(),
                key,
                task,
                LEAST_WEIGHT + size + tokenBytes,
                life,
                passage.request().loop());
    }

    private static String key(String server, String id) {
        return server + SharedNames.SEPARATOR + id;
    }
}
