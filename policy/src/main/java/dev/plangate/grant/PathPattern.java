package dev.plangate.grant;

import dev.plangate.document.Field;
import dev.plangate.facts.PathContext;
import dev.plangate.facts.PathReader;
import dev.plangate.facts.UnreadableException;
import dev.plangate.grant.Glob.Literal;
import dev.plangate.grant.Glob.Part;
import dev.plangate.grant.Glob.Wildcard;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * An absolute path glob. Links in its leading literal folder are followed once, at load, so that a link which an agent
 * makes afterwards widens nothing.
 *
 * @param written with no link followed
 * @param spellings the written one and those that links on this machine lead to
 */
record PathPattern(Glob written, List<Glob> spellings) {
    private static final Literal SLASH = new Literal("/");

    /** {@code here} is this machine, with the configuration's folder for a root. */
    static PathPattern read(Field field, PathContext here) {
        String text = Texts.nonEmpty(field);
        int literalEnd = Glob.endOfLiteral(text, 0);
        int folderEnd = literalEnd == text.length() ? literalEnd : text.lastIndexOf('/', literalEnd) + 1;
        List<String> rest = Arrays.stream(text.substring(folderEnd).split("/", -1))
                .filter(segment -> !segment.isEmpty())
                .toList();
        if (rest.contains(".") || rest.contains("..")) {
            throw field.error("\".\" and \"..\" cannot follow a wildcard or a placeholder, since paths are matched"
                    + " without them");
        }
        Glob tail = Glob.ofPath(String.join("/", rest));
        if (text.startsWith("**")) {
            return new PathPattern(tail, List.of(tail));
        }
        String folder = folderEnd == 0 ? "." : text.substring(0, folderEnd);
        try {
            return new PathPattern(
                    join(PathReader.normalize(folder, here), tail),
                    PathReader.spellings(folder, here).stream()
                            .map(spelling -> join(spelling, tail))
                            .toList());
        } catch (UnreadableException e) {
            throw field.error("this path cannot be used: " + e.getMessage());
        }
    }

    private static Glob join(String folder, Glob tail) {
        return tail.after(tail.parts().isEmpty() || folder.endsWith("/") ? folder : folder + "/");
    }

    /**
     * The folders that the glob names on the way to its paths: renaming one takes those paths out of its reach. What
     * {@code **} stands for is not among them, because that could be any file at all.
     */
    static List<Glob> foldersAbove(Glob glob) {
        List<Glob> folders = new ArrayList<>();
        List<Part> parts = glob.parts();
        for (int i = 0; i < parts.size(); i++) {
            String text = parts.get(i) instanceof Literal literal ? literal.text() : "";
            for (int slash = text.indexOf('/'); slash >= 0; slash = text.indexOf('/', slash + 1)) {
                List<Part> above = new ArrayList<>(parts.subList(0, i));
                above.add(i == 0 && slash == 0 ? SLASH : new Literal(text.substring(0, slash)));
                Glob folder = new Glob(above);
                boolean coveredItself =
                        slash == text.length() - 1 && i == parts.size() - 2 && parts.get(i + 1) == Wildcard.FOLDERS;
                if (!coveredItself && !endsAnywhere(folder.parts())) {
                    folders.add(folder);
                }
            }
        }
        return folders;
    }

    private static boolean endsAnywhere(List<Part> parts) {
        int last = parts.size() - 1;
        while (last >= 0 && (parts.get(last) == Wildcard.NAME || parts.get(last).equals(SLASH))) {
            last--;
        }
        return last >= 0 && parts.get(last) == Wildcard.FOLDERS;
    }
}
