package dev.plangate.catalog;

import dev.plangate.audit.AuditRecords;
import dev.plangate.audit.ToolEvent;
import dev.plangate.config.AttachMode;
import dev.plangate.config.ServerSettings;
import dev.plangate.contract.ToolDefinition;
import dev.plangate.document.Json;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.PinChange;
import dev.plangate.store.PinStore;
import dev.plangate.store.StoredPins;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One server's pins. A change counts only once the store has it. It blocks, and belongs to the catalog's thread. */
final class ServerPins {
    private static final String FIRST_USE = "attach: first_use";

    private final PinStore store;
    private final AuditRecords records;
    private final Map<String, Pin> pins = new HashMap<>();
    /** Nothing of this server had been pinned or ruled on when its survey began, and the survey is not over. */
    private volatile boolean firstUse;

    private ServerSettings settings;
    private boolean attached;
    private boolean surveyed;

    ServerPins(ServerSettings settings, StoredPins stored, PinStore store, AuditRecords records) {
        this.settings = settings;
        this.store = store;
        this.records = records;
        this.attached = stored.listedServers().contains(settings.name());
        this.firstUse = settings.attach() == AttachMode.FIRST_USE && !attached;
        stored.pins().stream()
                .filter(pin -> pin.server().equals(settings.name()))
                .forEach(pin -> pins.put(pin.tool(), Pin.of(pin)));
    }

    ServerSettings settings() {
        return settings;
    }

    void adopt(ServerSettings next) {
        settings = next;
        firstUse &= next.attach() == AttachMode.FIRST_USE;
    }

    Pin of(String tool) {
        return pins.getOrDefault(tool, Pin.NONE);
    }

    /** How many names would be remembered after seeing these. */
    long countWith(List<ToolDefinition> offered) {
        return pins.size()
                + offered.stream()
                        .filter(tool -> !pins.containsKey(tool.name()))
                        .count();
    }

    boolean isFirstUse() {
        return firstUse;
    }

    /** From now on a tool that appears is no first use, unless the server had none at all. */
    void endSurvey() {
        firstUse &= !attached;
        surveyed = true;
    }

    /** {@code newView} is false for a list that replaces an earlier one, whose changes are never trusted unread. */
    void see(List<ToolDefinition> offered, boolean newView) {
        String server = settings.name();
        boolean trusted = firstUse && !offered.isEmpty() && (newView || !attached);
        Map<String, Pin> changed = new HashMap<>();
        List<PinChange> changes = new ArrayList<>();
        List<AuditEntry> events = new ArrayList<>();
        for (ToolDefinition tool : offered) {
            Pin pin = of(tool.name());
            ToolStatus status = pin.statusOf(tool);
            if (status == ToolStatus.APPROVED || (!trusted && pin.seen().contains(tool.digest()))) {
                continue;
            }
            changes.add(new PinChange.Seen(server, tool.name(), tool.digest(), Json.text(tool.json())));
            changed.put(
                    tool.name(), (trusted ? pin.approving(tool, pin.approvedDigests()) : pin).seeing(tool.digest()));
            if (trusted) {
                changes.add(
                        new PinChange.Approved(server, tool.name(), tool.digest(), FIRST_USE, pin.approvedDigests()));
                events.add(records.tool(ToolEvent.PINNED, server, tool.name(), tool.digest(), null, null));
            } else if (status.awaitsPerson()) {
                ToolEvent event = status == ToolStatus.CHANGED ? ToolEvent.CHANGED : ToolEvent.PENDING;
                events.add(records.tool(event, server, tool.name(), tool.digest(), pin.lastApprovedDigest(), null));
            }
        }
        if (trusted) {
            changes.add(new PinChange.Listed(server));
        }
        if (!changes.isEmpty()) {
            store.write(changes, events).join();
        }
        pins.putAll(changed);
        attached |= trusted;
        firstUse &= !(attached && surveyed);
    }

    /** An approval ends those of the tool's versions that are not {@code stillOffered}. */
    void rule(ToolDefinition tool, boolean approve, String person, Set<String> stillOffered) {
        String server = settings.name();
        Pin pin = of(tool.name());
        PinChange ruling = approve
                ? new PinChange.Approved(server, tool.name(), tool.digest(), person, stillOffered)
                : new PinChange.Denied(server, tool.name(), tool.digest(), person);
        ToolEvent event = approve ? ToolEvent.APPROVED : ToolEvent.DENIED;
        store.write(
                        List.of(ruling, new PinChange.Listed(server)),
                        List.of(records.tool(
                                event, server, tool.name(), tool.digest(), pin.lastApprovedDigest(), person)))
                .join();
        pins.put(tool.name(), approve ? pin.approving(tool, stillOffered) : pin.denying(tool.digest()));
        attached = true;
        firstUse = false;
    }
}
