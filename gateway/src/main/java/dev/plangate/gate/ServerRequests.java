package dev.plangate.gate;

import dev.plangate.audit.AuditRecords;
import dev.plangate.decision.Decision;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.CaseFold;
import dev.plangate.document.SafeText;
import dev.plangate.document.WireNames;
import dev.plangate.grant.ServerRequest;
import dev.plangate.io.Futures;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.RawJson;
import dev.plangate.protocol.RawObject;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.Store;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The rule for what a server asks of a host: it must be granted, and is on the record before the host sees it. */
final class ServerRequests {
    static final String FROZEN = "an admin has frozen the agent or the server";

    /** A server may follow up a request that the host runs as a task. */
    private static final Set<String> OF_HOSTS_TASKS = Set.of(Mcp.TASKS_GET, Mcp.TASKS_RESULT, Mcp.TASKS_CANCEL);

    /** The member that shows what kind of request an answer is for. */
    private static final Map<String, ServerRequest> ANSWER_MARKS =
            Map.of("roots", ServerRequest.ROOTS, "action", ServerRequest.ELICITATION, "model", ServerRequest.SAMPLING);

    /** A server's request was not put to the host. The message completes a sentence. */
    static final class NotRelayedException extends RuntimeException {
        NotRelayedException(String why) {
            super(why, null, false, false);
        }
    }

    private final Halts halts;
    private final Store store;
    private final AuditRecords records;
    private final Tasks tasks;
    private final Samples samples;

    ServerRequests(Store store, AuditRecords records, Tasks tasks, Halts halts, Samples samples) {
        this.samples = samples;
        this.halts = halts;
        this.store = store;
        this.records = records;
        this.tasks = tasks;
    }

    /** Gives the params as the host gets them, or fails with {@link NotRelayedException}. Completes on any thread. */
    CompletableFuture<RawObject> admit(Rules rules, Sender sender, String server, String method, RawObject params) {
        String task = TaskIds.related(params);
        String problem = task != null && rules.settings(server).shared() && !tasks.owns(rules, sender, server, task)
                ? "it belongs to a task that is not this agent's"
                : problem(rules, sender, server, method, params);
        if (problem != null || !Samples.govern(rules, method) || halts.isFrozen(sender, server)) {
            return record(rules, sender, server, method, problem, ReasonCode.NOT_GRANTED)
                    .thenApply(allowed -> labelled(sender, server, method, params));
        }
        return Futures.either(
                samples.admit(rules, sender, server, params),
                bounded -> record(rules, sender, server, method, null, ReasonCode.NOT_GRANTED)
                        .thenApply(allowed -> labelled(sender, server, method, bounded)),
                failure -> record(rules, sender, server, method, Futures.describe(failure), Samples.codeOf(failure))
                        .thenApply(never -> params));
    }

    /** Why the server must not get this answer of a host; null when it may. */
    @Nullable
    String objection(Rules rules, Sender sender, String server, RawObject answer) {
        return samples.objection(rules, sender, server, answer);
    }

    /** An error that asks for a link to be opened is an elicitation too, though any host can be shown it. */
    CompletableFuture<?> admitLink(Rules rules, Sender sender, String server) {
        ServerRequest kind = ServerRequest.ELICITATION;
        boolean granted =
                rules.grants().on(sender.agent(), server).serverRequests().contains(kind);
        return record(rules, sender, server, kind.method(), granted ? null : notGranted(kind), ReasonCode.NOT_GRANTED);
    }

