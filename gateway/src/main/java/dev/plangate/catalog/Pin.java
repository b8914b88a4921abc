package dev.plangate.catalog;

import dev.plangate.contract.ToolDefinition;
import dev.plangate.document.Json;
import dev.plangate.store.StoredPins;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is remembered of one tool: its approved version, the digest last seen, and the digests that were refused. */
record Pin(@Nullable ToolDefinition approved, String lastSeen, Set<String> denied) {
    static final Pin NONE = new Pin(null, "", Set.of());

    static Pin of(StoredPins.Pin stored) {
        Pin pin = NONE;
        for (StoredPins.Version version : stored.versions()) {
            pin = pin.seeing(version.digest());
            if (version.approved() != null) {
                pin = pin.approving(ToolDefinition.of(Json.parse(version.definition())));
            } else if (version.denied() != null) {
                pin = pin.denying(version.digest());
            }
        }
        return pin;
    }

    ToolStatus statusOf(ToolDefinition offered) {
        if (denied.contains(offered.digest())) {
            return ToolStatus.DENIED;
        }
        if (approved == null) {
            return ToolStatus.PENDING;
        }
        return approved.digest().equals(offered.digest()) ? ToolStatus.APPROVED : ToolStatus.CHANGED;
    }

    @Nullable
    String approvedDigest() {
        return approved == null ? null : approved.digest();
    }

    Pin seeing(String digest) {
        return new Pin(approved, digest, denied);
    }

    Pin approving(ToolDefinition definition) {
        Set<String> stillDenied = new HashSet<>(denied);
        stillDenied.remove(definition.digest());
        return new Pin(definition, lastSeen, Set.copyOf(stillDenied));
    }

    Pin denying(String digest) {
        Set<String> nowDenied = new HashSet<>(denied);
        nowDenied.add(digest);
        return new Pin(digest.equals(approvedDigest()) ? null : approved, lastSeen, Set.copyOf(nowDenied));
    }
}
