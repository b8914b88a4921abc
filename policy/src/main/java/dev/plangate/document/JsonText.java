package dev.plangate.document;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Parses strict JSON and keeps the lines. Jackson's own messages quote the text, so none is passed on. */
public final class JsonText {
    private static final JsonFactory FACTORY = new ForgetfulJsonFactory(JsonFactory.builder());
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    /** A phrase of Jackson's message, and our cause for it. The first match counts. */
    private static final List<Map.Entry<String, String>> CAUSES = List.of(
            Map.entry("end-of-input", "the text ends too early; a closing quote, ] or } is missing"),
            Map.entry("comment", "JSON has no comments"),
            Map.entry("code 35)", "JSON has no comments"),
            Map.entry("comma to separate", "expected a comma or a closing bracket"),
            Map.entry("colon", "expected a colon after the key"),
            Map.entry("double-quote", "expected a key in straight double quotes; no comma may follow the last member"),
            Map.entry("character escape", "a backslash in text must be written twice"),
            Map.entry("CTRL-CHAR", "a line break, tab or control character in text must be escaped"),
            Map.entry("close marker", "a closing bracket does not match the one that was opened"),
            Map.entry("numeric value", "a number is malformed"));

    private final Path file;
    private final JsonParser parser;

    private JsonText(Path file, JsonParser parser) {
        this.file = file;
        this.parser = parser;
    }

    static Located parse(Path file, String text) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), text)) {
            return new JsonText(file, parser).document();
        }
    }

    private Located document() {
        try {
            if (parser.nextToken() == null) {
                return new Located.Scalar(1, NODES.nullNode(), "");
            }
            Located top = value(0);
            if (parser.nextToken() != null) {
                throw new BadInputException(file, line(), "not valid JSON: more text follows the first value");
            }
            return top;
        } catch (StreamConstraintsException | NumberFormatException e) {
            throw new BadInputException(file, line(), "a number or a key is too long");
        } catch (JacksonException e) {
            throw explain(file, parser, e);
        }
    }

    /** Names the line, the column and the cause, and quotes nothing. */
    public static BadInputException explain(Path file, JsonParser parser, JacksonException failure) {
        TokenStreamLocation place = failure.getLocation() == null ? parser.currentLocation() : failure.getLocation();
        return new BadInputException(
                file, place.getLineNr(), "not valid JSON at column " + place.getColumnNr() + ": " + cause(failure));
    }

    private static String cause(JacksonException failure) {
        String message = String.valueOf(failure.getOriginalMessage());
        return CAUSES.stream()
                .filter(known -> message.contains(known.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("expected a value; text takes straight double quotes, and no comma may follow the last item");
    }

    private Located value(int depth) {
        int line = line();
        if (depth > Document.MAX_DEPTH) {
            throw new BadInputException(file, line, Document.TOO_DEEP);
        }
        if (parser.isExpectedStartObjectToken()) {
            return new Located.Mapping(line, members(depth));
        }
        if (parser.isExpectedStartArrayToken()) {
            List<Located> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(value(depth + 1));
            }
            return new Located.Sequence(line, items);
        }
        return new Located.Scalar(line, scalar(), parser.getString());
    }

    private Map<String, Located> members(int depth) {
        Map<String, Located> members = new LinkedHashMap<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String key = parser.currentName();
            int line = line();
            parser.nextToken();
            Document.addMember(file, members, key, value(depth + 1).at(line));
        }
        return members;
    }

    private JsonNode scalar() {
        return switch (parser.currentToken()) {
            case VALUE_STRING -> NODES.stringNode(parser.getString());
            case VALUE_NUMBER_INT -> Scalars.integer(parser.getBigIntegerValue());
            case VALUE_NUMBER_FLOAT -> NODES.numberNode(parser.getDecimalValue());
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
            default -> NODES.nullNode();
        };
    }

    private int line() {
        return parser.currentTokenLocation().getLineNr();
    }
}
