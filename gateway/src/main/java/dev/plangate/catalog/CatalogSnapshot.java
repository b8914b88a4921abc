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

    static final CatalogSnapshot EMPTY = new CatalogSnapshot(Map.of(), Map.of());

    private final Map<String, ServerTools> servers;
    /** Only the names that had to be reshaped. */
    private final Map<String, Address> byReshapedName;

    CatalogSnapshot(Map<String, ServerTools> servers, Map<String, Address> byReshapedName) {
        this.servers = Collections.unmodifiableMap(new LinkedHashMap<>(servers));
        this.byReshapedName = byReshapedName;
    }

    public Collection<ServerTools> servers() {
        return servers.values();
    }

    public @Nullable ServerTools server(String name) {
        return servers.get(name);
    }

    public Stream<CatalogEntry> entries() {
        return servers.values().stream().flatMap(ServerTools::entries);
    }

    /** The tools, and servers' instructions and prompts too. */
    public Stream<CatalogEntry> everything() {
        return servers.values().stream().flatMap(ServerTools::everything);
    }

    /** Where a name leads at the endpoint of {@code onlyServer}, or with none at {@code /mcp}. */
    public @Nullable Address address(@Nullable String onlyServer, String name) {
        return onlyServer == null ? address(name) : new Address(onlyServer, name);
    }

    /** Where a name at {@code /mcp} leads. {@code SERVER__TOOL} works even where a reshaped name is listed. */
    public @Nullable Address address(String sharedName) {
        Address reshaped = byReshapedName.get(sharedName);
        int separator = sharedName.indexOf(SharedNames.SEPARATOR);
        if (reshaped != null || separator < 0) {
            return reshaped;
        }
        String server = sharedName.substring(0, separator);
        return servers.containsKey(server)
                ? new Address(server, sharedName.substring(separator + SharedNames.SEPARATOR.length()))
                : null;
    }

    CatalogSnapshot with(ServerTools changed) {
        Map<String, ServerTools> next = new LinkedHashMap<>(servers);
        next.put(changed.server(), changed);
        Map<String, Address> reshaped = new HashMap<>(byReshapedName);
        reshaped.values().removeIf(address -> address.server.equals(changed.server()));
        changed.entries()
                .filter(entry -> !entry.sharedName()
                        .equals(changed.server()
                                + SharedNames.SEPARATOR
                                + entry.tool().name()))
                .forEach(entry -> reshaped.putIfAbsent(
                        entry.sharedName(),
                        new Address(changed.server(), entry.tool().name())));
        return new CatalogSnapshot(next, reshaped);
    }
}
