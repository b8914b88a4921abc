package dev.plangate.facts;

import dev.plangate.document.Ascii;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The clean-ups that servers apply to a path before they open it, in every order. */
final class PathVariants {
    private static final int MAX_VARIANTS = 64;
    private static final int MAX_TEXT = 32_768;
    private static final int MAX_LAYERS = 4;
    private static final List<UnaryOperator<String>> CLEAN_UPS = List.of(
            Texts::trim,
            PathVariants::unquote,
            PathVariants::decode,
            text -> text.replace('\\', '/'),
            Texts::compatibilityForm,
            PathVariants::asWindowsOpensIt);

    private PathVariants() {}

    /** Absolute paths, with and without their dot segments; the plain one comes first. */
    static Set<String> of(String value, PathContext context) {
        Set<String> absolute = new LinkedHashSet<>();
        Set<String> seen = new HashSet<>(List.of(value));
        Deque<String> waiting = new ArrayDeque<>(seen);
        Consumer<String> consider = text -> {
            if (seen.add(text)) {
                waiting.add(text);
            }
        };
        int length = 0;
        while (!waiting.isEmpty()) {
            String text = waiting.remove();
            length += text.length();
            if (seen.size() > MAX_VARIANTS || length > MAX_TEXT) {
                throw new UnreadableException("it can be read in too many ways; send it without escapes or quotes");
            }
            for (String anchored : PathSyntax.anchor(text, context)) {
                String normalized = PathSyntax.normalize(anchored);
                absolute.add(normalized);
                absolute.add(anchored);
                consider.accept(normalized);
            }
            CLEAN_UPS.forEach(cleanUp -> consider.accept(cleanUp.apply(text)));
        }
        return absolute;
    }

    /** The same for normalised paths that differ only in how each name is spelled, and not in where they lead. */
    static List<String> bareNames(String path) {
        return Arrays.stream(path.split("/", -1)).map(PathVariants::bare).toList();
    }

    private static String bare(String name) {
        if (Ascii.isAll(name)
                && !Texts.containsAny(name, "%\"'")
                && Texts.trim(name).equals(name)) {
            return name;
        }
        String bare = name;
        String before = null;
        for (int round = 0; round < MAX_LAYERS && !bare.equals(before); round++) {
            before = bare;
            bare = unquote(Texts.trim(Texts.compatibilityForm(Texts.percentDecode(bare))));
        }
        return bare;
    }

    /** Each end by itself, as the reference filesystem server does. */
    private static String unquote(String text) {
        int start = text.startsWith("\"") || text.startsWith("'") ? 1 : 0;
        boolean closed = text.length() > start && (text.endsWith("\"") || text.endsWith("'"));
        return text.substring(start, text.length() - (closed ? 1 : 0));
    }

    private static String decode(String text) {
        String decoded = Texts.percentDecode(text);
        return decoded.substring(0, Texts.find(decoded, "\0", 0));
    }

    /** Windows drops the dots and spaces that end a name, and takes what follows a colon for a stream of the file. */
    private static String asWindowsOpensIt(String text) {
        if (!PathSyntax.hasDrive(text)) {
            return text;
        }
        return text.substring(0, 2)
                + Arrays.stream(text.substring(2).split("/", -1))
                        .map(PathVariants::windowsName)
                        .collect(Collectors.joining("/"));
    }

    private static String windowsName(String name) {
        int end = Texts.find(name, ":", 0);
        while (end > 0 && (name.charAt(end - 1) == '.' || name.charAt(end - 1) == ' ')) {
            end--;
        }
        return end > 0 ? name.substring(0, end) : name.strip();
    }
}
