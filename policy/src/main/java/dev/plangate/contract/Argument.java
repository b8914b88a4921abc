package dev.plangate.contract;

import dev.plangate.document.Pointers;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * One value among a call's arguments.
 *
 * @param name its concrete name, such as {@code edits/0/file}
 */
public record Argument(String name, JsonNode value) {

    /** The concrete name of a member. Keys are escaped as in a JSON Pointer, so no key can pose as a nested name. */
    public static String nameOf(String parent, String key) {
        String escaped = Pointers.escape(key);
        return parent.isEmpty() ? escaped : parent + "/" + escaped;
    }

    /** Adds this value, or the items of this list at any depth; nulls are left out. */
    void addItemsTo(List<Argument> items) {
        if (value.isArray()) {
            for (int i = 0; i < value.size(); i++) {
                new Argument(name + "/" + i, value.get(i)).addItemsTo(items);
            }
        } else if (!value.isNull()) {
            items.add(this);
        }
    }
}
