package dev.plangate.model;

import dev.langchain4j.data.message.AiMessage;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** Reads what a model wrote. Each method throws {@link OffSchema}. */
final class Answers {
    private static final String FENCE = "```";

    private static final String THOUGHTS = "<think>";
    private static final String END_OF_THOUGHTS = "</think>";

    private Answers() {}

    /** An answer that is one JSON object with exactly these members. */
    static Field object(AiMessage answer, String... members) {
        if (answer.hasToolExecutionRequests()) {
            throw new OffSchema("There are no tools. Answer with the JSON object alone.");
        }
        Field object = Field.root(object(answer.text())).allowOnly(members);
        if (!Stream.of(members).allMatch(member -> object.get(member).isPresent())) {
            throw new OffSchema("The object needs each of " + String.join(", ", members) + ".");
        }
        return object;
    }

    /** Models without structured output often put a Markdown fence round it, and local ones their reasoning first. */
    static ObjectNode object(@Nullable String text) {
        String bare = Objects.requireNonNullElse(text, "").strip();
        int thoughtsEnd = bare.startsWith(THOUGHTS) ? bare.indexOf(END_OF_THOUGHTS) : -1;
        if (thoughtsEnd >= 0) {
            bare = bare.substring(thoughtsEnd + END_OF_THOUGHTS.length()).strip();
        }
        int firstLine = bare.indexOf('\n');
        if (bare.startsWith(FENCE) && bare.endsWith(FENCE) && firstLine > 0) {
            bare = bare.substring(firstLine, bare.length() - FENCE.length());
        }
        try {
            if (Json.parse(bare) instanceof ObjectNode object) {
                return object;
            }
        } catch (JacksonException e) {
            // Refused below, like any other value.
        }
        throw new OffSchema("That was not one well-formed JSON object.");
    }

    static List<Field> list(Field field, int most) {
        if (!field.node().isArray() || field.node().size() > most) {
            throw new OffSchema(field.path() + " must be a list of at most " + most + ".");
        }
        return field.items();
    }
}
