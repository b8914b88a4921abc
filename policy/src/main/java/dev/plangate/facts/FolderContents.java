package dev.plangate.facts;

import com.google.re2j.Pattern;
import dev.plangate.contract.Consequence;
import dev.plangate.contract.Role;
import dev.plangate.contract.Tool;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Shows deny patterns the files that go along when a local folder is moved, copied or deleted. */
final class FolderContents {
    private static final int MAX_ENTRIES = 5000;
    private static final List<String> CARRYING_VERBS =
            List.of("move", "rename", "copy", "delete", "archive", "zip", "compress", "upload", "backup");
    /** A tool that removes one of these is told the repository's folder, and leaves its files alone. */
    private static final List<String> REFERENCES = List.of("branch", "tag", "push");

    private static final List<String> DESTINATION_NAMES = List.of("dest", "dst", "target", "to", "new", "out");

    private static final Pattern LIST_INDEXES = Pattern.compile("(?:/[0-9]+)+$");

    private final boolean hasTwoEnds;
    private final List<String> carried = new ArrayList<>();
    private int entries;

    private FolderContents(boolean hasTwoEnds) {
        this.hasTwoEnds = hasTwoEnds;
    }

    /** Null for a tool that acts on a folder's own entry at most. */
    static @Nullable FolderContents carriedBy(Tool tool, Consequence tier) {
        Collection<Role> roles = tool.contract().roles().values();
        boolean hasTwoEnds = roles.contains(Role.WRITE_PATH)
                && roles.stream().filter(Role::isPath).count() > 1;
        String name = tool.name().toLowerCase(Locale.ROOT);
        boolean removesOrCarries = tier == Consequence.DELETE
                || (tier.isMutating() && CARRYING_VERBS.stream().anyMatch(name::contains));
        boolean carries = hasTwoEnds || (removesOrCarries && !isAboutAReference(name));
        return carries ? new FolderContents(hasTwoEnds) : null;
    }

    private static boolean isAboutAReference(String name) {
        return REFERENCES.stream().anyMatch(name::endsWith) && (name.startsWith("git") || name.endsWith("branch"));
    }

    boolean isDestination(PathFact fact) {
        String argument = LIST_INDEXES.matcher(fact.argument()).replaceFirst("");
        String name = argument.substring(argument.lastIndexOf('/') + 1).toLowerCase(Locale.ROOT);
        return hasTwoEnds && fact.write() && DESTINATION_NAMES.stream().anyMatch(name::startsWith);
    }

    /** Adds what the source holds. Blocks on the disk. */
    PathFact atSource(PathFact source) {
        Set<String> names = new LinkedHashSet<>();
        for (String place : placesOf(source)) {
            LinkWalk walk = LinkWalk.exact(place);
            if (walk.reachedFolder() && walk.destination().equals(place)) {
                list(place, names);
            }
        }
        carried.addAll(names);
        return with(source, names);
    }

    /** Adds where the contents of the sources seen so far would land. */
    PathFact atDestination(PathFact destination) {
        spend(carried.size());
        return with(destination, carried);
    }

    private void list(String folder, Set<String> names) {
        Deque<String> waiting = new ArrayDeque<>(List.of(""));
        while (!waiting.isEmpty()) {
            String prefix = waiting.remove();
            for (String name : Disk.names(PathSyntax.join(folder, prefix))) {
                spend(1);
                names.add(prefix + name);
                BasicFileAttributes found = Disk.attributes(PathSyntax.join(folder, prefix + name));
                if (found != null && found.isDirectory()) {
                    waiting.add(prefix + name + "/");
                }
            }
        }
    }

    private void spend(int count) {
        entries += count;
        if (entries > MAX_ENTRIES) {
            throw new UnreadableException("the call would carry more than " + MAX_ENTRIES
                    + " files, counted at both ends, which is too many to check; handle the folder in parts");
        }
    }

    private static PathFact with(PathFact fact, Collection<String> names) {
        Set<PathReading> readings = new LinkedHashSet<>(fact.readings());
        for (String place : placesOf(fact)) {
            names.forEach(name -> readings.add(PathReading.forDenyOnly(place, PathSyntax.join(place, name))));
        }
        return new PathFact(fact.argument(), fact.write(), List.copyOf(readings));
    }

    private static List<String> placesOf(PathFact fact) {
        return fact.readings().stream().map(PathReading::path).distinct().toList();
    }
}
