package dev.plangate.grant;

import dev.plangate.decision.Agent;
import dev.plangate.document.Ascii;
import dev.plangate.document.Field;
import dev.plangate.facts.PathContext;
import dev.plangate.facts.PathReader;
import dev.plangate.facts.UnreadableException;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A name in a grant that stands for something of the calling agent. */
enum Placeholder {
    AGENT("{agent}"),
    OWNER("{owner}"),
    SUBJECT("{subject}");

    /** Stands in for every agent while a grant is checked at load. */
    static final Agent SAMPLE = new Agent("agent", List.of(), "owner", "subject", null);

    private static final List<Placeholder> ALL = List.of(values());

    private final String spelling;

    Placeholder(String spelling) {
        this.spelling = spelling;
    }

    String spelling() {
        return spelling;
    }

    int length() {
        return spelling.length();
    }

    Optional<String> valueFor(Agent agent) {
        String value = switch (this) {
            case AGENT -> agent.name();
            case OWNER -> agent.owner();
            case SUBJECT -> agent.subject();
        };
        return Optional.ofNullable(value).filter(given -> !given.isEmpty());
    }

    static @Nullable Placeholder at(String text, int index) {
        for (Placeholder placeholder : ALL) {
            if (text.startsWith(placeholder.spelling, index)) {
                return placeholder;
            }
        }
        return null;
    }

    static boolean occursIn(String text) {
        return ALL.stream().anyMatch(placeholder -> text.contains(placeholder.spelling));
    }

    /** For places where a pattern that matches nothing would let a call through. */
    static Field refuseIn(Field field) {
        if (occursIn(field.text())) {
            throw field.error("{agent} and {owner} cannot be used here, nor can {subject}");
        }
        return field;
    }

    /**
     * Replaces each placeholder, in one pass. Empty when the agent has no value for one, or when {@code literal}, which
     * spells a value so that it stands only for itself, gives null.
     */
    static Optional<String> fill(String text, Agent agent, UnaryOperator<@Nullable String> literal) {
        StringBuilder filled = new StringBuilder();
        int index = 0;
        while (index < text.length()) {
            Placeholder placeholder = at(text, index);
            if (placeholder == null) {
                filled.append(text.charAt(index++));
                continue;
            }
            Optional<String> value = placeholder.valueFor(agent).map(literal);
            if (value.isEmpty()) {
                return Optional.empty();
            }
            filled.append(value.get());
            index += placeholder.length();
        }
        return Optional.of(filled.toString());
    }

    /** Null for a value that would reach into another folder. */
    static @Nullable String asPathSegment(String value) {
        return value.contains("/") || value.contains("\\") || value.equals(".") || value.equals("..") ? null : value;
    }

    /**
     * Null also for a value that does so only once a server decodes it, such as {@code a%2F..%2Fb}: {@code under} and
     * {@code equals} let through every reading of their own operand.
     */
    static @Nullable String asFolderName(String value) {
        try {
            String inside = "/folder/" + value + "/file";
            boolean staysPut = PathReader.read(inside, PathContext.REMOTE).stream()
                    .allMatch(reading -> reading.path().equals(inside));
            return staysPut ? asPathSegment(value) : null;
        } catch (UnreadableException e) {
            return null;
        }
    }

    /** Null for a value that an egress pattern would read as more than part of a name. */
    static @Nullable String asHostLabel(String value) {
        return value.chars().allMatch(c -> c == '-' || c == '_' || Ascii.isLetterOrDigit(c)) ? value : null;
    }
}
