package dev.plangate.config;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;

/** Creates files and folders that only their owner can read, from their first moment. */
public final class PrivateFiles {
    private PrivateFiles() {}

    /** Creates the folder and any missing parent. Those that exist keep their permissions. */
    static void createFolder(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder, permissions(folder, "rwx------"));
        }
    }

    /**
     * The file appears whole or not at all. Throws {@link FileAlreadyExistsException} when it exists, so of several
     * racing processes exactly one succeeds.
     */
    public static void create(Path file, String text) throws IOException {
        Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
        createFolder(folder);
        Path draft = Files.createTempFile(folder, ".new-", ".tmp", permissions(folder, "rw-------"));
        try {
            Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            publish(draft, file);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** The file changes whole or not at all, and keeps its owner and permissions, so whoever read it still can. */
    static void replace(Path file, String text) throws IOException {
        Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
        Path draft = Files.createTempFile(folder, ".new-", ".tmp", permissions(folder, "rw-------"));
        try {
            Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            PosixFileAttributeView view = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
            if (view != null) {
                PosixFileAttributes old = Files.readAttributes(file, PosixFileAttributes.class);
                view.setOwner(old.owner());
                view.setGroup(old.group());
                view.setPermissions(old.permissions());
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            if (view != null) {
                try (FileChannel names = FileChannel.open(folder)) {
                    names.force(true);
                }
            }
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** A link fails where a rename would replace. Without links, a move that first looks is the nearest thing. */
    private static void publish(Path draft, Path file) throws IOException {
        try {
            Files.createLink(file, draft);
        } catch (FileAlreadyExistsException e) {
            throw e;
        } catch (FileSystemException | UnsupportedOperationException e) {
            Files.move(draft, file);
        }
    }

    /** To create something at {@code place} with; none where the file system has no such modes. */
    public static FileAttribute<?>[] permissions(Path place, String mode) {
        return place.getFileSystem().supportedFileAttributeViews().contains("posix")
                ? new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))}
                : new FileAttribute<?>[0];
    }
}
