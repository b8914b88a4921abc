package dev.plangate.upstream;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a server said of itself when a session opened. The tree is shared, and nobody may change it. */
public record ServerInfo(JsonNode capabilities, @Nullable String instructions) {
    public boolean has(String capability) {
        return capabilities.path(capability).isObject();
    }

    /** Some servers declare nothing and still have tools. */
    boolean hasTools() {
        return has("tools") || capabilities.isEmpty();
    }

    boolean announcesChangesOf(String capability) {
        return capabilities.path(capability).path("listChanged").booleanValue(false);
    }
}
