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
        for (Part part : parts) {
            int last = merged.size() - 1;
            if (part instanceof Literal && last >= 0 && merged.get(last) instanceof Literal previous) {
                merged.set(last, new Literal(previous.sample() + part.sample()));
            } else if (!part.equals(new Literal(""))) {
                merged.add(part);
            }
        }
        parts = List.copyOf(merged);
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
