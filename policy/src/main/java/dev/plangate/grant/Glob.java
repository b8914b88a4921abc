package dev.plangate.grant;

import com.google.re2j.Pattern;
import dev.plangate.decision.Agent;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A pattern with {@code *}, {@code **} and {@code ?}, in which everything else is literal. It is kept as parts, so that
 * a folder or an agent's name that is put into it can never act as a wildcard. A special character between braces
 * stands for itself.
 */
final class Glob {
    sealed interface Part {}

    record Literal(String text) implements Part {}

    record Slot(Placeholder placeholder) implements Part {}

    enum Wildcard implements Part {
        CHARACTER("?", "."),
        CHARACTER_OF_NAME("?", "[^/]"),
        NAME("*", "[^/]*"),
        TEXT("*", ".*"),
        /** Any text; as a whole segment, it also stands for no segment at all. */
        FOLDERS("**", ".*");

        private final String spelling;
        private final String regex;

        Wildcard(String spelling, String regex) {
            this.spelling = spelling;
            this.regex = regex;
        }
    }

    private static final String ESCAPABLE = "*?{\\";
    private static final int ESCAPE_LENGTH = "{*}".length();

    private final List<Part> parts;

    /** Compiled on first use; a race only compiles it twice. */
    private volatile @Nullable Pattern compiled;

    Glob(List<Part> parts) {
        List<Part> merged = new ArrayList<>();
        for (Part part : parts) {
            int last = merged.size() - 1;
            if (part instanceof Literal next && last >= 0 && merged.get(last) instanceof Literal previous) {
                merged.set(last, new Literal(previous.text() + next.text()));
            } else if (!part.equals(new Literal(""))) {
                merged.add(part);
            }
        }
        this.parts = List.copyOf(merged);
    }

    /** Only {@code **} crosses a slash. */
    static Glob ofPath(String text) {
        return parse(text, Wildcard.CHARACTER_OF_NAME, Wildcard.NAME, Wildcard.FOLDERS);
    }

    /** A slash is a character like any other. */
    static Glob ofText(String text) {
        return parse(text, Wildcard.CHARACTER, Wildcard.TEXT, Wildcard.TEXT);
    }

    private static Glob parse(String text, Wildcard question, Wildcard star, Wildcard stars) {
        List<Part> parts = new ArrayList<>();
        int index = 0;
        while (index < text.length()) {
            int start = index;
            Placeholder placeholder = Placeholder.at(text, index);
            if (placeholder != null) {
                parts.add(new Slot(placeholder));
                index += placeholder.length();
            } else if (isEscape(text, index)) {
                parts.add(new Literal(text.substring(index + 1, index + 2)));
                index += ESCAPE_LENGTH;
            } else if (text.charAt(index) == '*') {
                while (text.startsWith("*", index)) {
                    index++;
                }
                parts.add(index - start == 1 ? star : stars);
            } else if (text.charAt(index) == '?') {
                parts.add(question);
                index++;
            } else {
                index = endOfLiteral(text, index);
                parts.add(new Literal(text.substring(start, index)));
            }
        }
        return new Glob(parts);
    }

    /** The pattern that matches this text and no other. */
    static String escape(String literal) {
        StringBuilder pattern = new StringBuilder();
        for (int i = 0; i < literal.length(); i++) {
            char c = literal.charAt(i);
            pattern.append(ESCAPABLE.indexOf(c) < 0 ? String.valueOf(c) : "{" + c + "}");
        }
        return pattern.toString();
    }

    private static boolean isEscape(String text, int index) {
        return text.startsWith("{", index)
                && text.startsWith("}", index + 2)
                && ESCAPABLE.indexOf(text.charAt(index + 1)) >= 0;
    }

    /** Where the next wildcard, escape or placeholder starts, or else the text's length. */
    static int endOfLiteral(String text, int from) {
        int index = from;
        while (index < text.length()
                && "*?".indexOf(text.charAt(index)) < 0
                && !isEscape(text, index)
                && Placeholder.at(text, index) == null) {
            index++;
        }
        return index;
    }

    List<Part> parts() {
        return parts;
    }

    Glob after(String literal) {
        List<Part> longer = new ArrayList<>(parts);
        longer.add(0, new Literal(literal));
        return new Glob(longer);
    }

