package dev.plangate.catalog;

import dev.plangate.contract.ToolDefinition;
import dev.plangate.document.Json;
import dev.plangate.store.PinStore;
import dev.plangate.store.StoredPins;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is remembered of one tool: its approved versions, oldest first, and the digests lately seen and refused. */
record Pin(List<ToolDefinition> approved, List<String> seen, Set<String> denied) {
    static final Pin NONE = new Pin(List.of(), List.of(), Set.of());

    /** Fewer than the store keeps, so that a version known here can always be ruled on there. */
    private static final int SEEN_KEPT = PinStore.VERSIONS_KEPT / 2;

    static Pin of(StoredPins.Pin stored) {
        Pin pin = NONE;
        for (StoredPins.Version version : stored.versions()) {
            pin = pin.seeing(version.digest());
            if (version.approved() != null) {
                pin = pin.approving(ToolDefinition.of(Json.parse(version.definition())), pin.approvedDigests());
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
        if (approved.isEmpty()) {
            return ToolStatus.PENDING;
        }
        return approvedDigests().contains(offered.digest()) ? ToolStatus.APPROVED : ToolStatus.CHANGED;
    }

    @Nullable
    ToolDefinition lastApproved() {
        return approved.isEmpty() ? null : approved.get(approved.size() - 1);
    }

    @Nullable
    String lastApprovedDigest() {
        ToolDefinition last = lastApproved();
        return last == null ? null : last.digest();
    }

    Set<String> approvedDigests() {
        return approved.stream().map(ToolDefinition::digest).collect(Collectors.toSet());
    }

    Pin seeing(String digest) {
        Stream<String> recent = seen.stream().skip(Math.max(0, seen.size() + 1 - SEEN_KEPT));
        return new Pin(approved, Stream.concat(recent, Stream.of(digest)).toList(), denied);
    }

    Pin approving(ToolDefinition definition, Set<String> kept) {
        Set<String> stillDenied = new HashSet<>(denied);
        stillDenied.remove(definition.digest());
        Stream<ToolDefinition> earlier = approved.stream()
                .filter(version ->
                        kept.contains(version.digest()) && !version.digest().equals(definition.digest()));
        return new Pin(Stream.concat(earlier, Stream.of(definition)).toList(), seen, Set.copyOf(stillDenied));
    }

    Pin denying(String digest) {
        Set<String> nowDenied = new HashSet<>(denied);
        nowDenied.add(digest);
        return new Pin(
                approved.stream()
                        .filter(version -> !version.digest().equals(digest))
                        .toList(),
                seen,
                Set.copyOf(nowDenied));
    }
}
