package dev.plangate.grant;

import dev.plangate.grant.Glob.Literal;
import dev.plangate.grant.Glob.Part;
import java.util.ArrayList;
import java.util.List;

/**
 * A URI template, in which an expression is taken to stand for any text.
 *
 * @param literals the texts before, between and after its expressions; one alone when it has none
 */
record UriTemplate(List<String> literals) {

    static UriTemplate parse(String text) {
        List<String> literals = new ArrayList<>();
        int start = 0;
        for (int open, close; (open = text.indexOf('{', start)) >= 0 && (close = text.indexOf('}', open)) >= 0; ) {
            literals.add(text.substring(start, open));
            start = close + 1;
        }
        literals.add(text.substring(start));
        return new UriTemplate(literals);
    }

    String start() {
        return literals.get(0);
    }

    boolean hasExpression() {
        return literals.size() > 1;
    }

    /** Whether some expansion could match the bound glob. It errs towards yes, by letting any wildcard be any text. */
    boolean meets(Glob glob) {
        if (!hasExpression()) {
            return glob.matches(start());
        }
        List<Part> parts = glob.parts();
        String first = textOf(parts.get(0));
        if (glob.isLiteral()) {
            return expandsTo(first);
        }
        // With a wildcard on both sides, each can take up the other's middle, so only the ends can differ.
        String last = textOf(parts.get(parts.size() - 1));
        return (first.startsWith(start()) || start().startsWith(first))
                && (last.endsWith(end()) || end().endsWith(last));
    }

    private String end() {
        return literals.get(literals.size() - 1);
    }

    private boolean expandsTo(String uri) {
        if (!uri.startsWith(start())) {
            return false;
        }
        int at = start().length();
        for (String literal : literals.subList(1, literals.size() - 1)) {
            int found = uri.indexOf(literal, at);
            if (found < 0) {
                return false;
            }
            at = found + literal.length();
        }
        return uri.length() - at >= end().length() && uri.endsWith(end());
    }

    private static String textOf(Part part) {
        return part instanceof Literal literal ? literal.text() : "";
    }
}
