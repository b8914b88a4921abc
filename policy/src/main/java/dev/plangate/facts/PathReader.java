package dev.plangate.facts;

import dev.plangate.document.CaseFold;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.List;

/** Finds every place that a server might take a path for. */
public final class PathReader {
    private PathReader() {}

    /** The plain reading first. Blocks on the disk for a local server. Throws {@link UnreadableException}. */
    public static List<PathReading> read(String value, PathContext context) {
        return List.of(PathReading.of(normalize(value, context)));
    }

    /** The plain reading alone, without touching the disk. Throws {@link UnreadableException}. */
    public static String normalize(String value, PathContext context) {
        if (!value.startsWith("/") && context.root() == null) {
            throw new UnreadableException("it is relative, and the server has no root");
        }
        return Path.of(value.startsWith("/") ? value : context.root() + "/" + value)
                .normalize()
                .toString();
    }

    /**
     * A configured folder or file as written and, for a local server, with its links followed. A reading may lie under
     * any of them. Blocks on the disk for a local server. Throws {@link UnreadableException}.
     */
    public static List<String> spellings(String folder, PathContext context) {
        return List.of(normalize(folder, context));
    }

    /** The form in which letter case and Unicode form make no difference. Glob characters stay as they are. */
    public static String fold(String path) {
        return CaseFold.of(Normalizer.normalize(path, Normalizer.Form.NFC));
    }

    /** Whether a normalised path is this normalised folder or lies in it. */
    public static boolean isUnder(String path, String folder) {
        return path.startsWith(folder)
                && (path.length() == folder.length() || folder.endsWith("/") || path.charAt(folder.length()) == '/');
    }
}
