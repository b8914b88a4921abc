package dev.plangate.console;

import dev.plangate.audit.AuditRecords;
import dev.plangate.identity.Directory;
import dev.plangate.identity.Person;
import dev.plangate.store.Store;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import java.time.Clock;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Finds out which person sent a request. It looks only among people, so an agent's key is a wrong key. */
final class Authenticator {
    private static final String CSRF_HEADER = "plangate-csrf";

    private final Supplier<Directory> directory;
    private final Logins logins;
    private final Guesses guesses;
    private final Store store;
    private final AuditRecords records;

    Authenticator(Supplier<Directory> directory, Logins logins, Store store, Clock clock) {
        this.directory = directory;
        this.logins = logins;
        this.guesses = new Guesses(clock);
        this.store = store;
        this.records = new AuditRecords(clock);
    }

    /** For the API. A request with a key stands or falls by that key, whatever cookie it has. */
    CompletableFuture<Person> identify(Request request) {
        String authorization = request.headers().get(HttpHeaderNames.AUTHORIZATION);
        if (authorization != null) {
            return guesses.turn(request.peer())
                    .thenApply(turn -> directory.get().person(authorization).orElseThrow(() -> {
                        guesses.countWrong(request.peer());
                        return Problem.unauthorized(
                                "This is not a person's key. An agent's key never works on the console.");
                    }));
        }
        Login login = logins.of(request)
                .orElseThrow(() ->
                        Problem.unauthorized("Send a person's key as \"Authorization: Bearer KEY\", or sign in."));
        if (!request.method().equals(HttpMethod.GET)) {
            login.requireToken(request.headers().get(CSRF_HEADER));
        }
        return CompletableFuture.completedFuture(login.person());
    }

    /** For the login form. Gives the cookie to set, once the login is on record; nothing for a wrong key. */
    CompletableFuture<Optional<String>> signIn(Request request, String key) {
        String address = request.peer().getHostAddress();
        return guesses.turn(request.peer()).thenCompose(turn -> {
            Optional<Person> person = directory.get().personWithKey(key.strip());
            if (person.isEmpty() && !isWorthRecording(guesses.countWrong(request.peer()))) {
                return CompletableFuture.completedFuture(Optional.empty());
            }
            return store.append(records.login(person.map(Person::name).orElse(null), person.isPresent(), address))
                    .thenApply(recorded -> person.map(known -> logins.begin(known, key.strip())));
        });
    }

    /** The first few, then the 16th, the 32nd and so on: a stranger must not be able to fill the store. */
    private static boolean isWorthRecording(long wrongKeys) {
        return wrongKeys <= Guesses.FREE || Long.bitCount(wrongKeys) == 1;
    }
}
