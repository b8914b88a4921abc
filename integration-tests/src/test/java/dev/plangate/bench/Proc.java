package dev.plangate.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** Linux's {@code /proc}. */
final class Proc {
    static final Path ROOT = Path.of("/proc");
    static final boolean EXISTS = Files.exists(ROOT.resolve("self/stat"));
    static final Duration TICK = Duration.ofMillis(10);

    private Proc() {}

    /** What follows {@code name}, and any colon, on the first line that starts with it. */
    static Optional<String> field(String file, String name) throws IOException {
        if (!EXISTS) {
            return Optional.empty();
        }
        return Files.readAllLines(ROOT.resolve(file)).stream()
                .filter(line -> line.startsWith(name))
                .findFirst()
                .map(line -> line.substring(name.length()).replaceFirst("^\\s*:?\\s*", ""));
    }
}
