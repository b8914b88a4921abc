package dev.plangate.provenance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plangate.contract.Argument;
import dev.plangate.contract.ArgumentPath;
import dev.plangate.facts.Call;
import dev.plangate.facts.Fact;
import dev.plangate.facts.PathFact;
import dev.plangate.facts.RecipientFact;
import dev.plangate.facts.UrlFact;
import dev.plangate.plan.SignedPlan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values that one scope vouches for: what a server listed or gave as an id, or what a step's results held. These
 * marks let a call through, so they are exact, and a file's name counts only in the folder that was listed.
 */
final class Listing {
    private static final int LONGEST = 2048;

    /** The rest of a line is read again after each bullet, branch or tag, so only this many count. */
    private static final int MOST_LEADERS = 32;

    /** A path is read again for each folder that may have been listed, so only its nearest folders are tried. */
    private static final int DEEPEST = 64;

    private static final String AROUND = "\"'`()[]{}<>,;:*!?";

    private final Marker marker;
    private final long scope;
    private final @Nullable Mentioned barred;

    private Listing(Marker marker, long scope, @Nullable Mentioned barred) {
        this.marker = marker;
        this.scope = scope;
        this.barred = barred;
    }

    private static Listing of(Marker marker, String... scope) {
        long mark = Marker.LISTED;
        for (String part : scope) {
            mark = marker.exact(mark, part);
        }
        return new Listing(marker, mark, null);
    }

    static Listing namesOn(Marker marker, String server) {
        return of(marker, "names", server);
    }

    static Listing idsOn(Marker marker, String server) {
        return of(marker, "ids", server);
    }

    static Listing ofStep(Marker marker, Origin.Step step) {
        return of(marker, "step", step.issuer(), step.plan(), step.id());
    }

    static Listing ofStep(Marker marker, SignedPlan plan, String step) {
        return ofStep(marker, new Origin.Step(plan.issuer(), plan.id(), step));
    }

    /** One that marks no value which untrusted text has named already. */
    Listing without(Mentioned earlier) {
        return new Listing(marker, scope, earlier);
    }

    /** The salt for names in a folder; in a tree, for names at any depth below it. */
    long in(String folder, boolean tree) {
        return marker.exact(scope + (tree ? 2 : 1), folder.equals("/") ? "" : folder);
    }

    void markWhole(byte[] text, MarkList marks) {
        item(text, 0, text.length, 0, marks);
    }

    /** Marks a text, and its lines, cells and words. {@code folder} comes from {@link #in}, or is 0. */
    void markParts(byte[] text, long folder, MarkList marks) {
        item(text, 0, text.length, folder, marks);
        if (JsonValues.looksLikeJson(text, 0, text.length)) {
            return;
        }
        for (int start = 0, end; start < text.length && !marks.overflowed(); start = end + 1) {
            end = Chars.find(text, start, text.length, "\n");
            line(text, start, end, folder, marks);
        }
    }

    boolean holds(Ledger ledger, Argument value, Call call) {
        boolean hasFact = false;
        for (Fact fact : call.facts().all()) {
            if (fact.argument().equals(value.name())) {
                if (!holds(ledger, fact, call)) {
                    return false;
                }
                hasFact = true;
            }
        }
        return hasFact
                || (value.value().isValueNode() && holds(ledger, value.value().asString("")));
    }

    boolean holds(Ledger ledger, Fact fact, Call call) {
        if (fact instanceof PathFact path) {
            return holdsPath(ledger, path.path(), call.paths().root());
        }
        if (fact instanceof RecipientFact recipient
                && recipient.addresses().stream().allMatch(address -> holds(ledger, address))) {
            return true;
        }
        return (fact instanceof UrlFact url && holds(ledger, url.normalized())) || holds(ledger, textOf(fact, call));
    }

    boolean holds(Ledger ledger, String value) {
        return !value.isEmpty() && ledger.holds(marker.exact(scope, value));
    }

    static String textOf(Fact fact, Call call) {
        return ArgumentPath.valueAt(call.arguments(), fact.argument()).asString("");
    }

    /** The one folder whose names a call lists, if it has one. */
    static @Nullable String folderOf(Call call) {
        List<PathFact> paths = call.facts().paths();
        return paths.isEmpty()
                ? call.paths().root()
                : paths.size() == 1 ? paths.get(0).path() : null;
    }