    private CompletableFuture<?> record(
            Rules rules, Sender sender, String server, String method, @Nullable String ungranted, ReasonCode code) {
        boolean frozen = halts.isFrozen(sender, server);
        String problem = frozen ? FROZEN : ungranted;
        AuditEntry entry = records.decision(sender.agent().name(), sender.run(), sender.session())
                .tokenOf(sender.agent())
                .tool(server, null)
                .method(method)
                .policy(rules.policyRevision())
                .build(
                        problem == null ? Decision.ALLOW : Decision.DENY,
                        problem == null
                                ? List.of()
                                : List.of((frozen ? ReasonCode.FROZEN : code)
                                        .because("The server's request was not relayed: " + problem + ".")));
        return store.append(entry).handle((written, failure) -> {
            if (problem != null || failure != null) {
                throw new NotRelayedException(problem != null ? problem : "the gateway could not record it");
            }
            return null;
        });
    }

    /** Does what {@link #admit} does for each of a stateless server's {@code inputRequests}. */
    CompletableFuture<RawObject> admitAll(Rules rules, Sender sender, String server, RawObject requests) {
        List<String> keys = requests.names();
        return Futures.all(keys.stream()
                        .map(requests::object)
                        .map(request -> admit(
                                        rules,
                                        sender,
                                        server,
                                        Objects.requireNonNullElse(request.string("method"), ""),
                                        request.object("params"))
                                .thenApply(params -> request.with("params", params)))
                        .toList())
                .thenApply(admitted -> {
                    RawObject all = requests;
                    for (int i = 0; i < keys.size(); i++) {
                        all = all.with(keys.get(i), admitted.get(i));
                    }
                    return all;
                });
    }

    /** A host may send answers that nobody asked for. Those of a kind that is not granted never reach the server. */
    static RawObject withGrantedAnswers(Rules rules, Sender sender, String server, RawObject sent) {
        RawObject params = Invitations.withoutReply(sent);
        RawObject answers = params.object(Mcp.INPUT_RESPONSES);
        if (answers.isEmpty()) {
            return params;
        }
        Set<ServerRequest> granted = rules.grants().on(sender.agent(), server).serverRequests();
        return params.with(
                Mcp.INPUT_RESPONSES,
                answers.without(key -> answers.object(key).names().stream()
                        .map(member -> ANSWER_MARKS.get(CaseFold.of(member)))
                        .anyMatch(kind -> kind != null && !granted.contains(kind))));
    }

    private static @Nullable String problem(
            Rules rules, Sender sender, String server, String method, RawObject params) {
        Set<ServerRequest> granted = rules.grants().on(sender.agent(), server).serverRequests();
        Set<ServerRequest> possible = sender.capabilities().within(granted).requests();
        ServerRequest kind = ServerRequest.ofMethod(method);
        if (kind == null) {
            boolean passes = rules.settings(server).methods().contains(method)
                    || (OF_HOSTS_TASKS.contains(method)
                            && !possible.isEmpty()
                            && !rules.settings(server).shared());
            return passes ? null : "there is no rule for " + SafeText.quote(method);
        }
        if (!granted.contains(kind)) {
            return notGranted(kind);
        }
        String lacked = possible.contains(kind) ? sender.capabilities().lackedFor(kind, params) : WireNames.of(kind);
        return lacked == null ? null : "the host has not declared " + lacked;
    }

    private static String notGranted(ServerRequest kind) {
        return WireNames.of(kind) + " is in no server_requests of this agent's grants";
    }

    /** Where one endpoint serves many servers, the person who reads an elicitation cannot otherwise tell who asks. */
    private static RawObject labelled(Sender sender, String server, String method, RawObject params) {
        RawObject named = TaskIds.relatedForHost(sender, server, OwnMeta.removeFrom(params))
                .withMeta(Mcp.ASKER_META, RawJson.of(server));
        if (ServerRequest.ofMethod(method) != ServerRequest.ELICITATION) {
            return named;
        }
        String message = params.string("message");
        if (sender.seesManyServers() && message != null) {
            named = named.with("message", "[" + server + "] " + message);
        }
        boolean needsId = !sender.isStateless() && "url".equals(params.string("mode")) && !params.has("elicitationId");
        return needsId ? named.with("elicitationId", UUID.randomUUID().toString()) : named;
    }
}
