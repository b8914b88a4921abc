package dev.plangate.inbound;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.io.Futures;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.StoreException;
import dev.plangate.store.TestClock;
import dev.plangate.telemetry.Shed;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ShedLogTest {
    private final List<String> records = new ArrayList<>();
    private final ShedLog log = new ShedLog(this::append, new TestClock());
    private boolean storeIsDown;

    @Test
    void oneRecordStandsForAnAgentsRequestsThoughTheStoreWasDown() {
        log.count("a", Shed.AGENT_SHARE);
        storeIsDown = true;
        log.write();
        storeIsDown = false;
        log.count("a", Shed.AGENT_SHARE);
        log.count("a", Shed.RESOURCES);

        log.write();
        log.write();

        assertThat(records)
                .singleElement()
                .asString()
                .contains("\"agent\":\"a\",\"requests\":3,\"causes\":{\"agent_share\":2,\"resources\":1}");
    }

    @Test
    void agentsBeyondTheBoundShareOne() {
        for (int agent = 0; agent < ShedLog.MOST_AGENTS + 50; agent++) {
            log.count("agent-" + agent, Shed.FULL);
        }

        log.write();

        assertThat(records)
                .hasSize(ShedLog.MOST_AGENTS + 1)
                .last()
                .asString()
                .contains("\"agent\":null,\"requests\":50");
    }

    private CompletableFuture<?> append(AuditEntry entry) {
        if (storeIsDown) {
            return CompletableFuture.failedFuture(new StoreException("it is down"));
        }
        records.add(new String(entry.body(), UTF_8));
        return Futures.done();
    }
}
