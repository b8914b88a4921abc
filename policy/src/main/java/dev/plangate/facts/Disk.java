package dev.plangate.facts;

import dev.plangate.document.Ascii;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks at files by their UTF-8 names, whatever locale the JVM was started in. Every method blocks. */
final class Disk {
    private static final int MAX_NAME_BYTES = 255;
    private static final int MAX_ENTRIES = 100_000;

    private Disk() {}

    /** What is at this absolute path, without following a link at its end; null when nothing is. */
    static @Nullable BasicFileAttributes attributes(String path) {
        if (path.substring(path.lastIndexOf('/') + 1).getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES) {
            return null;
        }
        try {
            return Files.readAttributes(toPath(path), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        } catch (NoSuchFileException e) {
            return null;
        } catch (IOException e) {
            throw hidden();
        }
    }

    static String linkTarget(String link) {
        try {
            String target = toText(Files.readSymbolicLink(toPath(link)));
            if (target.indexOf(0xFFFD) >= 0) {
                throw new UnreadableException("it passes a link whose target is not UTF-8; send the real path");
            }
            return target;
        } catch (IOException e) {
            throw hidden();
        }
    }

    static List<String> names(String folder) {
        List<String> names = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(toPath(folder))) {
            for (Path entry : entries) {
                if (names.size() == MAX_ENTRIES) {
                    throw new UnreadableException(
                            "checking it means searching more than " + MAX_ENTRIES + " names; use a smaller folder");
                }
                names.add(toText(entry.getFileName()));
            }
        } catch (IOException | DirectoryIteratorException e) {
            throw hidden();
        }
        return names;
    }

    /** A URI carries a name's bytes, where a string would pass through the locale's character set. */
    static String toText(Path path) {
        String text = path.toString();
        if (Ascii.isAll(text)) {
            return text;
        }
        String absolute = Texts.percentDecode(Path.of("/").resolve(path).toUri().getRawPath());
        return absolute.substring(path.isAbsolute() ? 0 : 1, absolute.length() - (absolute.endsWith("/") ? 1 : 0));
    }

    static Path toPath(String absolute) {
        if (Ascii.isAll(absolute)) {
            return Path.of(absolute);
        }
        String escaped = HexFormat.of().withPrefix("%").formatHex(absolute.getBytes(StandardCharsets.UTF_8));
        return Path.of(URI.create("file://" + escaped.replace("%2f", "/")));
    }

    private static UnreadableException hidden() {
        return new UnreadableException("the gateway cannot inspect a folder on its way, so a link could hide there;"
                + " use another path, or have an admin give the gateway access");
    }
}
