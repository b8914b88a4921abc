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

/** One server's pins. A change counts only once the store has it. It blocks, and belongs to the catalog's thread. */
final class ServerPins {
    private static final String FIRST_USE = "attach: first_use";

    private final ServerSettings settings;
    private final PinStore store;
    private final AuditRecords records;
    private final Map<String, Pin> pins = new HashMap<>();
    /** Something of this server was pinned or ruled on, so a tool that appears now is no first use. */
    private boolean attached;

    ServerPins(ServerSettings settings, StoredPins stored, PinStore store, AuditRecords records) {
        this.settings = settings;
        this.store = store;
        this.records = records;
        this.attached = stored.listedServers().contains(settings.name());
        stored.pins().stream()
                .filter(pin -> pin.server().equals(settings.name()))
                .forEach(pin -> pins.put(pin.tool(), Pin.of(pin)));
    }

    ServerSettings settings() {
        return settings;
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

    void see(List<ToolDefinition> offered) {
        String server = settings.name();
        boolean firstUse = settings.attach() == AttachMode.FIRST_USE && !attached && !offered.isEmpty();
        Map<String, Pin> changed = new HashMap<>();
        List<PinChange> changes = new ArrayList<>();
        List<AuditEntry> events = new ArrayList<>();
        for (ToolDefinition tool : offered) {
            Pin pin = of(tool.name());
            if (!firstUse && pin.lastSeen().equals(tool.digest())) {
                continue;
            }
            changes.add(new PinChange.Seen(server, tool.name(), tool.digest(), Json.text(tool.json())));
            changed.put(tool.name(), (firstUse ? pin.approving(tool) : pin).seeing(tool.digest()));
            ToolStatus status = pin.statusOf(tool);
            if (firstUse) {
                changes.add(new PinChange.Approved(server, tool.name(), tool.digest(), FIRST_USE));
                events.add(records.tool(ToolEvent.PINNED, server, tool.name(), tool.digest(), null, null));
            } else if (status.awaitsPerson()) {
                ToolEvent event = status == ToolStatus.CHANGED ? ToolEvent.CHANGED : ToolEvent.PENDING;
                events.add(records.tool(event, server, tool.name(), tool.digest(), pin.approvedDigest(), null));
            }
        }
        if (firstUse) {
            changes.add(new PinChange.Listed(server));
        }
        if (!changes.isEmpty()) {
            store.write(changes, events).join();
        }
        pins.putAll(changed);
        attached |= firstUse;
    }

    void rule(ToolDefinition tool, boolean approve, String person) {
        String server = settings.name();
        Pin pin = of(tool.name());
        PinChange ruling = approve
                ? new PinChange.Approved(server, tool.name(), tool.digest(), person)
                : new PinChange.Denied(server, tool.name(), tool.digest(), person);
        ToolEvent event = approve ? ToolEvent.APPROVED : ToolEvent.DENIED;
        store.write(
                        List.of(ruling, new PinChange.Listed(server)),
                        List.of(records.tool(event, server, tool.name(), tool.digest(), pin.approvedDigest(), person)))
                .join();
        pins.put(tool.name(), approve ? pin.approving(tool) : pin.denying(tool.digest()));
        attached = true;
    }
}
