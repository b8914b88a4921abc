package dev.plangate.gate;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.SafeText;
import dev.plangate.io.EventLoops;
import dev.plangate.io.Futures;
import dev.plangate.protocol.Mcp;
import dev.plangate.protocol.Message;
import dev.plangate.protocol.RawObject;
import dev.plangate.store.StoreException;
import dev.plangate.upstream.Client;
import dev.plangate.upstream.UpstreamException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/**
 * Sees to it that a call has a token for its server before anybody is asked to approve it. A host that can open links
 * is asked to show the console's page, which needs a login, and the call is held while its person connects.
 */
final class ConnectionPrompts {

    private static final Duration LOOK_EVERY = Duration.ofMillis(250);

    /** Sessions and servers that were prompted lately, so that one refusal is not followed by a prompt for each call. */
    private static final class Lately {
        static final Cache<List<String>, Boolean> PROMPTED = Caffeine.newBuilder()
                .maximumSize(10_000)
                .expireAfterWrite(Duration.ofMinutes(5))
                .executor(Runnable::run)
                .build();
    }

    private final Passage passage;
    private final String server;
    private final Client client;

    ConnectionPrompts(Passage passage, String server, Client client) {
        this.passage = passage;
        this.server = server;
        this.client = client;
    }

    /** For any failure to get a line to a server. */
    static Refusal refusal(String server, Throwable failure) {
        if (Futures.cause(failure) instanceof StoreException) {
            return Refusal.of(failure);
        }
        String why = SafeText.visible(Futures.describe(failure));
        String start = "The gateway has no token for the server " + SafeText.quote(server) + ": ";
        return Refusal.deny(
                switch (UpstreamException.tokenFault(failure)) {
                    case NOT_CONNECTED -> ReasonCode.CONNECTION_REQUIRED.because(start + why + ".");
                    case UNAVAILABLE -> ReasonCode.CREDENTIAL_UNAVAILABLE.because(start + why + ".");
                    case NONE, REFUSED -> Relay.unavailable(server, why);
                });
    }

    /** Completes on the call's loop, or fails with a {@link Refusal}. */
    CompletableFuture<Void> requireToken() {
        return authorize()
                .exceptionallyCompose(failure -> isNotConnected(failure) ? prompt(failure) : fail(failure))
                .exceptionally(failure -> {
                    throw passage.request().isCancelled() ? Refusal.withdrawn() : refusal(server, failure);
                });
    }

    private CompletableFuture<Void> prompt(Throwable notConnected) {
        HostRequest request = passage.request();
        long deadline = System.nanoTime()
                + passage.rules().configuration().approvals().hold().toNanos();
        // A stateless host calls again as soon as it has opened the link.
        if (accepts(request.params().object(Mcp.INPUT_RESPONSES).object(LinkRequest.KEY))) {
            return hold(deadline, () -> false);
        }
        List<String> key = List.of(passage.sender().session(), server);
        if (!Invitations.suits(passage) || Lately.PROMPTED.asMap().putIfAbsent(key, true) != null) {
            return fail(notConnected);
        }
        LinkRequest link = new LinkRequest(
                "Sign in to the plangate console to connect your account at " + server + ".",
                passage.rules().consoleLink() + "/connections");
        if (passage.sender().isStateless()) {
            request.invite(link.asResult());
            return fail(notConnected);
        }
        String id = UUID.randomUUID().toString();
        CompletableFuture<Message.Response> reply = link.ask(request.host(), id);
        return hold(deadline, () -> declines(reply)).thenRun(() -> {
            Lately.PROMPTED.invalidate(key);
            reply.cancel(false);
            LinkRequest.complete(request.host(), id);
        });
    }

    /** Only a connection in the store counts. What the host replies can merely end the wait. */
    private CompletableFuture<Void> hold(long deadline, BooleanSupplier declined) {
        CompletableFuture<Void> connected = new CompletableFuture<>();
        look(connected, () -> declined.getAsBoolean() || System.nanoTime() - deadline >= 0);
        return connected;
    }

    private void look(CompletableFuture<Void> connected, BooleanSupplier over) {
        Futures.then(authorize(), token -> connected.complete(null), failure -> {
            if (isNotConnected(failure)
                    && !over.getAsBoolean()
                    && !passage.request().isAbandoned()) {
                EventLoops.after(passage.request().loop(), LOOK_EVERY, () -> look(connected, over));
            } else {
                connected.completeExceptionally(failure);
            }
        });
    }

    private CompletableFuture<Void> authorize() {
        return passage.resume(passage.rules().upstream(server).authorize(client));
    }

    private static boolean declines(CompletableFuture<Message.Response> reply) {
        return reply.isDone()
                && (reply.isCompletedExceptionally()
                        || !(reply.join() instanceof Message.Result answer && accepts(answer.result())));
    }

    private static boolean accepts(RawObject answer) {
        return "accept".equals(answer.string("action"));
    }

    private static boolean isNotConnected(Throwable failure) {
        return UpstreamException.tokenFault(failure) == UpstreamException.TokenFault.NOT_CONNECTED;
    }

    private static CompletableFuture<Void> fail(Throwable failure) {
        return CompletableFuture.failedFuture(failure);
    }
}
