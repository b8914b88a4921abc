package dev.plangate.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;

/** Changes to files that another process may be reading. Every method blocks. */
public final class Disk {
    private Disk() {}

    /** The file changes whole or not at all. */
    public static void replace(Path file, byte[] content) throws IOException {
        publish(Files.createFile(file.resolveSibling(".new-" + UUID.randomUUID() + ".tmp")), content, file);
    }

    /** The same, for a file that only its owner may read. Its folder is made if needed. */
    public static void replacePrivately(Path file, byte[] content) throws IOException {
        Path folder = Files.createDirectories(Objects.requireNonNull(file.getParent()));
        publish(Files.createTempFile(folder, ".new-", ".tmp"), content, file);
    }

    /** Follows no link. A tree that is not there is no error. */
    public static void deleteTree(Path tree) throws IOException {
        if (Files.exists(tree, LinkOption.NOFOLLOW_LINKS)) {
            try (Stream<Path> all = Files.walk(tree)) {
                for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
                    Files.deleteIfExists(path);
                }
            }
        }
    }

    private static void publish(Path draft, byte[] content, Path file) throws IOException {
        try {
            Files.write(draft, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
