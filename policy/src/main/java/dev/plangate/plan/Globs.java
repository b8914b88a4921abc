package dev.plangate.plan;

import com.google.re2j.Pattern;
import dev.plangate.contract.Argument;
import dev.plangate.document.Field;
import dev.plangate.document.SafeText;
import dev.plangate.facts.CommandFact;
import dev.plangate.facts.PathFact;
import dev.plangate.facts.UrlFact;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * {@code glob}: the whole value matches one of these. In a path or URL only {@code **} crosses a slash. A grant's globs
 * are compiled apart: they have placeholders and escapes, while what a signed plan means may never change.
 */
record Globs(List<String> written, Matches asPath, Matches asText) implements Condition {
    private static final int LONGEST_TOGETHER = 8192;

    static Globs read(Field operand, List<String> globs) {
        if (globs.stream().mapToInt(glob -> glob.length() + 1).sum() > LONGEST_TOGETHER) {
            throw operand.error("the globs are longer than " + LONGEST_TOGETHER + " characters together");
        }
        return new Globs(globs, compile(globs, "[^/]"), compile(globs, "."));
    }

    private static Matches compile(List<String> globs, String character) {
        return new Matches(Pattern.compile(
                globs.stream().map(glob -> regex(glob, character)).collect(Collectors.joining("|")), Pattern.DOTALL));
    }

    private static String regex(String glob, String character) {
        StringBuilder regex = new StringBuilder();
        int index = 0;
        while (index < glob.length()) {
            int next = glob.codePointAt(index);
            if (glob.startsWith("/**", index) && (index + 3 == glob.length() || glob.charAt(index + 3) == '/')) {
                // As a whole segment it also stands for no segment at all.
                regex.append("(?:/.*)?");
                index += 3;
            } else if (glob.startsWith("**", index)) {
                regex.append(".*");
                index += 2;
            } else {
                regex.append(
                        switch (next) {
                            case '*' -> character + "*";
                            case '?' -> character;
                            default -> Pattern.quote(Character.toString(next));
                        });
                index += Character.charCount(next);
            }
        }
        return regex.toString();
    }

    /** By how each starts or, if that is a wildcard, by how it ends. */
    void addTo(PatternIndex index, int owner) {
        for (String glob : written) {
            if (glob.startsWith("*") || glob.startsWith("?")) {
                index.addSuffix(glob.substring(Math.max(glob.lastIndexOf('*'), glob.lastIndexOf('?')) + 1), owner);
            } else {
                index.addRegex(regex(glob, "."), owner);
            }
        }
    }

    @Override
    public @Nullable Supplier<String> fault(Argument item, CallValues call) {
        CommandFact command = call.fact(item.name(), CommandFact.class);
        if (command != null && !command.plain()) {
            return () -> "is a chain, substitution or redirection, which no glob covers";
        }
        boolean hasSegments =
                call.fact(item.name(), PathFact.class) != null || call.fact(item.name(), UrlFact.class) != null;
        if ((hasSegments ? asPath : asText).fault(item, call) == null || matchesFromRoot(item, call)) {
            return null;
        }
        return () -> "must match "
                + (call.isPayload(item.name()) ? "a glob given for it" : Names.listed(written, SafeText::quote));
    }

    /** Paths are judged in absolute form, which a relative glob could never match. */
    private boolean matchesFromRoot(Argument item, CallValues call) {
        PathFact path = call.fact(item.name(), PathFact.class);
        if (path == null || call.facts(item.name()).size() > 1) {
            return false;
        }
        // Only these get the dot, since another glob's wildcard would take it for a folder.
        String dot = written.stream().allMatch(glob -> glob.startsWith("./")) ? "./" : "";
        return CallValues.places(path.readings()).stream()
                .allMatch(place -> call.folders().fromRoot(place).stream()
                        .anyMatch(relative -> asPath.pattern().matches(dot + relative)));
    }
}
