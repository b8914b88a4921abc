package dev.plangate.rollout;

import dev.plangate.config.Yaml;
import dev.plangate.contract.ArgumentPath;
import dev.plangate.contract.Consequence;
import dev.plangate.document.SafeText;
import dev.plangate.document.WireNames;
import dev.plangate.grant.Literally;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The YAML of a grant for one use, after its {@code to} and its names. An observed value enters it only through
 * {@link Literally} and quotes, which keep it on one line.
 */
final class GrantText {
    private final ObservedUse use;
    private final int mostExact;
    private final List<String> lines = new ArrayList<>();

    private GrantText(ObservedUse use, int mostExact) {
        this.use = use;
        this.mostExact = mostExact;
    }

    static List<String> of(ObservedUse use, int mostExact) {
        GrantText text = new GrantText(use, mostExact);
        text.paths();
        text.arguments();
        text.list("egress", use.hosts);
        text.list("recipients", use.recipients.stream().map(Literally::glob).toList());
        text.list("commands", use.commands);
        text.asking();
        use.notes.forEach(note -> text.lines.add("# " + note));
        return text.lines;
    }

    static String quote(String text) {
        return Yaml.quote(Yaml.spell(text));
    }

    static String flow(Collection<String> items) {
        return Yaml.list(items.stream().map(Yaml::spell).toList());
    }

    private void paths() {
        Set<String> onlyRead = new TreeSet<>(use.read);
        onlyRead.removeAll(use.written);
        if (!onlyRead.isEmpty() || !use.written.isEmpty()) {
            lines.add("paths:");
            paths("read", onlyRead);
            paths("write", use.written);
        }
    }

    private void paths(String access, Set<String> paths) {
        if (!paths.isEmpty()) {
            lines.add("  " + access + ":");
        }
        for (PathSummary.Entry entry : PathSummary.of(paths, mostExact)) {
            lines.add("    - " + quote(entry.pattern()) + (entry.note().isEmpty() ? "" : "  # " + entry.note()));
        }
    }

    private void arguments() {
        List<String> constraints = new ArrayList<>();
        use.resources.forEach((name, values) -> {
            if (use.unspeakable.contains(name) || !isNameable(name)) {
                constraints.add(leftOpen(name, "a value was masked, or cannot be written in a grant"));
            } else if (values.size() > mostExact) {
                constraints.add(leftOpen(name, "it had " + values.size() + " values"));
            } else {
                constraints.add(constraint(name, "one_of: " + choices(values)));
            }
        });
        use.largestAmounts.forEach((name, largest) -> constraints.add(
                isNameable(name)
                        ? constraint(name, "max: " + largest.toPlainString())
                        : leftOpen(name, "it cannot be written in a grant")));
        boolean any = constraints.stream().anyMatch(line -> !line.startsWith("#"));
        if (any) {
            lines.add("arguments:");
        }
        constraints.forEach(line -> lines.add((any ? "  " : "") + line));
    }

    private String constraint(String name, String condition) {
        boolean always = use.callsWith.getOrDefault(name, 0L) == use.calls;
        return Yaml.quote(name) + ": {" + condition + (always ? "" : ", optional: true") + "}";
    }

    private static String leftOpen(String name, String cause) {
        return "# wider than observed: " + Yaml.quote(SafeText.excerpt(name)) + " is left open, since " + cause;
    }

    /** A record does not say whether digits were a number or text, so both are let through. */
    private static String choices(Set<String> values) {
        return values.stream()
                .map(value -> RebuiltCall.isInteger(value) ? value + ", " + quote(value) : quote(value))
                .collect(Collectors.joining(", ", "[", "]"));
    }

    private static boolean isNameable(String name) {
        try {
            return !ArgumentPath.parse(name).segments().contains("*") && !name.contains("{") && !name.equals("<<");
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private void list(String key, Collection<String> items) {
        if (!items.isEmpty()) {
            lines.add(key + ":");
            items.forEach(item -> lines.add("  - " + quote(item)));
        }
    }

    private void asking() {
        if (use.unplanned.stream().anyMatch(Consequence::isMutating)) {
            lines.add("plans: optional  # it made changes with no plan; remove this line to require one");
        } else if (!use.unplanned.isEmpty()) {
            lines.add("plans: mutating");
        }
        if (use.unasked.contains(Consequence.ACT)) {
            lines.add(Stream.of(Consequence.SPEND, Consequence.DELETE)
                            .map(WireNames::of)
                            .collect(Collectors.joining(", ", "ask: [", "]"))
                    + "  # it made changes with nobody asked; remove this line to ask");
        }
    }
}
