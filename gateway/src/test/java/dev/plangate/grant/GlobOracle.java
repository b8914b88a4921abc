package dev.plangate.grant;

import dev.plangate.document.Field;
import dev.plangate.document.InvalidFieldException;
import dev.plangate.facts.PathContext;
import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import tools.jackson.databind.node.StringNode;

/** Reads a glob, a text and a second glob. Matching is held against a direct walk, and covering against matching. */
public final class GlobOracle {
    private static final PathContext HERE = new PathContext("/srv", false, null);
    private static final int LONGEST = 120;

    private GlobOracle() {}

    public static void check(Input input) {
        String written = input.field(0);
        String text = input.field(1);
        if (input.text().length() > LONGEST
                || !StandardCharsets.UTF_8.newEncoder().canEncode(input.text())) {
            return;
        }
        Field field = Field.root(StringNode.valueOf(written));
        Expect.unless(InvalidFieldException.class, () -> CommandPattern.read(field));
        Expect.unless(InvalidFieldException.class, () -> PathPattern.read(field, HERE))
                .ifPresent(pattern -> PathPattern.foldersAbove(pattern.written()));
        Glob escaped = Glob.ofPath(Glob.escape(written));
        Expect.same(escaped.toString(), written, "a text and its escaped form");
        Expect.same(escaped.matches(text), text.equals(written), "an escaped glob and equality");

        check(Glob.ofPath(written), text, Glob.ofPath(input.field(2)));
        check(Glob.ofText(written), text, Glob.ofText(input.field(2)));

        UriTemplate template = UriTemplate.parse(input.field(2));
        Glob glob = Glob.ofText(written).bind(Placeholder.SAMPLE).orElseThrow();
        if (!written.isEmpty() && glob.matches(String.join(text, template.literals()))) {
            Expect.that(template.meets(glob), "a template meets a glob that matches an expansion");
        }
    }

    private static void check(Glob unbound, String text, Glob wider) {
        Glob glob = unbound.bind(Placeholder.SAMPLE).orElseThrow();
        boolean matches = glob.matches(text);
        Expect.same(matches, walk(glob.parts(), text), "the expression and the walk");
        if (matches && GlobCover.covers(wider, unbound)) {
            Expect.that(wider.bind(Placeholder.SAMPLE).orElseThrow().matches(text), "a cover matches what it covers");
        }
    }

    /** Keeps every position in the text that the parts so far can reach. */
    private static boolean walk(List<Glob.Part> parts, String text) {
        Set<Integer> reached = new TreeSet<>(List.of(0));
        for (int i = 0; i < parts.size(); i++) {
            Set<Integer> next = new TreeSet<>();
            for (int at : reached) {
                if (!(parts.get(i) instanceof Glob.Literal literal)) {
                    advance((Glob.Wildcard) parts.get(i), text, at, next);
                } else if (text.startsWith(literal.text(), at)) {
                    next.add(at + literal.text().length());
                }
            }
            if (parts.get(i) instanceof Glob.Literal literal && isBeforeWholeSegments(parts, i)) {
                // The segments may be none, and then take the slash before them along.
                String folder = literal.text().substring(0, literal.text().length() - 1);
                List.copyOf(next).forEach(at -> advance(Glob.Wildcard.FOLDERS, text, at, next));
                reached.stream()
                        .filter(at -> text.startsWith(folder, at))
                        .forEach(at -> next.add(at + folder.length()));
                i++;
            }
            reached = next;
        }
        return reached.contains(text.length());
    }

    private static boolean isBeforeWholeSegments(List<Glob.Part> parts, int index) {
        return ((Glob.Literal) parts.get(index)).text().endsWith("/")
                && index + 1 < parts.size()
                && parts.get(index + 1) == Glob.Wildcard.FOLDERS
                && (index + 2 == parts.size()
                        || (parts.get(index + 2) instanceof Glob.Literal after
                                && after.text().startsWith("/")));
    }

    private static void advance(Glob.Wildcard wildcard, String text, int from, Set<Integer> reached) {
        boolean one = wildcard == Glob.Wildcard.CHARACTER || wildcard == Glob.Wildcard.CHARACTER_OF_NAME;
        boolean inName = wildcard == Glob.Wildcard.NAME || wildcard == Glob.Wildcard.CHARACTER_OF_NAME;
        if (!one) {
            reached.add(from);
        }
        for (int at = from; at < text.length() && !(inName && text.charAt(at) == '/') && !(one && at > from); ) {
            at = text.offsetByCodePoints(at, 1);
            reached.add(at);
        }
    }
}
