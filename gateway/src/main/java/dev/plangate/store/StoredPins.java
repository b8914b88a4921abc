package dev.plangate.store;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every pin, and the servers that have ever been listed. */
public record StoredPins(Set<String> listedServers, List<Pin> pins) {
    /** One tool's versions, oldest first.  */
    public record Pin(String server, String tool, List<Version> versions) {
        public List<Version> approved() {
            return versions.stream()
                    .filter(version -> version.approved() != null)
                    .toList();
        }
    }

    /** {@code definition} is JSON. At most one of {@code approved} and {@code denied} is set. */
    public record Version(
            String digest,
            String definition,
            Instant firstSeen,
            @Nullable Ruling approved,
            @Nullable Ruling denied) {}

    public record Ruling(String by, Instant at) {}
}
