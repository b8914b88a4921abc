package dev.plangate.config;

import dev.plangate.document.Field;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Where agents, people and monitoring connect. */
public record Listeners(ListenAddress mcp, ListenAddress console, ListenAddress ops) {
    public static final Listeners DEFAULT = new Listeners(
            new ListenAddress(ListenAddress.LOOPBACK, 8080),
            new ListenAddress(ListenAddress.LOOPBACK, 8081),
            new ListenAddress(ListenAddress.LOOPBACK, 8082));

    static Listeners read(Field listen) {
        Section.LISTEN.check(listen);
        Listeners listeners = new Listeners(
                listen.get("mcp").or(DEFAULT.mcp, ListenAddress::read),
                listen.get("console").or(DEFAULT.console, ListenAddress::read),
                listen.get("ops").or(DEFAULT.ops, ListenAddress::read));
        Map<ListenAddress, String> taken = new HashMap<>();
        listeners.byName().forEach((name, address) -> {
            String other = taken.putIfAbsent(address, name);
            if (other != null && address.port() != 0) {
                throw listen.get(name).error(address + " is also the " + other + " listener; each needs its own port");
            }
        });
        return listeners;
    }

    public Map<String, ListenAddress> byName() {
        Map<String, ListenAddress> named = new LinkedHashMap<>();
        named.put("mcp", mcp);
        named.put("console", console);
        named.put("ops", ops);
        return named;
    }
}
