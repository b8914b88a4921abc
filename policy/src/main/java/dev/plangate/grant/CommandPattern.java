package dev.plangate.grant;

import dev.plangate.decision.Agent;
import dev.plangate.document.Field;
import dev.plangate.document.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A command that runs unasked, as one glob for each word.
 *
 * @param more it ends in a lone star, which stands for any further words, or none
 */
record CommandPattern(String written, List<Glob> words, boolean more) {
    private static final String SHELL_OPERATORS = ";|&<>`$()\n";

    static CommandPattern read(Field field) {
        String text = Texts.nonEmpty(field).strip();
        boolean more = text.equals("*") || text.endsWith(" *");
        return new CommandPattern(text, words(more ? text.substring(0, text.length() - 1) : text, field), more);
    }

    private static List<Glob> words(String text, Field field) {
        List<Glob> words = new ArrayList<>();
        int index = 0;
        while (index < text.length()) {
            if (isBlank(text.charAt(index))) {
                index++;
                continue;
            }
            StringBuilder word = new StringBuilder();
            while (index < text.length() && !isBlank(text.charAt(index))) {
                char c = text.charAt(index++);
                if (c == '"' || c == '\'') {
                    int end = text.indexOf(c, index);
                    if (end < 0) {
                        throw field.error("a quote is not closed");
                    }
                    word.append(text, index, end);
                    index = end + 1;
                } else if (SHELL_OPERATORS.indexOf(c) >= 0) {
                    throw field.error("a pattern covers one plain command, so a chain, substitution or redirection"
                            + " can never match; quote the character if it is only text");
                } else {
                    word.append(c);
                }
            }
            words.add(Glob.ofText(word.toString()));
        }
        return List.copyOf(words);
    }

    private static boolean isBlank(char c) {
        return c == ' ' || c == '\t';
    }

    Optional<ObjectNode> toJson(Agent agent) {
        ObjectNode json = Json.object().put("written", written).put("more", more);
        ArrayNode shapes = json.putArray("words");
        for (Glob word : words) {
            Optional<Glob> bound = word.bind(agent);
            if (bound.isEmpty()) {
                return Optional.empty();
            }
            shapes.add(Shapes.of(List.of(bound.get())));
        }
        return Optional.of(json);
    }
}
