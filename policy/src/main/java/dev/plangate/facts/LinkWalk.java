package dev.plangate.facts;

import dev.plangate.document.Ascii;
import java.nio.file.attribute.BasicFileAttributes;
import java.text.Normalizer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows one absolute path name by name, as the kernel does, and carries on where files do not exist yet. */
final class LinkWalk {
    private static final int MAX_LINKS = 40;
    private static final Set<String> PER_PROCESS = Set.of("/proc/self", "/proc/thread-self");

    private final boolean takeEquivalentNames;
    private final Deque<String> ahead = new ArrayDeque<>();
    private final List<String> hops = new ArrayList<>(0);
    private String current = "/";
    /** How many of the last names in {@code current} are not folders that exist. */
    private int beyondFolders;

    private @Nullable String lastLink;
    private boolean missedUnicodeName;

    private LinkWalk(String absolute, boolean takeEquivalentNames) {
        this.takeEquivalentNames = takeEquivalentNames;
        push(absolute);
    }

    static LinkWalk exact(String absolute) {
        return new LinkWalk(absolute, false).run();
    }

    /** As the reference filesystem server goes: a missing name stands for the entry with the same composed form. */
    static LinkWalk byEquivalentNames(String absolute) {
        return new LinkWalk(absolute, true).run();
    }

    /** What opening the path reaches and, if it ends in a link, that link, which renaming or removing acts on. */
    List<String> ends() {
        return lastLink == null ? List.of(current) : List.of(current, lastLink);
    }

    String destination() {
        return current;
    }

    boolean reachedFolder() {
        return beyondFolders == 0;
    }

    /** The whole path as it stood at each link. */
    List<String> hops() {
        return hops;
    }

    /** Whether {@link #byEquivalentNames} might end elsewhere. */
    boolean missedUnicodeName() {
        return missedUnicodeName;
    }

    private LinkWalk run() {
        while (!ahead.isEmpty()) {
            String name = ahead.remove();
            if (name.equals("..")) {
                current = current.substring(0, Math.max(1, current.lastIndexOf('/')));
                beyondFolders = Math.max(0, beyondFolders - 1);
            } else {
                enter(name);
            }
        }
        return this;
    }

    private void enter(String name) {
        String next = PathSyntax.join(current, name);
        BasicFileAttributes found = beyondFolders == 0 ? Disk.attributes(next) : null;
        if (found == null && beyondFolders == 0 && hasEquivalents(name)) {
            missedUnicodeName = true;
            if (takeEquivalentNames) {
                next = PathSyntax.join(current, equivalentOf(name));
                found = Disk.attributes(next);
            }
        }
        if (found != null && found.isSymbolicLink()) {
            follow(next);
        } else {
            current = next;
            beyondFolders += found != null && found.isDirectory() ? 0 : 1;
        }
    }

    private void follow(String link) {
        if (hops.size() == MAX_LINKS) {
            throw new UnreadableException("its links loop, or are more than " + MAX_LINKS + "; send the real path");
        }
        if (PER_PROCESS.contains(link)) {
            throw new UnreadableException("it leads elsewhere for each process; send the real path");
        }
        hops.add(PathSyntax.normalize(link + "/" + String.join("/", ahead)));
        if (ahead.isEmpty() && lastLink == null) {
            lastLink = link;
        }
        String target = Disk.linkTarget(link);
        current = target.startsWith("/") ? "/" : current;
        push(target);
    }

    private void push(String path) {
        String[] names = path.split("/", -1);
        for (int i = names.length - 1; i >= 0; i--) {
            if (!names[i].isEmpty() && !names[i].equals(".")) {
                ahead.addFirst(names[i]);
            }
        }
    }

    /** Three ASCII characters are the composed form of another: the Kelvin sign, and two Greek marks. */
    private static boolean hasEquivalents(String name) {
        return !Ascii.isAll(name) || Texts.containsAny(name, "K;`");
    }

    private String equivalentOf(String name) {
        String composed = Normalizer.normalize(name, Normalizer.Form.NFC);
        List<String> equivalents = Disk.names(current).stream()
                .filter(entry ->
                        Normalizer.normalize(entry, Normalizer.Form.NFC).equals(composed))
                .toList();
        if (equivalents.size() > 1) {
            throw new UnreadableException("several files have its name in other Unicode forms; spell one exactly");
        }
        return equivalents.isEmpty() ? name : equivalents.get(0);
    }
}