    Glob mapLiterals(UnaryOperator<String> change) {
        return new Glob(parts.stream()
                .map(part -> part instanceof Literal literal ? new Literal(change.apply(literal.text())) : part)
                .toList());
    }

    Optional<Glob> bind(Agent agent) {
        return bind(agent, UnaryOperator.identity());
    }

    /** With its placeholders filled as {@link Placeholder#fill} does. */
    Optional<Glob> bind(Agent agent, UnaryOperator<@Nullable String> literal) {
        if (!hasPlaceholder()) {
            return Optional.of(this);
        }
        List<Part> bound = new ArrayList<>(parts);
        for (int i = 0; i < bound.size(); i++) {
            if (bound.get(i) instanceof Slot slot) {
                Optional<String> value = slot.placeholder().valueFor(agent).map(literal);
                if (value.isEmpty()) {
                    return Optional.empty();
                }
                bound.set(i, new Literal(value.get()));
            }
        }
        return Optional.of(new Glob(bound));
    }

    boolean hasPlaceholder() {
        for (Part part : parts) {
            if (part instanceof Slot) {
                return true;
            }
        }
        return false;
    }

    /** With any text in place of each placeholder. */
    Glob forAnyAgent() {
        return new Glob(parts.stream()
                .map(part -> part instanceof Slot ? Wildcard.TEXT : part)
                .toList());
    }

    boolean isLiteral() {
        return parts.size() == 1 && parts.get(0) instanceof Literal;
    }

    boolean matchesAll() {
        return parts.size() == 1 && parts.get(0) == Wildcard.TEXT;
    }

    /** Without those that the agent has no value for. */
    static List<Glob> bindAll(List<Glob> globs, Agent agent) {
        return globs.stream().flatMap(glob -> glob.bind(agent).stream()).toList();
    }

    static List<Glob> inLowerCase(List<Glob> globs) {
        return globs.stream()
                .map(glob -> glob.mapLiterals(text -> text.toLowerCase(Locale.ROOT)))
                .toList();
    }

    /** For messages, each once. */
    static List<String> written(Collection<Glob> globs) {
        return globs.stream().map(Glob::toString).distinct().toList();
    }

    static boolean anyMatches(List<Glob> globs, String text) {
        return globs.stream().anyMatch(glob -> glob.matches(text));
    }

    /** The glob must be bound. */
    boolean matches(String text) {
        if (parts.size() == 1 && parts.get(0) instanceof Literal literal) {
            return text.equals(literal.text());
        }
        if (matchesAll()) {
            return true;
        }
        for (Part part : parts) {
            // Rules out most texts before the expression runs. A literal's last character may be an optional slash.
            if (part instanceof Literal literal
                    && !text.contains(literal.text().substring(0, literal.text().length() - 1))) {
                return false;
            }
        }
        Pattern pattern = compiled;
        if (pattern == null) {
            pattern = Pattern.compile(regex());
            compiled = pattern;
        }
        return pattern.matches(text);
    }

    /** RE2 for the whole text, in which wildcards match line breaks too. The glob must be bound. */
    String regex() {
        StringBuilder regex = new StringBuilder("(?s)^");
        for (int i = 0; i < parts.size(); i++) {
            if (parts.get(i) instanceof Literal literal) {
                regex.append(Pattern.quote(literal.text()));
            } else if (parts.get(i) == Wildcard.FOLDERS && isWholeSegment(i)) {
                regex.setLength(regex.length() - "/".length());
                regex.append("(?:/.*)?");
            } else {
                regex.append(((Wildcard) parts.get(i)).regex);
            }
        }
        return regex.append('$').toString();
    }

    boolean isWholeSegment(int index) {
        return index > 0
                && parts.get(index - 1) instanceof Literal before
                && before.text().endsWith("/")
                && (index + 1 == parts.size()
                        || (parts.get(index + 1) instanceof Literal after
                                && after.text().startsWith("/")));
    }

    /** For people to read: a literal star looks like a wildcard here. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (Part part : parts) {
            if (part instanceof Literal literal) {
                text.append(literal.text());
            } else if (part instanceof Wildcard wildcard) {
                text.append(wildcard.spelling);
            } else {
                text.append(((Slot) part).placeholder().spelling());
            }
        }
        return text.toString();
    }
}
