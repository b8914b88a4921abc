package dev.plangate.store;

import java.util.Set;

/** One change to the pins. The store notes the time. */
public sealed interface PinChange {
    /** The server has been listed, so a tool that appears from now on is no first use. */
    record Listed(String server) implements PinChange {}

    /** A version that is known already keeps its first sighting. {@code definition} is JSON. */
    record Seen(String server, String tool, String digest, String definition) implements PinChange {}

    /**
     * Approves a version that was seen, and lifts a denial of it. Earlier approvals of the tool end, except for the
     * digests in {@code kept}: a server may show different versions to different kinds of host.
     */
    record Approved(String server, String tool, String digest, String by, Set<String> kept) implements PinChange {}

    /** Refuses a version that was seen, and withdraws an approval of it. */
    record Denied(String server, String tool, String digest, String by) implements PinChange {}
}
