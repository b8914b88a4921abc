package dev.plangate.gate;

import dev.plangate.grant.ServerAccess;
import dev.plangate.grant.ServerRequest;
import dev.plangate.identity.AccessToken;
import dev.plangate.io.Futures;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawObject;
import dev.plangate.provenance.Origin;
import dev.plangate.upstream.Audience;
import dev.plangate.upstream.Client;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Presents a host to one server, and stands between that server and the host for all but responses. */
final class Clients {
    private final Halts halts;
    private final Supplier<Rules> currentRules;
    private final ServerRequests requests;
    private final Tasks tasks;
    private final Intake intake;

    Clients(Supplier<Rules> currentRules, ServerRequests requests, Tasks tasks, Halts halts, Intake intake) {
        this.halts = halts;
        this.currentRules = currentRules;
        this.requests = requests;
        this.tasks = tasks;
        this.intake = intake;
    }

    Client of(Rules rules, Sender sender, String server) {
        Audience betweenCalls = sender.betweenCalls();
        return new Client(
                sender.agent().name(),
                sender.session(),
                sender.isStateless(),
                sender.capabilities()
                        .within(rules.grants().on(sender.agent(), server).serverRequests()),
                sender.logLevel(),
                betweenCalls == null ? null : guard(sender, server, noting(sender, server, null, betweenCalls)),
                sender.agent().owner(),
                tokenOf(sender));
    }

    static Client.@Nullable ShownToken tokenOf(Sender sender) {
        AccessToken token = sender.token();
        return token == null ? null : new Client.ShownToken(token.text(), token.digest(), token.expires());
    }

    /** {@code origin} is null for what belongs to no tool call. */
    NotedAudience noting(Sender sender, String server, @Nullable Origin origin, Audience host) {
        return new NotedAudience((method, said) -> intake.take(sender, server, method, origin, said), host);
    }

    /**
     * Lets through to {@code host} only what has a rule. It may outlive a request, so it reads the rules and the
     * session's token each time.
     */
    Audience guard(Sender sender, String server, NotedAudience host) {
        return new Audience() {
            @Override
            public CompletableFuture<?> tell(Message.Notification notification, boolean patient) {
                if (!passes(currentRules.get(), sender, server, notification)) {
                    return Futures.done();
                }
                RawObject params = OwnMeta.removeFrom(notification.params());
                RawObject renamed = notification.method().equals(Mcp.TASK_STATUS)
                        ? TaskIds.forHost(sender, server, params)
                        : TaskIds.relatedForHost(sender, server, params);
                return host.tell(new Message.Notification(notification.method(), renamed), patient);
            }

            @Override
            public CompletableFuture<Message.Response> ask(String method, RawObject params) {
                CompletableFuture<Message.Response> answer = new CompletableFuture<>();
                Futures.then(
                        Futures.attempt(() -> admit(currentRules.get(), sender, server, method, params)),
                        admitted -> {
                            CompletableFuture<Message.Response> asked = host.ask(method, admitted);
                            Futures.always(answer, () -> asked.cancel(false));
                            Futures.then(asked, response -> passOn(response, answer), answer::completeExceptionally);
                        },
                        answer::completeExceptionally);
                return answer;
            }

            /** A question may have been put before a freeze, and be answered during it. */
            private void passOn(Message.Response response, CompletableFuture<Message.Response> answer) {
                String problem = halts.isFrozen(sender, server) ? ServerRequests.FROZEN : null;
                if (problem == null && response instanceof Message.Result result) {
                    problem = requests.objection(currentRules.get(), sender, server, result.result());
                }
                if (problem != null) {
                    answer.completeExceptionally(new ServerRequests.NotRelayedException(problem));
                } else {
                    answer.complete(forServer(response));
                }
            }

            private Message.Response forServer(Message.Response response) {
                return response instanceof Message.Result result
                        ? new Message.Result(
                                result.id(),
                                TaskIds.relatedForServer(sender, server, OwnMeta.removeFrom(result.result())))
                        : response;
            }
        };
    }

    private CompletableFuture<RawObject> admit(
            Rules rules, Sender earlier, String server, String method, RawObject params) {
        Sender sender = rules.recognise(earlier.renewed());
        if (sender == null || !rules.upstreams().containsKey(server)) {
            throw new ServerRequests.NotRelayedException("the agent's key or this server is no longer configured");
        }
        return requests.admit(rules, sender, server, method, params);
    }

    private boolean passes(Rules rules, Sender earlier, String server, Message.Notification notification) {
        Sender sender = rules.recognise(earlier.renewed());
        if (sender == null || !rules.upstreams().containsKey(server)) {
            return false;
        }
        ServerAccess access = rules.grants().on(sender.agent(), server);
        return switch (notification.method()) {
            case Mcp.PROGRESS, Mcp.LOG -> access.any();
            case Mcp.ELICITATION_COMPLETE ->
                !sender.isStateless() && access.serverRequests().contains(ServerRequest.ELICITATION);
            case Mcp.TASK_STATUS ->
                !sender.isStateless()
                        && tasks.owns(
                                rules, sender, server, notification.params().string(TaskIds.MEMBER));
            case Mcp.RESOURCE_UPDATED -> {
                String uri = notification.params().string("uri");
                yield uri != null
                        && access.listsResource(uri, rules.settings(server).paths());
            }
            default -> access.any() && rules.settings(server).methods().contains(notification.method());
        };
    }
}
