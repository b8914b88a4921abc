package dev.plangate.catalog;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one server last offered, by the tools' own names and in its own order.
 *
 * @param problem why it cannot be reached now, or null when it can
 */
public record ServerTools(
        String server,
        Map<String, CatalogEntry> tools,
        @Nullable String problem) {
    static ServerTools starting(String server) {
        return new ServerTools(server, Map.of(), "it has not listed its tools yet");
    }

    static ServerTools listed(String server, List<CatalogEntry> entries) {
        Map<String, CatalogEntry> tools = new LinkedHashMap<>();
        entries.forEach(entry -> tools.put(entry.tool().name(), entry));
        return new ServerTools(server, Collections.unmodifiableMap(tools), null);
    }

    ServerTools unavailable(String why) {
        return new ServerTools(server, tools, why);
    }

    public boolean isAvailable() {
        return problem == null;
    }
}
