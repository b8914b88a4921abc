package dev.plangate.document;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A YAML or JSON file that a person wrote. Whatever is wrong with it becomes a {@link BadInputException} that reads
 * {@code FILE:LINE: cause} and quotes no value, since a value may be a secret.
 */
public final class Document {
    static final int MAX_DEPTH = 100;
    static final int MAX_VALUES = 500_000;
    static final String TOO_DEEP = "values are nested deeper than the limit of " + MAX_DEPTH;

    private final Path file;
    private final Located top;
    private final JsonNode root;

    private Document(Path file, Located top) {
        this.file = file;
        this.top = top;
        this.root = new Expansion(file).of(top, 0);
    }

    public static Document load(Path file) {
        return parse(file, TextFile.read(file));
    }

    /** {@code file} only names the text, and picks strict JSON when it ends in {@code .json}. */
    public static Document parse(Path file, String text) {
        Document document = new Document(file, parseEither(file, text));
        if (document.root.isNull()) {
            throw new BadInputException(file, 1, "the file is empty");
        }
        return document;
    }

    private static Located parseEither(Path file, String text) {
        String start = text.stripLeading();
        if (start.startsWith("```")) {
            int line = TextFile.lineAt(text, text.length() - start.length());
            throw new BadInputException(file, line, "remove the Markdown fence (```) around the text");
        }
        if (file.toString().toLowerCase(Locale.ROOT).endsWith(".json")) {
            return JsonText.parse(file, text);
        }
        if (!start.startsWith("{")) {
            return YamlText.parse(file, text);
        }
        // JSON goes first, because YAML parsers stumble over its tabs.
        try {
            return JsonText.parse(file, text);
        } catch (BadInputException notJson) {
            if (start.substring(1).stripLeading().startsWith("\"") && text.contains("\t")) {
                throw notJson;
            }
            return YamlText.parse(file, text);
        }
    }

    static void addMember(Path file, Map<String, Located> members, String key, Located value) {
        Located first = members.putIfAbsent(key, value);
        if (first != null) {
            throw new BadInputException(
                    file, value.line(), "duplicate key " + SafeText.quote(key) + ", first on line " + first.line());
        }
    }

    public Path file() {
        return file;
    }

    public JsonNode root() {
        return root;
    }

    /** Runs a reader on the root, and gives any {@link InvalidFieldException} its file and line. */
    public <T> T read(Function<Field, T> reader) {
        try {
            return reader.apply(Field.root(root));
        } catch (InvalidFieldException e) {
            throw locate(e);
        }
    }

    public BadInputException locate(InvalidFieldException failure) {
        return new BadInputException(file, line(failure.pointer()), failure.getMessage());
    }

    /** The line of the value at a JSON Pointer or, when it is absent, of the nearest value around it. */
    public int line(String pointer) {
        return nearest(pointer).line();
    }

    /** The number or boolean at a JSON Pointer as it was typed: {@code 1e3} and {@code True} stay so. */
    public String spelling(String pointer) {
        if (nearest(pointer) instanceof Located.Scalar scalar) {
            return scalar.spelling();
        }
        throw new IllegalArgumentException("no scalar at " + pointer);
    }

    private Located nearest(String pointer) {
        Located place = top;
        for (JsonPointer rest = JsonPointer.compile(pointer); !rest.matches(); rest = rest.tail()) {
            Located child = child(place, rest);
            if (child == null) {
                break;
            }
            place = child;
        }
        return place;
    }

    private static @Nullable Located child(Located parent, JsonPointer step) {
        if (parent instanceof Located.Mapping mapping) {
            return mapping.members().get(step.getMatchingProperty());
        }
        int index = step.getMatchingIndex();
        if (parent instanceof Located.Sequence sequence
                && index >= 0
                && index < sequence.items().size()) {
            return sequence.items().get(index);
        }
        return null;
    }

    /** Copies aliased values into a plain tree, and stops before a few aliases can fill the memory. */
    private static final class Expansion {
        private static final long MAX_CHARACTERS = 4L * TextFile.MAX_BYTES;

        private final Path file;
        private int values;
        private long characters;

        Expansion(Path file) {
            this.file = file;
        }

        JsonNode of(Located value, int depth) {
            if (depth > MAX_DEPTH) {
                throw new BadInputException(file, value.line(), TOO_DEEP);
            }
            if (++values > MAX_VALUES || characters > MAX_CHARACTERS) {
                throw new BadInputException(
                        file,
                        value.line(),
                        "with its aliases expanded, the file exceeds the limit of " + MAX_VALUES + " values or "
                                + (MAX_CHARACTERS >> 20) + " MiB of text");
            }
            if (value instanceof Located.Mapping mapping) {
                ObjectNode object = Json.object();
                mapping.members().forEach((key, member) -> {
                    characters += key.length();
                    object.set(key, of(member, depth + 1));
                });
                return object;
            }
            if (value instanceof Located.Sequence sequence) {
                ArrayNode array = Json.array();
                sequence.items().forEach(item -> array.add(of(item, depth + 1)));
                return array;
            }
            Located.Scalar scalar = (Located.Scalar) value;
            characters += scalar.spelling().length();
            return scalar.value();
        }
    }
}
