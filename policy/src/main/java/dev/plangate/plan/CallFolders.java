package dev.plangate.plan;

import dev.plangate.document.Ascii;
import dev.plangate.facts.PathContext;
import dev.plangate.facts.PathReader;
import dev.plangate.facts.UnreadableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the server's root and the constraints' folders are called during one call, however many steps or grants ask. It
 * must not outlive the call, since a link may change. Blocks on the disk for a local server.
 */
final class CallFolders {
    /** Bounds the recursion, and what is kept of each folder. */
    private static final int DEEPEST = 32;

    private final PathContext context;
    private final Map<Path, Boolean> freeOfLinks = new HashMap<>();
    private final Map<String, List<String>> spellings = new HashMap<>();

    CallFolders(PathContext context) {
        this.context = context;
    }

    /** As {@link PathReader#spellings}, but with one look at the disk where no link is on the way. */
    List<String> spellings(String folder) {
        return spellings.computeIfAbsent(folder, unseen -> {
            String written = PathReader.normalize(folder, context);
            String root = context.root();
            return context.local() && (root == null || isFreeOfLinks(root)) && isFreeOfLinks(written)
                    ? List.of(written)
                    : PathReader.spellings(folder, context);
        });
    }

    /** A real path as it reads with the root's own name, when the root is behind a link. */
    List<String> throughRoot(String place) {
        List<String> roots = roots();
        List<String> respelled = new ArrayList<>(0);
        for (int i = 1; i < roots.size(); i++) {
            if (PathReader.isUnder(place, roots.get(i))) {
                respelled.add(roots.get(0) + place.substring(roots.get(i).length()));
            }
        }
        return respelled;
    }

    /** A place relative to each spelling of the root that holds it. */
    List<String> fromRoot(String place) {
        List<String> relative = new ArrayList<>(1);
        for (String root : roots()) {
            String start = root.endsWith("/") ? root : root + "/";
            if (place.startsWith(start) && !place.equals(start)) {
                relative.add(place.substring(start.length()));
            }
        }
        return relative;
    }

    /** The written one first. */
    private List<String> roots() {
        String root = context.root();
        try {
            return root == null ? List.of() : spellings(root);
        } catch (UnreadableException e) {
            return List.of();
        }
    }

    /** False whenever in doubt. What file a name outside ASCII stands for depends on the JVM's locale. */
    private boolean isFreeOfLinks(String absolute) {
        if (!Ascii.isAll(absolute) || absolute.contains("/..")) {
            return false;
        }
        Path path = Path.of(absolute);
        return path.getNameCount() <= DEEPEST && isFreeOfLinks(path);
    }

    private boolean isFreeOfLinks(Path path) {
        Boolean free = freeOfLinks.get(path);
        if (free == null) {
            Path parent = path.getParent();
            free = parent == null || (isFreeOfLinks(parent) && isNoLink(path));
            freeOfLinks.put(path, free);
        }
        return free;
    }

    private static boolean isNoLink(Path path) {
        try {
            return !Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                    .isSymbolicLink();
        } catch (IOException e) {
            return e instanceof NoSuchFileException;
        }
    }
}
