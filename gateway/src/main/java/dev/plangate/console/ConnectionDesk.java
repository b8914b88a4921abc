package dev.plangate.console;

import dev.plangate.config.AuthSettings;
import dev.plangate.config.Configuration;
import dev.plangate.config.PersonRole;
import dev.plangate.config.ServerSettings;
import dev.plangate.console.page.Account;
import dev.plangate.credential.Connections;
import dev.plangate.credential.Connections.Connection;
import dev.plangate.document.SafeText;
import dev.plangate.identity.Person;
import dev.plangate.io.Futures;
import dev.plangate.oauth.OAuthException;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** People's own accounts at servers, for the pages and the API alike. Each person has theirs; an admin may end anyone's. */
public final class ConnectionDesk {
    private final Supplier<Configuration> configuration;
    private final Supplier<Connections> connections;

    /** {@code connections} is asked only once a server has personal {@code auth}. */
    public ConnectionDesk(Supplier<Configuration> configuration, Supplier<Connections> connections) {
        this.configuration = configuration;
        this.connections = connections;
    }

    public List<Feature> features() {
        return List.of(new ConnectionPages(this), new ConnectionsApi(this));
    }

    boolean isInUse() {
        return servers().findAny().isPresent();
    }

    CompletableFuture<List<Account>> accountsOf(Person person) {
        return Futures.all(servers()
                .map(server -> connections
                        .get()
                        .find(server, person.name())
                        .thenApply(found ->
                                new Account(server.name(), server.transport().toString(), found.orElse(null))))
                .toList());
    }

    /** For an admin; nothing for anybody else. Read the result on a worker. */
    CompletableFuture<Supplier<List<Connection>>> ofOthers(Person person) {
        return Futures.all(servers()
                        .filter(server -> person.has(PersonRole.ADMIN))
                        .map(server -> connections.get().all(server))
                        .toList())
                .thenApply(all -> () -> all.stream()
                        .flatMap(Function.identity())
                        .filter(connection -> !connection.person().equals(person.name()))
                        .toList());
    }

    CompletableFuture<Connections.Departure> begin(Person person, String server) {
        ServerSettings settings = named(server);
        return explained(server, connections.get().begin(settings, person.name()));
    }

    CompletableFuture<Void> finish(Person person, String server, Connections.Return back) {
        ServerSettings settings = named(server);
        return explained(server, connections.get().finish(settings, person.name(), back));
    }

    CompletableFuture<Connections.Ending> disconnect(Person by, String server, String holder) {
        if (!holder.equals(by.name())) {
            Audience.ADMINS.require(by);
        }
        ServerSettings settings = named(server);
        return connections.get().disconnect(settings, holder, by.name());
    }

    private ServerSettings named(String name) {
        return servers()
                .filter(server -> server.name().equals(name))
                .findFirst()
                .orElseThrow(
                        () -> Problem.notFound("No server " + SafeText.quote(name) + " takes people's own accounts."));
    }

    private Stream<ServerSettings> servers() {
        return configuration.get().servers().values().stream()
                .filter(server -> server.auth() != null && server.auth().type() == AuthSettings.Type.PERSONAL);
    }

    /** Not 502, since a proxy in front may replace such a page with its own. */
    private static <T> CompletableFuture<T> explained(String server, CompletableFuture<T> step) {
        return step.exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                Futures.cause(failure) instanceof OAuthException cause
                        ? new Problem(
                                HttpResponseStatus.CONFLICT,
                                "not_connected",
                                "Your account at " + server + " was not connected: " + cause.getMessage() + ".")
                        : failure));
    }
}
