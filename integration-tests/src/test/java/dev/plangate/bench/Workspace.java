package dev.plangate.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A run's temporary folder and processes. They go when it ends, fails, is interrupted or passes its time limit. */
final class Workspace implements AutoCloseable {
    private final Path folder = Files.createTempDirectory("plangate-bench-");
    private final List<Child> children = new ArrayList<>();
    private boolean closed;

    Workspace(Duration limit) throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        CompletableFuture.delayedExecutor(limit.toSeconds(), TimeUnit.SECONDS).execute(() -> {
            Bench.say("gave up after " + limit.toSeconds() + " s");
            System.exit(2);
        });
    }

    Path folder() {
        return folder;
    }

    synchronized Path write(String name, String text) throws IOException {
        requireOpen();
        return Files.writeString(folder.resolve(name), text);
    }

    synchronized Child start(String name, List<String> command) throws IOException {
        requireOpen();
        Path log = folder.resolve(children.size() + ".log");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectError(log.toFile())
                .start();
        Child child = new Child(name, process, log, false);
        children.add(child);
        return child;
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        children.forEach(Child::kill);
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            Bench.say("could not remove " + folder + ": " + e);
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new BenchFailure("interrupted");
        }
    }
}
