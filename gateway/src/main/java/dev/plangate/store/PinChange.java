package dev.plangate.store;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One change to the pins. The store notes the time. A change to a version that was never seen fails the write. */
public sealed interface PinChange {
    /**
     * The server has been listed, so a tool that appears from now on is no first use. Its instructions and its prompts
     * are marked apart, as {@code SERVER/PART}.
     */
    record Listed(String server) implements PinChange {}

    /** A version that is known already keeps its first sighting. {@code definition} is JSON. */
    record Seen(String server, String tool, String digest, String definition) implements PinChange {}

    /**
     * Approves a version, lifts a denial of it and uses up its endorsement. Earlier approvals of the tool end, except
     * for the digests in {@code kept}: a server may show different versions to different kinds of host.
     *
     * @param reason why it is approved although review blocks it
     */
    record Approved(
            String server,
            String tool,
            String digest,
            String by,
            Set<String> kept,
            @Nullable String reason) implements PinChange {}

    /** Refuses a version, and withdraws an approval or an endorsement of it. */
    record Denied(String server, String tool, String digest, String by) implements PinChange {}

    /** The first of two approvals, given under the contract with this digest. It replaces an earlier endorsement. */
    record Endorsed(String server, String tool, String digest, String by, String contractDigest) implements PinChange {}

    /** Notes the terms under which a version is in use. They outlast its approval. */
    record Accepted(String server, String tool, String digest, StoredPins.Terms terms) implements PinChange {}
}
