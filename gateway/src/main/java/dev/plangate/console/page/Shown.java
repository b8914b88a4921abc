package dev.plangate.console.page;

import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import tools.jackson.databind.JsonNode;

/**
 * A whole value from an agent or a server, under its name.
 *
 * @param remark what the eye could miss: that it is not text, is empty, or is longer than its box
 * @param hadHidden whether some characters had to be spelled out
 */
record Shown(String name, String text, String remark, boolean hadHidden) {
    private static final int LINES_AT_A_GLANCE = 8;
    private static final int CHARACTERS_AT_A_GLANCE = 300;

    /** Text is shown as it reads, and anything else as JSON, with exact numbers. */
    static Shown of(String name, JsonNode value) {
        String raw = value.isString() ? value.stringValue() : Json.pretty(value).replace("\r\n", "\n");
        String visibleName = SafeText.visible(name);
        String text = SafeText.visibleLines(raw);
        return new Shown(visibleName, text, remark(value, raw), !text.equals(raw) || !visibleName.equals(name));
    }

    /** Such a value scrolls in its box. */
    boolean isLong() {
        return isLong(text);
    }

    private static boolean isLong(String text) {
        return text.length() > CHARACTERS_AT_A_GLANCE || text.lines().count() > LINES_AT_A_GLANCE;
    }

    private static String remark(JsonNode value, String raw) {
        String type = switch (value.getNodeType()) {
            case STRING -> raw.isEmpty() ? "empty text" : raw.isBlank() ? "only blank space" : "";
            case NUMBER -> "a number";
            case BOOLEAN -> "a switch";
            case ARRAY -> "a list of " + value.size();
            case OBJECT -> "a group of values";
            default -> "no value";
        };
        if (!isLong(raw)) {
            return type;
        }
        long lines = raw.lines().count();
        return (type.isEmpty() ? "" : type + ", ")
                + (lines > LINES_AT_A_GLANCE ? lines + " lines" : raw.codePointCount(0, raw.length()) + " characters");
    }
}
