package dev.plangate.contract;

import dev.plangate.document.Ascii;
import dev.plangate.document.CaseFold;
import dev.plangate.document.Field;
import dev.plangate.document.Pointers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A nested argument name. Segments are separated by slashes, and a star stands for every item or member. Keys match
 * whatever their letter case, because some servers' parsers ignore it.
 */
public final class ArgumentPath {
    static final String EVERY = "*";
    private static final int MAX_SEGMENTS = 32;

    private final String text;
    private final List<String> segments;
    private final List<String> folded;

    private ArgumentPath(String text) {
        this.text = text;
        this.segments = split(text);
        this.folded = segments.stream().map(CaseFold::of).toList();
    }

    /** Throws {@link IllegalArgumentException}, with the cause, for a malformed name. */
    public static ArgumentPath parse(String text) {
        ArgumentPath path = new ArgumentPath(text);
        if (path.segments.contains("") || path.segments.size() > MAX_SEGMENTS) {
            throw new IllegalArgumentException("an argument name has 1 to " + MAX_SEGMENTS
                    + " parts between slashes, none empty, such as path or edits/*/file");
        }
        return path;
    }

    /** Like {@link #parse}, for a name that is the key of {@code place}. */
    public static ArgumentPath read(String text, Field place) {
        try {
            return parse(text);
        } catch (IllegalArgumentException e) {
            throw place.error(String.valueOf(e.getMessage()));
        }
    }

    public List<String> segments() {
        return segments;
    }

    /** The values at this name, nulls too. A list at the end stays whole; a list on the way is looked through. */
    public List<Argument> select(JsonNode arguments) {
        return select(arguments, blocked -> {});
    }

    /** Also tells {@code blocked} of each text that stands where this name expects a list or an object. */
    public List<Argument> select(JsonNode arguments, Consumer<Argument> blocked) {
        List<Argument> found = new ArrayList<>(2);
        walk(arguments, "", 0, found::add, blocked);
        return found;
    }

    /** Like {@link #select}, with lists replaced by their items and nulls left out. */
    public List<Argument> selectItems(JsonNode arguments) {
        List<Argument> items = new ArrayList<>(2);
        walk(arguments, "", 0, argument -> argument.addItemsTo(items), blocked -> {});
        return items;
    }

    /** Whether the value with this concrete name is one that {@link #select} finds, or lies inside one. */
    public boolean covers(String concreteName) {
        if (concreteName.equals(text)) {
            return true;
        }
        int next = 0;
        for (String key : split(concreteName)) {
            if (segments.get(next).equals(EVERY) || folded.get(next).equals(CaseFold.of(key))) {
                if (++next == segments.size()) {
                    return true;
                }
            } else if (next == 0 || !isIndex(key) || isIndex(segments.get(next))) {
                return false;
            }
        }
        return false;
    }

    /** Whether the other name is this one or lies inside it, however either spells its way through lists. */
    boolean encloses(ArgumentPath other) {
        int at = 0;
        for (int i = 0; i < folded.size(); i++) {
            if (!folded.get(i).equals(EVERY)) {
                while (at < other.folded.size() && other.folded.get(at).equals(EVERY)) {
                    at++;
                }
                if (at == other.folded.size() || !other.folded.get(at++).equals(folded.get(i))) {
                    return false;
                }
            } else if (i + 1 < folded.size()
                    && at < other.folded.size()
                    && !other.folded.get(at).equals(folded.get(i + 1))) {
                at++;
            }
        }
        return true;
    }

    /** The value with exactly this concrete name, or a missing node. */
    public static JsonNode valueAt(JsonNode arguments, String concreteName) {
        return arguments.at("/" + concreteName);
    }

    static boolean isIndex(String segment) {
        return Ascii.isDigits(segment) && segment.length() < 10;
    }

    private void walk(JsonNode node, String name, int depth, Consumer<Argument> found, Consumer<Argument> blocked) {
        if (depth == segments.size()) {
            found.accept(new Argument(name, node));
            return;
        }
        String segment = segments.get(depth);
        boolean every = segment.equals(EVERY);
        if (node.isObject()) {
            for (Map.Entry<String, JsonNode> member : node.properties()) {
                String key = member.getKey();
                if (every && isLoneItem(key, member.getValue(), depth + 1)) {
                    walk(member.getValue(), Argument.nameOf(name, key), depth + 2, found, blocked);
                } else if (every || key.equals(segment) || CaseFold.of(key).equals(folded.get(depth))) {
                    walk(member.getValue(), Argument.nameOf(name, key), depth + 1, found, blocked);
                }
            }
        } else if (node.isArray()) {
            int only = isIndex(segment) ? Integer.parseInt(segment) : -1;
            int next = every || only >= 0 ? depth + 1 : depth;
            for (int i = 0; i < node.size(); i++) {
                if (only < 0 || only == i) {
                    walk(node.get(i), name + "/" + i, next, found, blocked);
                }
            }
        } else if (node.isString()) {
            blocked.accept(new Argument(name, node));
        }
    }

    /** Lenient servers take one object for a list of one, so its member may already be the next segment. */
    private boolean isLoneItem(String key, JsonNode value, int next) {
        return next == segments.size() - 1
                && !value.isObject()
                && CaseFold.of(key).equals(folded.get(next));
    }

    private static List<String> split(String name) {
        String[] keys = name.split("/", -1);
        for (int i = 0; i < keys.length; i++) {
            keys[i] = Pointers.unescape(keys[i]);
        }
        return List.of(keys);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ArgumentPath path && text.equals(path.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    /** The name as it was written. */
    @Override
    public String toString() {
        return text;
    }
}
