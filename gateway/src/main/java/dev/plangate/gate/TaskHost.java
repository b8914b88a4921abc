package dev.plangate.gate;

import dev.plangate.catalog.CatalogEntry;
import dev.plangate.config.AgentSettings;
import dev.plangate.config.Configuration;
import dev.plangate.config.Limits;
import dev.plangate.document.Json;
import dev.plangate.io.Body;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.protocol.MalformedJsonException;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.MessageParser;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import dev.plangate.protocol.Revision;
import dev.plangate.store.RunRef;
import dev.plangate.store.Store;
import dev.plangate.store.StoredSession;
import dev.plangate.upstream.Audience;
import io.netty.channel.EventLoop;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A task's host, inside the gateway. It has what a host outside has and no more: a session, a run and {@link Methods}.
 * It declares no capability, so no server can ask it anything. Safe for any thread.
 */
public final class TaskHost {
    /** No listener has this endpoint, so no request can join the session. */
    private static final String ENDPOINT = "task";

    private static final Audience NOBODY = Audience.nobody("a task answers no requests");

    private final Methods methods;
    private final Supplier<CompletableFuture<Void>> current;
    private final Supplier<Rules> rules;
    private final Store store;
    private final EventLoop loop;
    private final RunRef run;
    private final String session;
    private final AtomicLong ids = new AtomicLong();

    /** Each request first waits for {@code current}, as one at a replica's listener does. */
    public TaskHost(
            Methods methods,
            Supplier<CompletableFuture<Void>> current,
            Supplier<Rules> rules,
            Store store,
            EventLoop loop,
            RunRef run) {
        this.methods = methods;
        this.current = current;
        this.rules = rules;
        this.store = store;
        this.loop = loop;
        this.run = run;
        this.session = Objects.requireNonNull(run.label());
    }

    /** False when the agent has as many sessions as it may. */
    public CompletableFuture<Boolean> open(Instant now) {
        StoredSession stored =
                new StoredSession(session, run.agent(), ENDPOINT, Revision.NEWEST_WITH_SESSIONS.date(), "{}", now, now);
        return store.sessions()
                .create(stored, rules.get().configuration().limits().sessions());
    }

    /** The entries of the servers' tools that {@code tools/list} shows. */
    public CompletableFuture<List<CatalogEntry>> tools() {
        return request(Mcp.TOOLS_LIST, RawObject.EMPTY, null).thenApplyAsync(response -> {
            Map<String, JsonNode> listed = new HashMap<>();
            response.at("/result/tools")
                    .forEach(tool -> listed.put(tool.path("name").asString(), tool));
            return rules.get()
                    .catalog()
                    .snapshot()
                    .everything()
                    .filter(entry -> listed.containsKey(entry.sharedName())
                            && listed.remove(
                                    entry.sharedName(),
                                    Eras.listing(entry, false, true).tree()))
                    .toList();
        });
    }

    /**
     * Gives the JSON-RPC response. The token is always presented, so the plan binds the call whatever the grant's
     * {@code plans} or the policy's mode says. Cancelling the future cancels the call.
     */
    public CompletableFuture<JsonNode> call(String token, String tool, JsonNode arguments) {
        // It could otherwise put further cards before people, and have registries searched for what it chose.
        if (PlanTools.has(tool)) {
            return CompletableFuture.completedFuture(
                    new Message.Invalid(null, "a task has one plan, and cannot add to it")
                            .toFailure()
                            .toJson()
                            .tree());
        }
        return request(
                Mcp.TOOLS_CALL, RawObject.EMPTY.with("name", tool).with("arguments", RawJson.of(arguments)), token);
    }

    public CompletableFuture<?> close() {
        methods.forget(session);
        return store.sessions().end(session);
    }

    private CompletableFuture<JsonNode> request(String method, RawObject params, @Nullable String token) {
        Configuration configuration = rules.get().configuration();
        AgentSettings agent = configuration.agents().get(run.agent());
        if (agent == null) {
            return CompletableFuture.failedFuture(new IllegalStateException("the agent is no longer configured"));
        }
        Message parsed =
                reread(new Message.Request(RawJson.of(ids.incrementAndGet()), method, params), configuration.limits());
        if (parsed instanceof Message.Invalid invalid) {
            return CompletableFuture.completedFuture(
                    invalid.toFailure().toJson().tree());
        }
        Sender sender = new Sender(
                agent.agent(),
                agent.key(),
                null,
                run.label(),
                session,
                null,
                token,
                Revision.NEWEST_WITH_SESSIONS,
                Capabilities.of("{}"),
                null,
                null,
                Map.of());
        store.sessions().touch(session);
        store.runs().note(run, session);
        return answer(new HostRequest(sender, (Message.Request) parsed, loop, NOBODY));
    }

    /** Through the parser, so that what a listener would refuse for its form or size is refused here too. */
    private static Message reread(Message.Request request, Limits limits) {
        byte[] bytes = request.toJson().toBytes();
        if (bytes.length > limits.requestBytes()) {
            return new Message.Invalid(null, "the call is larger than limits.request_bytes");
        }

        try {
            return new MessageParser(limits.depth())
                    .parse(Body.of(bytes))
                    .messages()
                    .get(0);
        } catch (MalformedJsonException e) {
            return new Message.Invalid(null, Futures.describe(e));
        }
    }

    /** An answer is read off the loop, since it may be large. */
    private CompletableFuture<JsonNode> answer(HostRequest request) {
        CompletableFuture<JsonNode> response = new CompletableFuture<>();
        Futures.then(response, given -> {}, failure -> request.cancel());
        CompletableFuture<Void> read = current.get()
                .thenComposeAsync(onLoop -> methods.answer(request), loop)
                .thenAcceptAsync(answer -> {
                    boolean taken = false;
                    try {
                        Message.Response given = answer.response();
                        taken = response.complete(
                                given == null ? Json.object() : given.toJson().tree());
                    } finally {
                        boolean written = taken;
                        EventLoops.runOn(loop, () -> answer.settle().accept(written));
                    }
                });
        Futures.then(read, done -> {}, response::completeExceptionally);
        return response;
    }
}
