package dev.plangate.host;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A value from a host's file, free of that host's syntax: literal text and variables. */
record Template(List<Part> parts) {
    sealed interface Part {
        /** What stands for it when the whole value is judged. */
        String sample();
    }

    record Literal(String sample) implements Part {}

    /** Without a default its sample is 0, which passes for a port, a folder or a word. */
    record Variable(String name, @Nullable String fallback) implements Part {
        @Override
        public String sample() {
            return Objects.requireNonNullElse(fallback, "0");
        }
    }

    Template {
        List<Part> merged = new ArrayList<>();
        StringBuilder literal = new StringBuilder();
        for (Part part : parts) {
            if (part instanceof Literal) {
                literal.append(part.sample());
            } else {
                merged.addAll(List.of(new Literal(literal.toString()), part));
                literal.setLength(0);
            }
        }
        merged.add(new Literal(literal.toString()));
        parts = merged.stream().filter(part -> !part.equals(new Literal(""))).toList();
    }

    static Template of(String literal) {
        return new Template(List.of(new Literal(literal)));
    }

    Template after(String prefix) {
        List<Part> longer = new ArrayList<>(parts);
        longer.add(0, new Literal(prefix));
        return new Template(longer);
    }

    /** Without the characters from {@code start} to {@code end} of the sample; null if a variable stands there. */
    @Nullable
    Template without(int start, int end) {
        List<Part> kept = new ArrayList<>();
        int offset = 0;
        for (Part part : parts) {
            String text = part.sample();
            int from = Math.max(0, start - offset);
            int to = Math.min(text.length(), end - offset);
            if (from < to && part instanceof Variable) {
                return null;
            }
            kept.add(from < to ? new Literal(text.substring(0, from) + text.substring(to)) : part);
            offset += text.length();
        }
        return new Template(kept);
    }

    String sample() {
        return parts.stream().map(Part::sample).collect(Collectors.joining());
    }

    boolean isLiteral() {
        return parts.stream().allMatch(Literal.class::isInstance);
    }

    boolean startsWithVariable() {
        return !parts.isEmpty() && parts.get(0) instanceof Variable;
    }
}
