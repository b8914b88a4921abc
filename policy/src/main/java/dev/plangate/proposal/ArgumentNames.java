package dev.plangate.proposal;

import dev.plangate.contract.ArgumentPath;
import dev.plangate.contract.Role;
import dev.plangate.contract.Tool;
import dev.plangate.document.Ascii;
import dev.plangate.document.CaseFold;
import dev.plangate.document.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Compares nested names, which plans, grants and contracts may each spell in their own way. */
final class ArgumentNames {
    private ArgumentNames() {}

    /** Whether both select the same values, give or take the lists on the way. */
    static boolean same(String one, String other) {
        return keys(one, true).equals(keys(other, true));
    }

    /** Whether {@code inner} is {@code outer}, or lies inside it. */
    static boolean holds(String outer, String inner) {
        List<String> start = keys(outer, false);
        List<String> whole = keys(inner, false);
        return (whole.size() >= start.size() && whole.subList(0, start.size()).equals(start))
                || ArgumentPath.parse(outer).covers(inner);
    }

    static boolean overlap(String one, String other) {
        return holds(one, other) || holds(other, one);
    }

    static boolean isOf(Tool tool, ArgumentPath name) {
        return tool.hasArgument(name)
                || tool.contract().roles().keySet().stream()
                        .anyMatch(role -> !role.toString().equals("*") && overlap(role.toString(), name.toString()));
    }

    /** The role of the values at this name; a payload's parts are payload too, unless they have a role of their own. */
    static @Nullable Role roleOf(Tool tool, String name) {
        Role found = null;
        for (Map.Entry<ArgumentPath, Role> entry : tool.contract().roles().entrySet()) {
            String path = entry.getKey().toString();
            if (mustBeNamed(entry.getValue()) && keys(path, false).equals(keys(name, false))) {
                return entry.getValue();
            }
            if (!mustBeNamed(entry.getValue()) && holds(path, name)) {
                found = entry.getValue();
            }
        }
        return found;
    }

    /** On every tool, even one that only reads. */
    static boolean mustBeNamed(@Nullable Role role) {
        return role != null && role.isChecked();
    }

    /** Arguments that hold only this value, at this name. */
    static JsonNode holding(String name, JsonNode value) {
        List<String> segments = ArgumentPath.parse(name).segments();
        JsonNode tree = value;
        for (int i = segments.size() - 1; i >= 0; i--) {
            // An index stays a key, which is selected just the same.
            tree = i > 0 && segments.get(i).equals("*")
                    ? Json.array().add(tree)
                    : Json.object().set(segments.get(i), tree);
        }
        return tree;
    }

    /** The name of all the items, given the concrete name of one. */
    static String general(String concreteName) {
        List<String> segments = new ArrayList<>(List.of(concreteName.split("/", -1)));
        for (int i = 1; i < segments.size(); i++) {
            segments.set(i, Ascii.isDigits(segments.get(i)) ? "*" : segments.get(i));
        }
        while (segments.size() > 1 && segments.get(segments.size() - 1).equals("*")) {
            segments.remove(segments.size() - 1);
        }
        return String.join("/", segments);
    }

    private static List<String> keys(String name, boolean withIndexes) {
        List<String> segments = List.of(name.split("/", -1));
        return IntStream.range(0, segments.size())
                .filter(i ->
                        i == 0 || !(segments.get(i).equals("*") || (!withIndexes && Ascii.isDigits(segments.get(i)))))
                .mapToObj(i -> CaseFold.of(segments.get(i)))
                .toList();
    }
}
