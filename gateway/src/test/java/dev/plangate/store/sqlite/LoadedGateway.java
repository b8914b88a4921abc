package dev.plangate.store.sqlite;

import dev.plangate.audit.AuditRecords;
import dev.plangate.audit.SigningNotary;
import dev.plangate.decision.Decision;
import dev.plangate.key.KeySet;
import dev.plangate.store.Admission;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.CallKey;
import dev.plangate.store.Delivery;
import dev.plangate.store.PlanRef;
import dev.plangate.store.PlanUse;
import dev.plangate.store.Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** A process that admits calls until it is killed, and prints the id of each once its future has completed. */
final class LoadedGateway {
    static final PlanUse USE = new PlanUse(new PlanRef("board", "load"), "write", PlanUse.UNLIMITED, List.of());
    static final CallKey IN_FLIGHT = new CallKey("in flight");
    static final CallKey DELIVERED = new CallKey("delivered");

    private LoadedGateway() {}

    public static void main(String[] args) throws Exception {
        Clock clock = Clock.systemUTC();
        AuditRecords records = new AuditRecords(clock);
        Supplier<AuditEntry> decision =
                () -> records.decision("builder", null, null).build(Decision.ALLOW, List.of());
        Store store = SqliteStore.open(
                Path.of(args[0]),
                false,
                new SigningNotary(
                        KeySet.fromPem(Files.readString(Path.of(args[1]))).signer(), clock),
                clock);
        store.calls().admit(decision.get(), USE, null, IN_FLIGHT).join();
        ((Admission.Admitted) store.calls()
                        .admit(decision.get(), USE, null, DELIVERED)
                        .join())
                .delivery()
                .settle(Delivery.Fate.DELIVERED);
        Semaphore slots = new Semaphore(32);
        while (!System.out.checkError()) {
            slots.acquire();
            AuditEntry entry = decision.get();
            var unused = store.calls().admit(entry, USE, null, null).whenComplete((admission, failure) -> {
                System.out.println((failure == null ? "admitted " : "failed ") + entry.id());
                slots.release();
            });
        }
    }
}
