package dev.plangate.discovery;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.plangate.config.Configuration;
import dev.plangate.config.FoundSource;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Json;
import dev.plangate.document.Sha256;
import dev.plangate.document.TextFile;
import dev.plangate.io.Disk;
import dev.plangate.io.Futures;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Fetched packages, each in a folder named by the digest of its files, which is checked at every use. Its methods block. */
final class Packages {
    private static final int KEPT = 32;
    private static final int MOST = 128;
    private static final Duration IN_USE = Duration.ofHours(1);
    private static final int LONGEST_LOCK = 512 << 10;

    private record Installed(String digest, String lock) {}

    private final LoadingCache<String, ReentrantLock> turns =
            Caffeine.newBuilder().weakValues().build(key -> new ReentrantLock());
    private final Npm npm;

    Packages(Outside outside) {
        this.npm = new Npm(outside);
    }

    /** Throws a {@link Setback}. */
    FoundSource.Npm fetch(Launch.Packaged wanted, Configuration configuration, Deadline deadline) {
        ObjectNode job = job(wanted.identifier(), wanted.version()).put("sha256", wanted.sha256());
        return inTurn(wanted.identifier(), deadline, () -> {
            Path root = root(configuration);
            Path note = root.resolve(Sha256.hex(npm.registry(configuration, deadline) + " " + job) + ".json");
            Installed installed = noted(note);
            if (installed == null || !isIntact(root.resolve(installed.digest()), installed.digest())) {
                installed = install(job, configuration, deadline);
                Disk.replacePrivately(
                        note,
                        Json.bytes(
                                Json.object().put("digest", installed.digest()).put("lock", installed.lock())));
            }
            return new FoundSource.Npm(
                    wanted.identifier(),
                    wanted.version(),
                    installed.digest(),
                    installed.lock(),
                    script(root.resolve(installed.digest()), wanted.identifier()),
                    wanted.args(),
                    wanted.env());
        });
    }

    /** Makes sure that this machine has the very files that were screened. Throws a {@link Setback}. */
    void restore(FoundSource.Npm screened, Configuration configuration, Deadline deadline) {
        boolean same = inTurn(
                screened.identifier(),
                deadline,
                () -> isIntact(root(configuration).resolve(screened.digest()), screened.digest())
                        || install(
                                        job(screened.identifier(), screened.version())
                                                .put("lock", screened.lock()),
                                        configuration,
                                        deadline)
                                .digest()
                                .equals(screened.digest()));
        if (!same) {
            throw Setback.notAllowed("Its files are no longer those that were screened.");
        }
    }

    /** Keeps it from being evicted, by this process or another. False when it is gone. */
    static boolean touch(Path folder) {
        try {
            Files.setLastModifiedTime(folder, FileTime.from(Instant.now()));
            return true;
        } catch (IOException gone) {
            return false;
        }
    }

    private interface Work<T> {
        T run() throws IOException;
    }

    private <T> T inTurn(String identifier, Deadline deadline, Work<T> work) {
        ReentrantLock turn = turns.get(identifier);
        try {
            if (!turn.tryLock(deadline.left().toNanos(), TimeUnit.NANOSECONDS)) {
                throw Setback.late();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Setback.late();
        }
        try {
            return work.run();
        } catch (IOException | InvalidPathException | JacksonException | BadInputException e) {
            String cause = e instanceof FileSystemException file
                    ? "cannot use " + file.getFile() + "; check discovery.folder"
                    : Futures.describe(e);
            throw deadline.isOver() ? Setback.late() : Setback.dead("Its package could not be fetched", cause);
        } finally {
            turn.unlock();
        }
    }

    private Installed install(ObjectNode job, Configuration configuration, Deadline deadline) throws IOException {
        Path root = Files.createDirectories(root(configuration));
        evict(root);
        Path draft = Files.createTempDirectory(root, "draft-");
        try {
            npm.install(job, draft, configuration, deadline);
            Path lockFile = draft.resolve("package-lock.json");
            String lock = Json.text(Json.parse(TextFile.read(lockFile, LONGEST_LOCK)));
            Files.delete(lockFile);
            String digest = PackageTree.digest(draft);
            Path folder = root.resolve(digest);
            if (!isIntact(folder, digest)) {
                Disk.deleteTree(folder);
                Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
            }
            return new Installed(digest, lock);
        } finally {
            Disk.deleteTree(draft);
        }
    }

    private static boolean isIntact(Path folder, String digest) throws IOException {
        return touch(folder) && PackageTree.digest(folder).equals(digest);
    }

    private static @Nullable Installed noted(Path note) {
        try {
            JsonNode json = Json.parse(Files.readAllBytes(note));
            String digest = json.path("digest").stringValue("");
            return Sha256.isHex(digest) && touch(note)
                    ? new Installed(digest, json.path("lock").stringValue(""))
                    : null;
        } catch (IOException | JacksonException absentOrDamaged) {
            return null;
        }
    }

    /** Each package has a folder and a note. */
    private static void evict(Path root) throws IOException {
        List<Path> newestFirst;
        try (Stream<Path> entries = Files.list(root)) {
            newestFirst = entries.sorted(
                            Comparator.comparingLong(entry -> -entry.toFile().lastModified()))
                    .toList();
        }
        long idleSince = Instant.now().minus(IN_USE).toEpochMilli();
        int left = newestFirst.size();
        for (Path entry : newestFirst.subList(Math.min(left, 2 * KEPT), left)) {
            if (entry.toFile().lastModified() < idleSince) {
                Disk.deleteTree(entry);
                left--;
            }
        }
        if (left >= 2 * MOST) {
            throw new IOException(MOST + " packages were used in the last hour, which is the limit");
        }
    }

    private static String script(Path folder, String identifier) throws IOException {
        Path own = folder.resolve("node_modules").resolve(identifier);
        JsonNode bin = Json.parse(TextFile.read(own.resolve("package.json"))).path("bin");
        JsonNode chosen = !bin.isObject()
                ? bin
                : bin.size() == 1 ? bin.iterator().next() : bin.path(identifier.substring(identifier.indexOf('/') + 1));
        Path script = own.resolve(chosen.stringValue("")).normalize();
        if (!script.startsWith(own) || !Files.isRegularFile(script)) {
            throw new IOException("its package.json has no bin that says what to run");
        }
        return folder.relativize(script).toString();
    }

    private static ObjectNode job(String identifier, String version) {
        return Json.object().put("identifier", identifier).put("version", version);
    }

    private static Path root(Configuration configuration) {
        return Objects.requireNonNull(configuration.discovery()).folder().resolve("packages");
    }
}