    boolean holdsPath(Ledger ledger, String path, @Nullable String root) {
        if (holds(ledger, path)) {
            return true;
        }
        // A search may give its hits from the server's root, though it was sent to a folder below that.
        int inRoot = root != null && path.startsWith(root + "/") ? root.length() + 1 : path.length();
        int slash = path.lastIndexOf('/');
        for (int depth = 0; slash >= 0 && depth < DEEPEST; depth++, slash = path.lastIndexOf('/', slash - 1)) {
            String folder = path.substring(0, slash);
            String rest = path.substring(slash + 1);
            long tree = in(folder, true);
            if (ledger.holds(marker.exact(in(folder, false), rest))
                    || (inRoot < slash && ledger.holds(marker.exact(in(folder, false), path.substring(inRoot))))
                    || ledger.holds(marker.exact(tree, rest))
                    || List.of(rest.split("/", -1)).stream().allMatch(name -> ledger.holds(marker.exact(tree, name)))) {
                return true;
            }
        }
        return false;
    }

    private void line(byte[] text, int from, int to, long folder, MarkList marks) {
        item(text, from, to, folder, marks);
        // A search's hit, as in "src/a.js:12: text".
        int colon = Chars.find(text, from, to, ":");
        if (colon + 1 < to && Chars.kind(text[colon + 1]) == Chars.DIGIT) {
            item(text, from, colon, folder, marks);
        }
        int cell = from;
        int column = from;
        int words = 0;
        int leaders = 0;
        for (int start = from, end; start < to; start = end + 1) {
            end = Chars.find(text, start, to, " \t,|");
            if (end == start) {
                if (text[end] == '|') {
                    cell = end + 1;
                    column = end + 1;
                }
                continue;
            }
            item(text, start, end, folder, marks);
            boolean cellEnds = end + 1 >= to || text[end] != ' ' || Chars.isAny(text[end + 1], " \t|(");
            if (cellEnds) {
                item(text, cell, end, folder, marks);
            }
            // A name may hold commas and brackets, which end a cell, but not the gap between columns.
            boolean columnEnds = end + 1 < to
                    && (Chars.isAny(text[end], "\t|")
                            || Chars.isAny(text[end + 1], "\t|")
                            || (text[end] == ' ' && text[end + 1] == ' '));
            if (columnEnds && column != cell) {
                item(text, column, end, folder, marks);
            }
            // What follows a bullet, a branch, a time, a tag such as [FILE], or a label is a name, though it has
            // spaces.
            boolean leads = isDrawing(text, start, end)
                    || (end - start == 5 && text[start + 2] == ':' && Chars.kind(text[start]) == Chars.DIGIT)
                    || (words++ < 3
                            && (Chars.isAny(text[end - 1], "]:")
                                    || (words == 1 && !Chars.isAlphanumeric(text[end - 1]))));
            if (leads && end < to && leaders++ < MOST_LEADERS) {
                item(text, end + 1, to, folder, marks);
            }
            cell = leads || cellEnds ? end + 1 : cell;
            column = leads || columnEnds ? end + 1 : column;
        }
    }

    /** A word that ends in a character of U+2000 to U+2FFF, or in an emoji: a bullet, an icon or a tree's branch. */
    private static boolean isDrawing(byte[] text, int from, int to) {
        return (to - from >= 3 && text[to - 3] == (byte) 0xE2) || (to - from >= 4 && text[to - 4] == (byte) 0xF0);
    }

    private void item(byte[] text, int start, int end, long folder, MarkList marks) {
        int from = start;
        int to = end;
        while (from < to && Chars.isSpace(text[from])) {
            from++;
        }
        while (from < to && Chars.isSpace(text[to - 1])) {
            to--;
        }
        if (to - from > LONGEST) {
            return;
        }
        add(text, from, to, folder, marks);
        int whole = to - from;
        while (from < to && (Chars.isAny(text[from], AROUND) || text[from] == '#')) {
            from++;
        }
        from += Chars.startsWith(text, from, to, "./") ? 2 : 0;
        while (from < to && (Chars.isAny(text[to - 1], AROUND) || text[to - 1] == '.' || text[to - 1] == '/')) {
            to--;
        }
        if (to - from < whole) {
            add(text, from, to, folder, marks);
        }
    }

    private void add(byte[] text, int from, int to, long folder, MarkList marks) {
        if (from == to || (barred != null && barred.resource(new String(text, from, to - from, UTF_8)) != null)) {
            return;
        }
        marks.add(marker.exact(scope, text, from, to));
        if (folder != 0 && text[from] != '/') {
            marks.add(marker.exact(folder, text, from, to));
        }
        if (Chars.find(text, from, to, "@") < to) {
            marks.add(marker.folded(scope, text, from, to));
        }
    }
}
