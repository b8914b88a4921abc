package dev.plangate.store;

import dev.plangate.audit.AuditRecords;
import dev.plangate.decision.Decision;
import dev.plangate.key.SigningKey;
import java.util.List;

/** What a test of a store writes with, and reads back. */
public abstract class StoreCase {
    protected final SigningKey key = SigningKey.generate();
    protected final TestClock clock = new TestClock();
    protected final AuditRecords records = new AuditRecords(clock);

    protected abstract AuditReader log();

    protected AuditEntry decision() {
        return records.decision("builder", null, "session").build(Decision.ALLOW, List.of());
    }

    protected List<String> decisionIds() {
        return Logs.records(log(), "decision").stream()
                .map(json -> json.get("id").asString())
                .toList();
    }

    /** Admits a mutating call. */
    protected Delivery track(Store store, CallKey call) {
        return ((Admission.Admitted)
                        store.calls().admit(decision(), null, null, call).join())
                .delivery();
    }
}
