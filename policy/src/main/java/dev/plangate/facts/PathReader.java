package dev.plangate.facts;

import dev.plangate.document.Ascii;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds every place that a server might take a path for. */
public final class PathReader {
    private static final int MAX_LENGTH = 4096;

    private final Set<String> places = new LinkedHashSet<>();
    private final Map<List<String>, String> placesByBareNames = new HashMap<>();
    private final Set<PathReading> readings = new LinkedHashSet<>();

    private PathReader() {}

    /** The plain reading first. Blocks on the disk for a local server. Throws {@link UnreadableException}. */
    public static List<PathReading> read(String written, PathContext context) {
        String value = anchoredIfPlain(written, context);
        boolean plain = isPlain(value, context);
        if (plain && !context.local()) {
            return List.of(PathReading.of(value));
        }
        PathReader reader = new PathReader();
        for (String variant : plain ? Set.of(value) : PathVariants.of(checked(value), context)) {
            boolean respelled = !reader.places.isEmpty();
            reader.add(plain ? variant : PathSyntax.normalize(variant), respelled);
            if (context.local()) {
                reader.followLinks(variant, respelled);
            }
        }
        return List.copyOf(reader.readings);
    }

    /** The plain reading alone, without touching the disk. Throws {@link UnreadableException}. */
    public static String normalize(String value, PathContext context) {
        return isPlain(value, context)
                ? value
                : PathSyntax.normalize(
                        PathSyntax.anchor(checked(value), context).get(0));
    }

    /**
     * A configured folder or file as written and, for a local server, with its links followed. A reading may lie under
     * any of them. Blocks on the disk for a local server. Throws {@link UnreadableException}.
     */
    public static List<String> spellings(String folder, PathContext context) {
        String written = normalize(folder, context);
        if (!context.local()) {
            return List.of(written);
        }
        Set<String> spellings = new LinkedHashSet<>(List.of(written));
        spellings.addAll(LinkWalk.exact(written).ends());
        // Relative paths start at the root as it is written, even when the folder is given by its real name.
        String root = context.root();
        if (root != null) {
            String realRoot = LinkWalk.exact(root).destination();
            if (isUnder(written, realRoot)) {
                spellings.add(PathSyntax.normalize(root + "/" + written.substring(realRoot.length())));
            }
        }
        return List.copyOf(spellings);
    }

    /** The form in which letter case and Unicode form make no difference. Glob characters stay as they are. */
    public static String fold(String path) {
        if (Ascii.isAll(path)) {
            return path.toLowerCase(Locale.ROOT);
        }
        // Through upper case, so that a sharp s is "ss", as on macOS, which also ignores format characters.
        String upper = Normalizer.normalize(path, Normalizer.Form.NFD)
                .toLowerCase(Locale.ROOT)
                .toUpperCase(Locale.ROOT);
        StringBuilder folded = new StringBuilder(upper.length());
        upper.codePoints()
                .filter(c -> Character.getType(c) != Character.FORMAT)
                .forEach(c -> folded.appendCodePoint(Character.toLowerCase(c)));
        return Normalizer.normalize(folded, Normalizer.Form.NFC);
    }

    /** Whether a normalised path is this normalised folder or lies in it. */
    public static boolean isUnder(String path, String folder) {
        return path.startsWith(folder)
                && (path.length() == folder.length() || folder.endsWith("/") || path.charAt(folder.length()) == '/');
    }

    private void followLinks(String absolute, boolean respelled) {
        LinkWalk walk = LinkWalk.exact(absolute);
        add(walk, respelled);
        if (walk.missedUnicodeName()) {
            add(LinkWalk.byEquivalentNames(absolute), true);
        }
    }

    private void add(LinkWalk walk, boolean respelled) {
        walk.ends().forEach(end -> add(end, respelled));
        String plain = places.iterator().next();
        for (String hop : walk.hops()) {
            if (!places.contains(hop)) {
                readings.add(PathReading.forDenyOnly(plain, hop));
            }
        }
    }

    /** Whoever may use {@code a%20b.md} needs no second grant for {@code a b.md}, but a deny pattern sees both. */
    private void add(String place, boolean respelled) {
        if (places.contains(place)) {
            return;
        }
        String known = places.isEmpty() ? null : knownSpellingOf(place);
        if (respelled && known != null) {
            readings.add(PathReading.forDenyOnly(known, place));
            return;
        }
        places.add(place);
        readings.add(PathReading.of(place));
    }

    /** Bare names are dear, so the first place gets its own only once there is a second. */
    private @Nullable String knownSpellingOf(String place) {
        if (placesByBareNames.isEmpty()) {
            String first = places.iterator().next();
            placesByBareNames.put(PathVariants.bareNames(first), first);
        }
        return placesByBareNames.putIfAbsent(PathVariants.bareNames(place), place);
    }

    /** Spares a relative path the search for other readings, when nothing in it could make one. */
    private static String anchoredIfPlain(String value, PathContext context) {
        if (context.root() == null
                || value.isEmpty()
                || !Ascii.isLetterOrDigit(value.charAt(0))
                || value.indexOf(':') >= 0) {
            return value;
        }
        String anchored = PathSyntax.join(context.root(), value);
        return isPlain(anchored, context) ? anchored : value;
    }

    private static String checked(String value) {
        Texts.requireAtMost(MAX_LENGTH, value);
        Texts.requireOneLine(value);
        return value;
    }

    /** Absolute, normalised and in ASCII, with nothing that any server would clean up. */
    private static boolean isPlain(String value, PathContext context) {
        int length = value.length();
        String root = context.root();
        if (length == 0
                || length > MAX_LENGTH
                || value.charAt(0) != '/'
                || (root != null && PathSyntax.hasDrive(root))) {
            return false;
        }
        int start = 1;
        for (int i = 1; i <= length; i++) {
            char c = i == length ? '/' : value.charAt(i);
            if (c == '/') {
                if (i - start <= 2 && value.regionMatches(start, "..", 0, i - start)) {
                    return false;
                }
                start = i + 1;
            } else if (c < ' ' || c > '~' || c == '%' || c == '\\') {
                return false;
            }
        }
        return " \"'".indexOf(value.charAt(length - 1)) < 0;
    }
}
