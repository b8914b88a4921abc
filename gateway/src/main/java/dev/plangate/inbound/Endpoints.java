package dev.plangate.inbound;

/** The paths of the MCP endpoints. */
final class Endpoints {
    static final String ALL = "/mcp";

    private Endpoints() {}

    static String of(String server) {
        return ALL + "/" + server;
    }
}
