package dev.plangate.config;

import dev.plangate.document.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;

/** Tells whether a watched file has changed, however it was replaced. */
public final class FileDigest {
    public static final String UNREADABLE = "";

    private FileDigest() {}

    /** Blocks. A pipe is left alone, since looking would block or use it up. */
    public static String of(Path path) {
        if (!Files.isRegularFile(path)) {
            return UNREADABLE;
        }
        try (InputStream in = Files.newInputStream(path)) {
            // In pieces, since a lock file may be large and is looked at every second.
            MessageDigest digest = Sha256.newDigest();
            byte[] piece = new byte[8192];
            long total = 0;
            for (int read = in.read(piece); read >= 0 && total <= LockFile.MAX_BYTES; read = in.read(piece)) {
                digest.update(piece, 0, read);
                total += read;
            }
            return HexFormat.of().formatHex(digest.digest());
        } catch (IOException e) {
            return UNREADABLE;
        }
    }
}
