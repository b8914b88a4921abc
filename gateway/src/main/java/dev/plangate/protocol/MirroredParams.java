package dev.plangate.protocol;

import dev.plangate.document.SafeText;
import io.netty.handler.codec.http.HttpHeaderValidationUtil;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/**
 * The arguments that a tool marks with {@code x-mcp-header}, which the stateless revision repeats as headers.
 *
 * @param byHeader by the header's whole name, in lower case
 * @param problem why the marks are invalid, in which case that revision must not list the tool
 */
public record MirroredParams(
        Map<String, JsonPointer> byHeader, @Nullable String problem) {
    public static final String PREFIX = "mcp-param-";

    private static final String MARK = "x-mcp-header";
    private static final Set<String> PRIMITIVE = Set.of("string", "integer", "boolean");
    private static final Set<String> HOLD_DATA = Set.of("default", "const", "enum", "examples");
    private static final int LONGEST_NUMBER = 40;

    public static MirroredParams of(JsonNode inputSchema) {
        Map<String, JsonPointer> marks = new LinkedHashMap<>();
        String problem = collect(inputSchema, JsonPointer.empty(), marks);
        return new MirroredParams(problem == null ? Map.copyOf(marks) : Map.of(), problem);
    }

    /** The headers for these arguments, encoded. */
    public Map<String, String> headers(JsonNode arguments) {
        Map<String, String> headers = new LinkedHashMap<>();
        byHeader.forEach((header, place) -> {
            String text = textOf(arguments.at(place));
            if (text != null) {
                headers.put(header, HeaderValues.encode(text));
            }
        });
        return headers;
    }

    /** The first header that is missing, malformed or different from its argument; null when all agree. */
    public @Nullable String mismatch(Map<String, String> received, JsonNode arguments) {
        for (Map.Entry<String, JsonPointer> mark : byHeader.entrySet()) {
            JsonNode value = arguments.at(mark.getValue());
            String expected = textOf(value);
            String header = received.get(mark.getKey());
            String given = header == null ? null : HeaderValues.decode(header);
            boolean agree = expected == null
                    ? header == null
                    : given != null && (expected.equals(given) || (value.isNumber() && isSameNumber(value, given)));
            if (!agree) {
                return mark.getKey();
            }
        }
        return null;
    }

    /** {@code place} is null once the way from the root has led through anything but {@code properties}. */
    private static @Nullable String collect(
            JsonNode schema, @Nullable JsonPointer place, Map<String, JsonPointer> marks) {
        String problem = schema.has(MARK) ? add(schema, place, marks) : null;
        for (JsonNode item : schema.isArray() ? schema.values() : Set.<JsonNode>of()) {
            problem = problem != null ? problem : collect(item, null, marks);
        }
        for (Map.Entry<String, JsonNode> keyword : schema.properties()) {
            if (keyword.getKey().equals("properties")) {
                for (Map.Entry<String, JsonNode> property : keyword.getValue().properties()) {
                    JsonPointer inner = place == null ? null : place.appendProperty(property.getKey());
                    problem = problem != null ? problem : collect(property.getValue(), inner, marks);
                }
            } else if (!HOLD_DATA.contains(keyword.getKey())) {
                problem = problem != null ? problem : collect(keyword.getValue(), null, marks);
            }
        }
        return problem;
    }

    private static @Nullable String add(JsonNode schema, @Nullable JsonPointer place, Map<String, JsonPointer> marks) {
        String name = schema.path(MARK).stringValue("");
        String mark = "its " + MARK + " " + SafeText.quote(name);
        if (name.isEmpty()
                || name.chars().anyMatch(c -> c > '~')
                || HttpHeaderValidationUtil.validateToken(name) != -1) {
            return mark + " is no header name";
        }
        if (place == null || place.matches() || !isPrimitive(schema.path("type"))) {
            return mark + " is not on a string, integer or boolean that is reached through properties alone";
        }
        return marks.putIfAbsent(PREFIX + name.toLowerCase(Locale.ROOT), place) == null
                ? null
                : mark + " is used twice";
    }

    private static boolean isPrimitive(JsonNode type) {
        return type.isArray()
                ? type.valueStream().allMatch(one -> one.stringValue("").equals("null") || isPrimitive(one))
                : type.isMissingNode() || PRIMITIVE.contains(type.stringValue(""));
    }

    private static @Nullable String textOf(JsonNode value) {
        if (value.isBigDecimal() && Math.abs((long) value.decimalValue().scale()) <= LONGEST_NUMBER) {
            return value.decimalValue().stripTrailingZeros().toPlainString();
        }
        return value.isString() || value.isNumber() || value.isBoolean() ? value.asString() : null;
    }

    private static boolean isSameNumber(JsonNode value, String header) {
        try {
            return header.length() <= LONGEST_NUMBER && new BigDecimal(header).compareTo(value.decimalValue()) == 0;
        } catch (NumberFormatException e) {
            return false;
        }
    }
}
