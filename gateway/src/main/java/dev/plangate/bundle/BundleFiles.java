package dev.plangate.bundle;

import dev.plangate.config.BundleSettings;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Sha256;
import dev.plangate.io.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Archives on the disk. Every failure is a {@link BadInputException}. */
public final class BundleFiles {
    private static final String KEPT = "bundle-";

    private BundleFiles() {}

    /** Reads a byte more than a bundle may have, so that one that is too large is seen to be. */
    static byte[] read(Path file) {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new BadInputException(file, "is not a file; `plangate policy build` makes a bundle of a folder");
        }
        try (InputStream in = Files.newInputStream(file)) {
            return in.readNBytes(Archive.MAX_PACKED + 1);
        } catch (IOException e) {
            throw BadInputException.cannot("read", file, e);
        }
    }

    /** The file changes at once or not at all, since a gateway may be watching it. */
    public static void write(Path file, byte[] archive) {
        try {
            Disk.replace(file, archive);
        } catch (IOException e) {
            throw BadInputException.cannot("write", file, e);
        }
    }

    /** Named for its URL, so that one server's rules never stand in for another's. */
    static Path keptCopy(Path store, BundleSettings.Server server) {
        return store.resolve(KEPT + Sha256.hex(server.url().toString()).substring(0, 16) + ".tar.gz");
    }

    /** Earlier copies go first: none is better than one that is no longer what was last in force. */
    static void keep(Path store, BundleSettings.Server server, byte[] archive) {
        try (DirectoryStream<Path> earlier = Files.newDirectoryStream(store, KEPT + "?".repeat(16) + ".tar.gz")) {
            for (Path copy : earlier) {
                Files.delete(copy);
            }
        } catch (IOException e) {
            throw BadInputException.cannot("remove earlier bundles", store, e);
        }
        write(keptCopy(store, server), archive);
    }
}
