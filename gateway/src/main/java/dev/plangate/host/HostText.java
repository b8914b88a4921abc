package dev.plangate.host;

import dev.plangate.document.BadInputException;
import dev.plangate.document.Json;
import dev.plangate.document.JsonText;
import dev.plangate.document.TextFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.toml.TomlMapper;

/**
 * A host's file as a tree: TOML, or JSON with comments and trailing commas. No message quotes the text.
 *
 * @param repeated the JSON Pointers of keys that are given twice; as in the hosts, the last one counts
 */
record HostText(JsonNode root, List<String> repeated) {
    /** Claude Code keeps its history in the same file. */
    private static final int MAX_BYTES = 64 << 20;

    private static final JsonFactory LENIENT = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    static HostText read(Path file) {
        String text = TextFile.read(file, MAX_BYTES);
        String start = text.stripLeading();
        if (start.startsWith("```")) {
            throw new BadInputException(file, "remove the Markdown fence (```) around the text");
        }
        String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
        boolean looksLikeJson = start.startsWith("{") || start.startsWith("/");
        HostText read = name.endsWith(".toml") || (!looksLikeJson && !name.contains(".json"))
                ? new HostText(toml(file, text), List.of())
                : json(file, text);
        if (read.root.isMissingNode() || start.isEmpty()) {
            throw new BadInputException(
                    file, "the file is empty, so there is nothing to import; `plangate init` starts from nothing");
        }
        if (!read.root.isObject()) {
            throw new BadInputException(file, "expected a host's settings in { }");
        }
        return read;
    }

    private static JsonNode toml(Path file, String text) {
        try {
            return new TomlMapper().readTree(text);
        } catch (JacksonException e) {
            String said = String.valueOf(e.getOriginalMessage()).toLowerCase(Locale.ROOT);
            String cause = "not valid TOML";
            if (said.contains("escape")) {
                cause += ": write a backslash twice, or put the text in single quotes";
            } else if (said.contains("duplicate") || said.contains("redefined")) {
                cause += ": a key or table is given twice";
            }
            TokenStreamLocation place = e.getLocation();
            throw place == null
                    ? new BadInputException(file, cause)
                    : Objects.requireNonNullElse(
                            pasted(file, text, e), new BadInputException(file, place.getLineNr(), cause));
        }
    }

    private static HostText json(Path file, String text) {
        List<String> repeated = new ArrayList<>();
        try (JsonParser parser = LENIENT.createParser(ObjectReadContext.empty(), text)) {
            try {
                JsonNode root =
                        parser.nextToken() == null ? JsonNodeFactory.instance.missingNode() : value(parser, repeated);
                if (parser.nextToken() != null) {
                    throw new BadInputException(
                            file, parser.currentLocation().getLineNr(), "more text follows the first value");
                }
                return new HostText(root, repeated);
            } catch (JacksonException e) {
                throw Objects.requireNonNullElse(pasted(file, text, e), JsonText.explain(file, parser, e));
            }
        }
    }

    /** Text from a web page or a word processor has characters that only look like the right ones. */
    private static @Nullable BadInputException pasted(Path file, String text, JacksonException failure) {
        int number = failure.getLocation() == null ? 0 : failure.getLocation().getLineNr();
        String line =
                number < 1 ? "" : text.lines().skip(number - 1).findFirst().orElse("");
        if (line.chars().anyMatch(c -> c > '~' && (Character.isSpaceChar(c) || c == '\u200B'))) {
            return new BadInputException(file, number, "replace the no-break or invisible space with a plain one");
        }
        return line.chars().anyMatch(c -> c >= '\u2018' && c <= '\u201E')
                ? new BadInputException(file, number, "replace the curly quotes with straight ones")
                : null;
    }

    /** A number stays the text that was typed, which is what a server is given. */
    private static JsonNode value(JsonParser parser, List<String> repeated) {
        if (parser.isExpectedStartObjectToken()) {
            ObjectNode object = Json.object();
            while (parser.nextToken() != JsonToken.END_OBJECT) {
                String key = parser.currentName();
                if (object.has(key)) {
                    repeated.add(parser.streamReadContext().pathAsPointer().toString());
                }
                parser.nextToken();
                object.set(key, value(parser, repeated));
            }
            return object;
        }
        if (parser.isExpectedStartArrayToken()) {
            ArrayNode array = Json.array();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                array.add(value(parser, repeated));
            }
            return array;
        }
        return switch (parser.currentToken()) {
            case VALUE_TRUE, VALUE_FALSE -> JsonNodeFactory.instance.booleanNode(parser.getBooleanValue());
            case VALUE_NULL -> JsonNodeFactory.instance.nullNode();
            default -> JsonNodeFactory.instance.stringNode(parser.getString());
        };
    }
}
