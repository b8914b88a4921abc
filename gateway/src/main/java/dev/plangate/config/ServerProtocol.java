package dev.plangate.config;

/** Which kind of MCP the gateway speaks to a server. */
public enum ServerProtocol {
    /** Found out from the server's answers. */
    AUTO,
    /** A revision that starts with {@code initialize}. */
    SESSIONS,
    /** A revision in which each request stands alone. */
    STATELESS,
    /** The HTTP+SSE transport of 2024-11-05. */
    SSE
}
