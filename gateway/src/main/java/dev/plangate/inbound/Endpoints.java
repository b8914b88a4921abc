package dev.plangate.inbound;

import org.jspecify.annotations.Nullable;

/** The paths of the MCP endpoints. */
final class Endpoints {
    static final String ALL = "/mcp";

    private Endpoints() {}

    static String of(String server) {
        return ALL + "/" + server;
    }

    /** Null for anything but one server's endpoint. */
    static @Nullable String serverAt(String endpoint) {
        return endpoint.startsWith(of("")) ? endpoint.substring(ALL.length() + 1) : null;
    }
}
