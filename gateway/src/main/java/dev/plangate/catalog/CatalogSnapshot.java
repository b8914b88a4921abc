package dev.plangate.catalog;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every server's tools at one moment. Immutable. */
public final class CatalogSnapshot {
    /** A server and a tool's own name there. The tool need not exist. */
    public record Address(String server, String tool) {}

    private final Map<String, ServerTools> servers;
    private final Map<String, Address> bySharedName = new HashMap<>();

    CatalogSnapshot(Map<String, ServerTools> servers) {
        this.servers = Collections.unmodifiableMap(new LinkedHashMap<>(servers));
        entries()
                .forEach(entry -> bySharedName.putIfAbsent(
                        entry.sharedName(),
                        new Address(entry.tool().server(), entry.tool().name())));
    }

    public Collection<ServerTools> servers() {
        return servers.values();
    }

    public @Nullable ServerTools server(String name) {
        return servers.get(name);
    }

    public Stream<CatalogEntry> entries() {
        return servers.values().stream().flatMap(server -> server.tools().values().stream());
    }

    /** Where a name at {@code /mcp} leads. {@code SERVER__TOOL} works even where a reshaped name is listed. */
    public @Nullable Address address(String sharedName) {
        Address listed = bySharedName.get(sharedName);
        if (listed != null) {
            return listed;
        }
        for (String server : servers.keySet()) {
            String prefix = server + SharedNames.SEPARATOR;
            if (sharedName.startsWith(prefix)) {
                return new Address(server, sharedName.substring(prefix.length()));
            }
        }
        return null;
    }

    CatalogSnapshot with(ServerTools changed) {
        Map<String, ServerTools> next = new LinkedHashMap<>(servers);
        next.put(changed.server(), changed);
        return new CatalogSnapshot(next);
    }
}
