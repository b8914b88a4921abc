package dev.plangate.document;

import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The one JSON mapper: it keeps decimals exact and refuses duplicate keys and trailing text. */
public final class Json {
    /** No configured depth limit may exceed this, so that recursion over any tree is safe. */
    public static final int MAX_DEPTH = 500;

    public static final JsonMapper MAPPER = JsonMapper.builder(new ForgetfulJsonFactory(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .streamWriteConstraints(StreamWriteConstraints.builder()
                            .maxNestingDepth(2 * MAX_DEPTH)
                            .build())
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)))
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private Json() {}

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    public static ArrayNode array() {
        return JsonNodeFactory.instance.arrayNode();
    }

    public static ArrayNode array(Iterable<String> strings) {
        ArrayNode array = array();
        strings.forEach(array::add);
        return array;
    }

    /** Throws Jackson's unchecked {@code JacksonException} on malformed text. */
    public static JsonNode parse(String text) {
        try {
            return MAPPER.readTree(text);
        } catch (NumberFormatException e) {
            throw exponentTooLarge();
        }
    }

    /** Throws Jackson's unchecked {@code JacksonException} on malformed text. */
    public static JsonNode parse(byte[] utf8) {
        return parse(utf8, 0, utf8.length);
    }

    public static JsonNode parse(byte[] utf8, int offset, int length) {
        try {
            return MAPPER.readTree(utf8, offset, length);
        } catch (NumberFormatException e) {
            throw exponentTooLarge();
        }
    }

    /** The one fault of a text that Jackson does not report as its own. */
    private static StreamConstraintsException exponentTooLarge() {
        return new StreamConstraintsException("a number's exponent is too large");
    }

    public static byte[] bytes(JsonNode value) {
        return MAPPER.writeValueAsBytes(value);
    }

    public static String text(JsonNode value) {
        return MAPPER.writeValueAsString(value);
    }

    public static String pretty(JsonNode value) {
        return MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(value);
    }
}
