package dev.plangate.console;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.plangate.config.Configuration;
import dev.plangate.config.LoginSettings;
import dev.plangate.document.Sha256;
import dev.plangate.identity.Person;
import dev.plangate.identity.Principal;
import dev.plangate.io.Futures;
import dev.plangate.io.Workers;
import dev.plangate.key.KeyRing;
import dev.plangate.key.Seal;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.SharedStore;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The secrets of one kind that stand for a {@link Pass}, known to every replica. The store has only their digests, and
 * each pass is sealed, so reading or writing the store lets nobody in. Futures fail as the store does.
 */
final class Passes {
    /** How many a person may have is bounded apart, so that nobody's push out another's. */
    enum Kind {
        LOGIN("console logins", Logins.MOST_PER_PERSON, LoginSettings::lifetime),
        KEY("personal keys", 1, LoginSettings::keyLifetime);

        private final String name;
        private final int mostPerPerson;

        @SuppressWarnings("ImmutableEnumChecker") // An accessor.
        private final Function<LoginSettings, Duration> lifetime;

        Kind(String name, int mostPerPerson, Function<LoginSettings, Duration> lifetime) {
            this.name = name;
            this.mostPerPerson = mostPerPerson;
            this.lifetime = lifetime;
        }

        SharedStore.Space space() {
            return new SharedStore.Space(name, CAPACITY);
        }
    }

    /** A pass that holds now. {@code id} is its place in the store. */
    record Held(String id, Pass pass, Person person, Instant ends) {}

    private record Stored(Pass pass, Instant expires) {}

    private static final int CAPACITY = 500_000;
    private static final int CACHED = 10_000;

    /** A secret is hexadecimal, and starts with digits that gather its person's passes in the store. */
    private static final int PERSON_DIGITS = 16;

    private static final int RANDOM_BYTES = 24;

    /** It holds each read from its start, so a removal that overtakes the read drops it too. */
    private final Cache<String, CompletableFuture<Optional<Stored>>> byId =
            Caffeine.newBuilder().maximumSize(CACHED).executor(Runnable::run).build();

    private final SecureRandom random = new SecureRandom();
    private final Kind kind;
    private final SharedStore.Space space;
    private final SharedStore store;
    private final Seal seal;
    private final Supplier<Configuration> configuration;
    private final Workers workers;
    private final Clock clock;

    Passes(
            Kind kind,
            SharedStore store,
            KeyRing keys,
            Supplier<Configuration> configuration,
            Workers workers,
            Clock clock) {
        this.kind = kind;
        this.space = kind.space();
        this.store = store;
        this.seal = new Seal(keys, kind.name);
        this.configuration = configuration;
        this.workers = workers;
        this.clock = clock;
        store.onChange(space, id -> id.ifPresentOrElse(byId::invalidate, byId::invalidateAll));
    }

    static boolean isWellFormed(String secret) {
        return secret.length() == PERSON_DIGITS + 2 * RANDOM_BYTES
                && secret.chars().allMatch(HexFormat::isHexDigit);
    }

    /** Gives the new secret, once the record is written and the person's oldest have made room. */
    CompletableFuture<String> issue(Pass pass, AuditEntry record) {
        byte[] bytes = new byte[RANDOM_BYTES];
        random.nextBytes(bytes);
        String secret = prefixOf(pass.person()) + HexFormat.of().formatHex(bytes);
        String id = idOf(secret);
        return store.put(
                        space,
                        SharedStore.ANY,
                        new SharedStore.Put(id, seal.seal(id, pass.toBytes()), endOf(pass), record))
                .thenCompose(stored -> entriesOf(pass.person()))
                .thenCompose(theirs -> Futures.whenAll(theirs.stream()
                        .filter(entry -> !entry.key().equals(id))
                        .sorted(Comparator.comparingLong(SharedStore.Entry::version)
                                .reversed())
                        .skip(kind.mostPerPerson - 1L)
                        .map(entry -> end(entry.key(), null))))
                .thenApply(trimmed -> secret);
    }

    /** Already complete for a secret that was used lately. */
    CompletableFuture<Optional<Held>> find(String secret) {
        if (!isWellFormed(secret)) {
            return CompletableFuture.completedFuture(Optional.empty());
        }
        String id = idOf(secret);
        CompletableFuture<Optional<Stored>> reading = new CompletableFuture<>();
        CompletableFuture<Optional<Stored>> known = byId.asMap().putIfAbsent(id, reading);
        if (known == null) {
            read(id, reading);
        }
        return (known == null ? reading : known).thenApply(found -> found.flatMap(stored -> held(id, stored)));
    }

    /** Those of this person that hold now. */
    CompletableFuture<List<Held>> of(String person) {
        return entriesOf(person)
                .thenApply(entries -> entries.stream()
                        .flatMap(entry -> open(entry).flatMap(stored -> held(entry.key(), stored)).stream())
                        .toList());
    }

    CompletableFuture<?> end(String id, @Nullable AuditEntry record) {
        return store.remove(space, id, SharedStore.ANY, record);
    }

    /** So that a pass does not come back to life if its key or its issuer is ever put back. */
    CompletableFuture<?> endRevoked() {
        Configuration now = configuration.get();
        return store.list(space, "", CAPACITY)
                .thenCompose(entries -> workers.compose(() -> Futures.whenAll(entries.stream()
                        .filter(entry -> open(entry)
                                .filter(stored -> stored.pass().holderIn(now).isEmpty())
                                .isPresent())
                        .map(entry -> end(entry.key(), null)))));
    }

    /** By today's settings, so that shortening a lifetime takes effect at once. */
    Instant endOf(Pass pass) {
        Principal principal = pass.principal();
        return pass.signedIn()
                .plus(
                        principal == null
                                ? Logins.LIFETIME
                                : principal
                                        .loginIn(configuration.get())
                                        .map(kind.lifetime)
                                        .orElse(Duration.ZERO));
    }

    /** Nothing is kept of a failure, or of a secret that is unknown. */
    private void read(String id, CompletableFuture<Optional<Stored>> reading) {
        Futures.then(
                Futures.attempt(() -> store.get(space, id))
                        .thenCompose(entry -> workers.run(() -> entry.flatMap(this::open))),
                found -> {
                    if (found.isEmpty()) {
                        byId.asMap().remove(id, reading);
                    }
                    reading.complete(found);
                },
                failure -> {
                    byId.asMap().remove(id, reading);
                    reading.completeExceptionally(failure);
                });
    }

    private Optional<Held> held(String id, Stored stored) {
        Pass pass = stored.pass();
        Instant ends = Collections.min(List.of(stored.expires(), endOf(pass)));
        return pass.holderIn(configuration.get())
                .filter(person -> clock.instant().isBefore(ends))
                .map(person -> new Held(id, pass, person, ends));
    }

    private Optional<Stored> open(SharedStore.Entry entry) {
        return seal.open(entry.key(), entry.value())
                .map(bytes -> new Stored(Pass.fromBytes(bytes), Objects.requireNonNull(entry.expires())));
    }

    private CompletableFuture<List<SharedStore.Entry>> entriesOf(String person) {
        return store.list(space, prefixOf(person), CACHED);
    }

    private static String prefixOf(String person) {
        return Sha256.hex(person).substring(0, PERSON_DIGITS);
    }

    private static String idOf(String secret) {
        return secret.substring(0, PERSON_DIGITS) + Sha256.hex(secret);
    }
}
