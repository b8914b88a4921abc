package dev.plangate.grant;

import dev.plangate.document.Json;
import dev.plangate.grant.Glob.Literal;
import dev.plangate.grant.Glob.Part;
import dev.plangate.grant.Glob.Wildcard;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Sorts bound globs by the cheapest test that decides each, as {@code patterns.rego} reads them. */
final class Shapes {
    private final Map<String, Set<JsonNode>> byTest = new LinkedHashMap<>();

    private Shapes() {}

    /** A test that no glob needs is left out. */
    static ObjectNode of(Collection<Glob> globs) {
        Shapes shapes = new Shapes();
        globs.forEach(shapes::add);
        ObjectNode json = Json.object();
        shapes.byTest.forEach((test, entries) -> json.putArray(test).addAll(entries));
        return json;
    }

    /** Also lists the globs under {@code written}, for messages. */
    static ObjectNode described(Collection<Glob> globs) {
        return of(globs).set("written", Json.array(Glob.written(globs)));
    }

    private void add(Glob glob) {
        List<Part> parts = glob.parts();
        if (isExtensionAnywhere(parts)) {
            put("suffixes", ((Literal) parts.get(3)).text());
            return;
        }
        boolean openStart = !parts.isEmpty() && isOpen(parts.get(0));
        boolean openEnd = parts.size() > 1 && isOpen(parts.get(parts.size() - 1));
        List<Part> middle = parts.subList(openStart ? 1 : 0, parts.size() - (openEnd ? 1 : 0));
        if (middle.isEmpty()) {
            put(openStart ? "prefixes" : "exact", "");
        } else if (middle.size() == 1 && middle.get(0) instanceof Literal literal) {
            String text = literal.text();
            String closed = openStart ? "suffixes" : "exact";
            put(openEnd ? (openStart ? "parts" : "prefixes") : closed, text);
            if (parts.get(parts.size() - 1) == Wildcard.FOLDERS && text.endsWith("/")) {
                put(closed, text.substring(0, text.length() - 1));
            }
        } else {
            put("regexes", Json.object().put("regex", glob.regex()).set("needs", needs(parts)));
        }
    }

    /** Any folders, then a name with a given ending. It is only a suffix because every path holds a slash. */
    private static boolean isExtensionAnywhere(List<Part> parts) {
        return parts.size() == 4
                && parts.subList(0, 3).equals(List.of(Wildcard.FOLDERS, new Literal("/"), Wildcard.NAME))
                && parts.get(3) instanceof Literal ending
                && !ending.text().contains("/");
    }

    private static boolean isOpen(Part part) {
        return part == Wildcard.TEXT || part == Wildcard.FOLDERS;
    }

    /** What every match contains, which rules out most texts before the expression runs. A final slash may be absent. */
    private static ArrayNode needs(List<Part> parts) {
        ArrayNode needs = Json.array();
        for (Part part : parts) {
            if (part instanceof Literal literal && !literal.text().equals("/")) {
                String text = literal.text();
                needs.add(text.endsWith("/") ? text.substring(0, text.length() - 1) : text);
            }
        }
        return needs;
    }

    private void put(String test, String text) {
        put(test, StringNode.valueOf(text));
    }

    private void put(String test, JsonNode entry) {
        byTest.computeIfAbsent(test, unused -> new LinkedHashSet<>()).add(entry);
    }
}
