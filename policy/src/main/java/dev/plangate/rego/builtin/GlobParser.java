package dev.plangate.rego.builtin;

import dev.plangate.document.SafeText;
import dev.plangate.rego.value.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** Reads the glob syntax that OPA accepts: {@code * ** ? [abc] [!a-z] {a,b}}, and a backslash to escape. */
final class GlobParser {
    private static final int MAX_LENGTH = 16_384;
    private static final int MAX_NESTING = 32;

    sealed interface Part {}

    record Literal(String text) implements Part {}

    enum Wildcard implements Part {
        /** {@code ?}: one character that is no delimiter. */
        ONE,
        /** {@code *}: any characters but delimiters. */
        SEGMENT,
        /** {@code **}: any characters. */
        ANYTHING
    }

    record CharacterClass(IntPredicate members) implements Part {}

    record Alternatives(List<List<Part>> choices) implements Part {}

    private final String pattern;
    private int at;

    private GlobParser(String pattern) {
        this.pattern = pattern;
    }

    static List<Part> parse(String pattern) {
        if (pattern.length() > MAX_LENGTH) {
            throw Fault.limit("a glob is longer than " + MAX_LENGTH + " characters");
        }
        GlobParser parser = new GlobParser(pattern);
        // OPA's parser takes the first for the end of the pattern and the second for bad UTF-8.
        if (pattern.indexOf(0) >= 0 || pattern.indexOf(0xFFFD) >= 0) {
            throw parser.malformed("has a NUL or a replacement character");
        }
        return parser.sequence(0);
    }

    private List<Part> sequence(int nesting) {
        List<Part> parts = new ArrayList<>();
        while (at < pattern.length() && (nesting == 0 || ",}".indexOf(pattern.charAt(at)) < 0)) {
            if (accept('*')) {
                parts.add(accept('*') ? Wildcard.ANYTHING : Wildcard.SEGMENT);
            } else if (accept('?')) {
                parts.add(Wildcard.ONE);
            } else if (accept('[')) {
                parts.add(characterClass());
            } else if (accept('{')) {
                parts.add(alternatives(nesting + 1));
            } else {
                parts.add(new Literal(textBefore(nesting == 0 ? "*?[{" : "*?[{,}")));
            }
        }
        return parts;
    }

    /** The end of the pattern closes any open brace. */
    private Part alternatives(int nesting) {
        if (nesting > MAX_NESTING) {
            throw Fault.limit("a glob's braces are nested more than " + MAX_NESTING + " deep");
        }
        List<List<Part>> choices = new ArrayList<>();
        do {
            choices.add(sequence(nesting));
        } while (accept(','));
        accept('}');
        return new Alternatives(choices);
    }

    /** One range or one list; a hyphen anywhere but in second place is a member of the list. */
    private Part characterClass() {
        boolean negated = accept('!');
        int start = at;
        int low = nextCodePoint();
        IntPredicate members;
        if (accept('-')) {
            int high = nextCodePoint();
            if (high < low) {
                throw malformed("has a range that runs backwards");
            }
            members = c -> c >= low && c <= high;
        } else {
            at = start;
            String listed = textBefore("]");
            if (listed.isEmpty()) {
                throw malformed("has an empty class");
            }
            members = c -> listed.indexOf(c) >= 0;
        }
        if (!accept(']')) {
            throw malformed("has a class that is not closed after one range or list");
        }
        return new CharacterClass(negated ? members.negate() : members);
    }

    private String textBefore(String stops) {
        StringBuilder text = new StringBuilder();
        while (at < pattern.length() && stops.indexOf(pattern.charAt(at)) < 0) {
            accept('\\');
            if (at < pattern.length()) {
                text.append(pattern.charAt(at++));
            }
        }
        return text.toString();
    }

    private int nextCodePoint() {
        if (at == pattern.length()) {
            throw malformed("ends inside a class");
        }
        int c = pattern.codePointAt(at);
        at += Character.charCount(c);
        return c;
    }

    private boolean accept(char c) {
        boolean found = at < pattern.length() && pattern.charAt(at) == c;
        at += found ? 1 : 0;
        return found;
    }

    private Fault malformed(String cause) {
        return Fault.builtin("the glob " + SafeText.quote(pattern) + " " + cause);
    }
}
