package dev.plangate.document;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * A place in a document that a person wrote, read with its type checked. Every failure is an {@link
 * InvalidFieldException} that names the place. Messages never quote a mistyped value, which could be a secret.
 */
public final class Field {
    private final JsonNode node;
    private final String pointer;
    private final String path;

    private Field(JsonNode node, String pointer, String path) {
        this.node = node;
        this.pointer = pointer;
        this.path = path;
    }

    public static Field root(JsonNode node) {
        return new Field(node, "", "");
    }

    public JsonNode node() {
        return node;
    }

    public String pointer() {
        return pointer;
    }

    /** The place as people write it, such as {@code policy.grants[0].paths}. */
    public String path() {
        return path;
    }

    /** False for a missing key and for one with no value. */
    public boolean isPresent() {
        return !node.isMissingNode() && !node.isNull();
    }

    /** The member of this mapping; absent when it, or the mapping itself, is. */
    public Field get(String key) {
        if (isPresent() && !node.isObject()) {
            throw expected("a mapping");
        }
        JsonNode member = node.isObject() ? node.path(key) : MissingNode.getInstance();

        String shown = SafeText.excerpt(key);
        return new Field(member, Pointers.child(pointer, key), path.isEmpty() ? shown : path + "." + shown);
    }

    /** The members of this mapping in order; none when it is absent. */
    public Map<String, Field> entries() {
        if (isPresent() && !node.isObject()) {
            throw expected("a mapping");
        }
        Map<String, Field> entries = new LinkedHashMap<>();
        node.propertyNames().forEach(key -> entries.put(key, get(key)));
        return entries;
    }

    /** Refuses any other key, and suggests the nearest known one. */
    public Field allowOnly(String... known) {
        return allowOnly(Arrays.asList(known));
    }

    public Field allowOnly(Collection<String> known) {
        entries().forEach((key, member) -> {
            if (!known.contains(key)) {
                throw member.error("unknown key" + Spelling.suggestion(key, known));
            }
        });
        return this;
    }

    /** The items of this list. A single value counts as a list of one, and an absent one as empty. */
    public List<Field> items() {
        if (!node.isArray()) {
            return isPresent() ? List.of(this) : List.of();
        }
        List<Field> items = new ArrayList<>();
        for (int i = 0; i < node.size(); i++) {
            items.add(new Field(node.get(i), pointer + "/" + i, path + "[" + i + "]"));
        }
        return items;
    }

    public <T> List<T> list(Function<Field, T> read) {
        return items().stream().map(read).toList();
    }

    public List<String> texts() {
        return list(Field::text);
    }

    public <T> T or(T fallback, Function<Field, T> read) {
        return isPresent() ? read.apply(this) : fallback;
    }

    public <T> @Nullable T orNull(Function<Field, T> read) {
        return isPresent() ? read.apply(this) : null;
    }

    public String text() {
        if (!node.isString()) {
            throw expected("text");
        }
        return node.stringValue();
    }

    public boolean bool() {
        if (!node.isBoolean()) {
            throw expected("true or false");
        }
        return node.booleanValue();
    }

    public BigDecimal number() {
        if (!node.isNumber()) {
            throw expected("a number");
        }
        return node.decimalValue();
    }

    public long integer(long min, long max) {
        if (!node.isIntegralNumber() || !node.canConvertToLong() || node.longValue() < min || node.longValue() > max) {
            throw expected("a whole number from " + min + " to " + max);
        }
        return node.longValue();
    }

    public Duration duration() {
        return Durations.parse(node.isString() ? node.stringValue() : "")
                .orElseThrow(() -> expected("a duration with a unit, such as 500ms, 25s, 15m, 1h or 7d"));
    }

    /** The constant whose {@link WireNames wire name} this text is. */
    public <E extends Enum<E>> E choice(Class<E> type) {
        List<String> names = WireNames.all(type);
        if (!node.isString()) {
            throw expected("one of " + String.join(", ", names));
        }
        return WireNames.parse(type, text())
                .orElseThrow(() -> error(SafeText.quote(text()) + " is not one of " + String.join(", ", names)));
    }

    public InvalidFieldException error(String cause) {
        return new InvalidFieldException(pointer, path.isEmpty() ? cause : path + ": " + cause);
    }

    private InvalidFieldException expected(String what) {
        return error(isPresent() ? "expected " + what + ", found " + kind() : "missing; expected " + what);
    }

    private String kind() {
        return switch (node.getNodeType()) {
            case OBJECT -> "a mapping";
            case ARRAY -> "a list";
            case NUMBER -> "a number";
            case BOOLEAN -> "true or false";
            default -> "other text";
        };
    }
}
