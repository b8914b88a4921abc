package dev.plangate.demo;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The server's file tools. They stay inside one folder whatever they are asked, with or without a gateway. */
final class ProjectFiles {
    static final int MOST_BYTES = 1 << 20;

    private static final int MOST_NAMES = 1000;

    private final Path root;

    ProjectFiles(Path root) throws IOException {
        this.root = root.toRealPath();
    }

    String list(String path) throws IOException {
        try (Stream<Path> entries = Files.list(inside(path))) {
            return entries.limit(MOST_NAMES)
                    .map(entry -> entry.getFileName() + (Files.isDirectory(entry) ? "/" : ""))
                    .sorted()
                    .collect(Collectors.joining("\n"));
        }
    }

    String read(String path) throws IOException {
        try (InputStream in = Files.newInputStream(fileInside(path))) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw new IOException(path + " is longer than " + MOST_BYTES + " bytes");
            }
            return new String(bytes, StandardCharsets.UTF_8);
        }
    }

    String write(String path, String content) throws IOException {
        Path file = fileInside(path);
        byte[] bytes = content.getBytes(StandardCharsets.UTF_8);
        Files.createDirectories(Objects.requireNonNull(file.getParent()));
        Files.write(file, bytes);
        return "Wrote " + bytes.length + " bytes.";
    }

    String delete(String path) throws IOException {
        Files.delete(fileInside(path));
        return "Deleted.";
    }

    private Path fileInside(String path) throws IOException {
        Path file = inside(path);
        if (Files.isDirectory(file)) {
            throw new IOException(path + " is a folder");
        }
        return file;
    }

    /** Judges the nearest part that exists by where it really is, so no link leads out. */
    private Path inside(String path) throws IOException {
        Path wanted = root.resolve(path).normalize();
        Path existing = wanted;
        while (existing != null && !Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
            existing = existing.getParent();
        }
        if (existing == null || !existing.toRealPath().startsWith(root)) {
            throw new IOException(path + " is outside the project's folder");
        }
        return wanted;
    }
}
