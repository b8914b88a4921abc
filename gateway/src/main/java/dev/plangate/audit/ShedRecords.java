package dev.plangate.audit;

import dev.plangate.document.Json;
import dev.plangate.document.WireNames;
import dev.plangate.store.AuditEntry;
import dev.plangate.telemetry.Shed;
import java.time.Clock;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The record that stands for an agent's requests that were turned away unjudged, for want of room. */
public final class ShedRecords {
    private ShedRecords() {}

    /** {@code agent} is null for all that came when too many others had a count of their own. */
    public static AuditEntry of(@Nullable String agent, Map<Shed, Long> counts, Clock clock) {
        ObjectNode causes = Json.object();
        counts.forEach((cause, count) -> causes.put(WireNames.of(cause), count));
        return new RecordWriter("shed", clock)
                .text("agent", agent)
                .number(
                        "requests",
                        counts.values().stream().mapToLong(Long::longValue).sum())
                .treeIfAny("causes", causes)
                .finish(false);
    }
}
