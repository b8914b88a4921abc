package dev.plangate.rego.builtin;

import dev.plangate.rego.builtin.GlobParser.Alternatives;
import dev.plangate.rego.builtin.GlobParser.CharacterClass;
import dev.plangate.rego.builtin.GlobParser.Literal;
import dev.plangate.rego.builtin.GlobParser.Part;
import dev.plangate.rego.builtin.GlobParser.Wildcard;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * A compiled glob. Its literal ends are compared first, which settles most calls. What lies between is matched without
 * backtracking: each part maps the set of places where it may start to the set where it may end.
 *
 * <p>It must answer as OPA does, whose classes, alternatives, escapes and delimiters are plain text in a grant's or a
 * plan's glob. So it shares nothing with those.
 */
final class Glob {
    private enum Shape {
        LITERAL,
        SEGMENT,
        ANYTHING,
        CONTAINS,
        GENERAL
    }

    private final String prefix;
    private final String suffix;

    /** The longest literal between the ends, which a match must contain. */
    private final String required;

    private final List<Part> middle;
    private final Shape shape;

    Glob(String pattern) {
        List<Part> parts = new ArrayList<>(GlobParser.parse(pattern));
        prefix = takeLiteral(parts, 0);
        suffix = takeLiteral(parts, parts.size() - 1);
        middle = List.copyOf(parts);
        String longest = "";
        for (Part part : middle) {
            if (part instanceof Literal literal && literal.text().length() > longest.length()) {
                longest = literal.text();
            }
        }
        required = longest;
        shape = shapeOf(middle);
    }

    private static String takeLiteral(List<Part> parts, int index) {
        return !parts.isEmpty() && parts.get(index) instanceof Literal ? ((Literal) parts.remove(index)).text() : "";
    }

    private static Shape shapeOf(List<Part> middle) {
        if (middle.isEmpty()) {
            return Shape.LITERAL;
        }
        if (middle.size() == 1 && middle.get(0) == Wildcard.SEGMENT) {
            return Shape.SEGMENT;
        }
        boolean open = middle.get(0) == Wildcard.ANYTHING && middle.get(middle.size() - 1) == Wildcard.ANYTHING;
        if (open && middle.size() == 1) {
            return Shape.ANYTHING;
        }
        return open && middle.size() == 3 && middle.get(1) instanceof Literal ? Shape.CONTAINS : Shape.GENERAL;
    }

    int size() {
        return middle.size();
    }

    boolean matches(String text, int[] delimiters, Environment budget) {
        if (!text.startsWith(prefix) || !text.endsWith(suffix)) {
            return false;
        }
        // Around one unrestricted wildcard OPA lets the ends overlap, so that a/**/b matches a/b.
        if (shape == Shape.ANYTHING || (shape == Shape.SEGMENT && delimiters.length == 0)) {
            return true;
        }
        int start = prefix.length();
        int end = text.length() - suffix.length();
        if (shape == Shape.LITERAL || end < start) {
            return start == end;
        }
        if (shape == Shape.SEGMENT) {
            return nextDelimiter(text, start, delimiters) >= end;
        }
        budget.spend((long) text.length() * required.length() / 256);
        int found = text.indexOf(required, start);
        boolean contained = found >= 0 && found + required.length() <= end;
        if (!contained || shape == Shape.CONTAINS) {
            return contained;
        }
        BitSet starts = new BitSet();
        starts.set(0);
        String between = text.substring(start, end);
        return new Run(between, delimiters, budget).ends(middle, starts).get(between.length());
    }

    private static int nextDelimiter(String text, int from, int[] delimiters) {
        int at = from;
        while (at < text.length() && !isDelimiter(text.codePointAt(at), delimiters)) {
            at++;
        }
        return at;
    }

    private static boolean isDelimiter(int c, int[] delimiters) {
        for (int delimiter : delimiters) {
            if (c == delimiter) {
                return true;
            }
        }
        return false;
    }

    private static final class Run {
        private final String text;
        private final int[] delimiters;
        private final Environment budget;

        Run(String text, int[] delimiters, Environment budget) {
            this.text = text;
            this.delimiters = delimiters;
            this.budget = budget;
        }

        BitSet ends(List<Part> parts, BitSet starts) {
            BitSet places = starts;
            for (int i = 0; i < parts.size() && !places.isEmpty(); i++) {
                places = ends(parts.get(i), places);
            }
            return places;
        }

        private BitSet ends(Part part, BitSet starts) {
            budget.spend(4 + text.length() / 2);
            BitSet ends = new BitSet(text.length() + 1);
            if (part instanceof Alternatives alternatives) {
                for (List<Part> choice : alternatives.choices()) {
                    budget.spend(1 + text.length() / Long.SIZE);
                    ends.or(ends(choice, starts));
                }
            } else if (part == Wildcard.ANYTHING) {
                ends.set(starts.nextSetBit(0), text.length() + 1);
            } else {
                for (int at = starts.nextSetBit(0); at >= 0; at = starts.nextSetBit(at + 1)) {
                    at = step(part, at, ends);
                }
            }
            return ends;
        }

        /** Adds the ends that this start leads to, and returns the last start that can lead to no others. */
        private int step(Part part, int at, BitSet ends) {
            if (part == Wildcard.SEGMENT) {
                int limit = nextDelimiter(text, at, delimiters);
                ends.set(at, limit + 1);
                return limit;
            }
            if (part instanceof Literal literal) {
                budget.spend(literal.text().length() / 32);
                if (text.startsWith(literal.text(), at)) {
                    ends.set(at + literal.text().length());
                }
            } else if (at < text.length() && !isInsidePair(at)) {
                int c = text.codePointAt(at);
                if (part instanceof CharacterClass allowed ? allowed.members().test(c) : !isDelimiter(c, delimiters)) {
                    ends.set(at + Character.charCount(c));
                }
            }
            return at;
        }

        private boolean isInsidePair(int at) {
            return at > 0 && Character.isSurrogatePair(text.charAt(at - 1), text.charAt(at));
        }
    }
}
