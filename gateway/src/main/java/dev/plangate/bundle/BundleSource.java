package dev.plangate.bundle;

import dev.plangate.config.BundleSettings;
import dev.plangate.document.BadInputException;
import dev.plangate.document.SafeText;
import dev.plangate.document.Sha256;
import dev.plangate.io.Futures;
import dev.plangate.io.Pause;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PublicKey;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The newest good bundle from one {@code policy.bundle}. It is never without one. For one thread at a time. */
final class BundleSource {
    private final BundleSettings settings;
    private final Path store;
    private final Supplier<Network> network;
    private final Clock clock;
    private final Consumer<String> warnings;

    private Bundle newest;
    private @Nullable String etag;
    /** The archive of {@link #newest}, from its download until it is in force. */
    private byte @Nullable [] unkept;

    private Pause untilNextPoll = Pause.NONE;
    private @Nullable CompletableFuture<Optional<Download.Copy>> poll;
    private String lastFault = "";
    private volatile @Nullable PollHealth health;

    /** Blocks. Throws {@link BadInputException} when no good bundle can be had. */
    BundleSource(
            BundleSettings settings, Path store, Supplier<Network> network, Clock clock, Consumer<String> warnings) {
        this.settings = settings;
        this.store = store;
        this.network = network;
        this.clock = clock;
        this.warnings = warnings;
        this.newest = settings.origin() instanceof BundleSettings.Server server
                ? fetchedOrKept(server)
                : fromFile(((BundleSettings.File) settings.origin()).path());
    }

    /** Null for a file. From any thread. */
    @Nullable
    PollHealth health() {
        return health;
    }

    Bundle newest() {
        return newest;
    }

    /** A server is polled, so its source outlasts a reload. A file is read again. */
    boolean serves(BundleSettings next) {
        return settings.equals(next) && settings.origin() instanceof BundleSettings.Server;
    }

    /** Call it often. It starts a poll that is due, or takes in one that has ended, and never waits for the server. */
    boolean pollEnded() {
        if (!(settings.origin() instanceof BundleSettings.Server server)) {
            return false;
        }
        CompletableFuture<Optional<Download.Copy>> running = poll;
        if (running == null && !untilNextPoll.lastsAt(clock.instant())) {
            poll = Download.start(server, etag, network.get());
        }
        if (running == null || !running.isDone()) {
            return false;
        }
        poll = null;
        scheduleNext(server);
        try {
            running.join().ifPresent(copy -> {
                if (!Sha256.hex(copy.archive()).equals(newest.digest())) {
                    newest = accept(copy, newest.signedAt());
                }
                etag = copy.etag();
            });
            lastFault = "";
        } catch (BundleException | CompletionException e) {
            String fault = describe(e);
            if (!fault.equals(lastFault)) {
                warnings.accept(fault + "; the rules in force stay");
            }
            lastFault = fault;
        }
        noteHealth();
        return true;
    }

    void pollSoon() {
        untilNextPoll = Pause.NONE;
    }

    /** Keeps a copy of what is now in force, for a start while the server is away. */
    void keep() {
        byte[] archive = unkept;
        unkept = null;
        if (archive != null && settings.origin() instanceof BundleSettings.Server server) {
            try {
                BundleFiles.keep(store, server, archive);
            } catch (BadInputException e) {
                warnings.accept(e.getMessage() + "; the next start will need the bundle server");
            }
        }
    }

    private Bundle fetchedOrKept(BundleSettings.Server server) {
        try {
            Download.Copy copy =
                    Download.start(server, null, network.get()).join().orElseThrow();
            Bundle bundle = accept(copy, signedAtOfKept(server));
            etag = copy.etag();
            scheduleNext(server);
            noteHealth();
            return bundle;
        } catch (BundleException | CompletionException e) {
            lastFault = describe(e);
            noteHealth();
            Path kept = BundleFiles.keptCopy(store, server);
            if (!Files.exists(kept)) {
                throw new BadInputException(lastFault + "; there is no earlier copy to use");
            }
            warnings.accept(lastFault + "; trying the copy that was last in force");
            return fromFile(kept);
        }
    }

    /** A copy that is missing, or was signed with another key or scope, holds nothing back. */
    private Instant signedAtOfKept(BundleSettings.Server server) {
        PublicKey key = settings.publicKey();
        Path kept = BundleFiles.keptCopy(store, server);
        try {
            return key == null || !Files.exists(kept)
                    ? Instant.EPOCH
                    : Signatures.verify(Archive.unpack(BundleFiles.read(kept)), key, settings.scope());
        } catch (BundleException | BadInputException unusable) {
            return Instant.EPOCH;
        }
    }

    /** An old bundle stays validly signed for ever, and may lack a rule that was added since. */
    private Bundle accept(Download.Copy copy, Instant notBefore) {
        Bundle bundle = Bundle.load(copy.archive(), settings.publicKey(), settings.scope());
        if (bundle.signedAt().isBefore(notBefore)) {
            throw new BundleException("its signature is undated or older than that of the last bundle, " + notBefore
                    + "; to go back to earlier rules, sign them again with `plangate policy build`");
        }
        unkept = copy.archive();
        return bundle;
    }

    private Bundle fromFile(Path file) {
        try {
            return Bundle.load(BundleFiles.read(file), settings.publicKey(), settings.scope());
        } catch (BundleException e) {
            throw new BadInputException(file, "the bundle cannot be used: " + e.getMessage());
        }
    }

    private void noteHealth() {
        PollHealth before = health;
        boolean failing = !lastFault.isEmpty();
        health = new PollHealth(failing && before != null ? before.confirmed() : clock.instant(), failing);
    }

    /** Up to a fifth early, so that replicas that started together do not ask together. */
    private void scheduleNext(BundleSettings.Server server) {
        long millis = server.interval().toMillis();
        untilNextPoll = Pause.of(
                clock.instant(),
                Duration.ofMillis(millis - ThreadLocalRandom.current().nextLong(millis / 5)));
    }

    private String describe(RuntimeException failure) {
        return SafeText.visible(
                settings.origin() + " cannot be used: " + Futures.cause(failure).getMessage());
    }
}
