package dev.plangate.upstream;

import dev.plangate.config.ServerProtocol;

/**
 * What a session is opened for.
 *
 * @param protocol never {@code AUTO}
 * @param profile what the server is told at the handshake; a stateless one is told again with each request
 */
record Purpose(ServerProtocol protocol, Profile profile) {
    private static final String STATELESS_VIEW = "stateless";

    boolean isStateless() {
        return protocol == ServerProtocol.STATELESS;
    }

    /** Sessions with the same view list the same tools, and can stand in for each other. */
    View view() {
        return new View(isStateless() ? STATELESS_VIEW : profile.key(), 0);
    }
}
