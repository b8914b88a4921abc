package dev.plangate.store.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.OperatingSystemMXBean;
import dev.plangate.audit.AuditRecords;
import dev.plangate.audit.KeyedDigests;
import dev.plangate.audit.OutcomeStatus;
import dev.plangate.audit.SigningNotary;
import dev.plangate.contract.Consequence;
import dev.plangate.decision.Decision;
import dev.plangate.document.Json;
import dev.plangate.document.Sha256;
import dev.plangate.key.SigningKey;
import dev.plangate.store.Admission;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.CallKey;
import dev.plangate.store.Delivery;
import dev.plangate.store.PlanRef;
import dev.plangate.store.PlanUse;
import dev.plangate.store.Store;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** What recording a mutating, planned call costs. It runs only when named; docs/store.md has the command. */
class StoreBenchmark {
    private static final PlanUse USE =
            new PlanUse(new PlanRef("board", "release"), "write", PlanUse.UNLIMITED, List.of());

    private final Clock clock = Clock.systemUTC();
    private final SigningKey key = SigningKey.generate();
    private final AuditRecords records = new AuditRecords(clock);
    private final KeyedDigests digests = new KeyedDigests(key);
    private final String toolDigest = Sha256.hex("tool");
    private final String content = "x".repeat(1000);
    private final ExecutorService eventLoop = Executors.newSingleThreadExecutor();

    @Test
    void measure(@TempDir Path dir) {
        try (Store store = SqliteStore.open(dir, false, new SigningNotary(key, clock), clock)) {
            drive(store, 32, 200_000);
            for (int concurrency : new int[] {32, 32, 32, 256, 1}) {
                int calls = concurrency == 1 ? 20_000 : 100_000;
                long cpu = cpuNanos();
                long began = System.nanoTime();
                drive(store, concurrency, calls);
                System.out.printf(
                        "%3d at once: %5.1f us of CPU a call, %6.0f calls a second%n",
                        concurrency, (cpuNanos() - cpu) / 1e3 / calls, calls * 1e9 / (System.nanoTime() - began));
            }
            assertThat(store.plans().state(USE.plan()).join().step("write").uses())
                    .isEqualTo(620_000);
        } finally {
            eventLoop.shutdown();
        }
    }

    private void drive(Store store, int concurrency, int calls) {
        AtomicInteger left = new AtomicInteger(calls);
        Stream.generate(() -> {
                    CompletableFuture<Void> done = new CompletableFuture<>();
                    next(store, left, done);
                    return done;
                })
                .limit(concurrency)
                .toList()
                .forEach(CompletableFuture::join);
    }

    private void next(Store store, AtomicInteger left, CompletableFuture<Void> done) {
        int number = left.getAndDecrement();
        if (number <= 0) {
            done.complete(null);
            return;
        }
        var unused = call(store, "/srv/docs/out/" + number + ".md")
                .thenRun(() -> next(store, left, done))
                .exceptionally(failure -> {
                    done.completeExceptionally(failure);
                    return null;
                });
    }

    private CompletableFuture<Void> call(Store store, String path) {
        String argumentsDigest = digests.of(Json.object().put("path", path).put("content", content));
        CallKey repeatKey = digests.callKey("builder", null, "files", toolDigest, argumentsDigest);
        ObjectNode facts = Json.object();
        facts.putArray("paths")
                .addObject()
                .put("argument", "path")
                .put("access", "write")
                .put("path", path);
        AuditEntry decision = records.decision("builder", null, "0123456789abcdef0123456789abcdef")
                .tool("files", "write_file")
                .pinned(toolDigest, Consequence.ACT)
                .plan(USE.plan(), USE.step())
                .approver("lead")
                .policy("0123456789abcdef")
                .facts(facts)
                .argumentsDigest(argumentsDigest)
                .build(store.calls().isUndelivered(repeatKey) ? Decision.APPROVE_ONCE : Decision.ALLOW, List.of());
        return store.calls()
                .admit(decision, USE, null, repeatKey)
                .thenComposeAsync(
                        admission -> store.calls()
                                .finish(
                                        records.outcome(decision.id(), OutcomeStatus.OK, Duration.ofMillis(1), 1000),
                                        USE)
                                .thenRunAsync(
                                        () -> ((Admission.Admitted) admission)
                                                .delivery()
                                                .settle(Delivery.Fate.DELIVERED),
                                        eventLoop),
                        eventLoop);
    }

    private static long cpuNanos() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime();
    }
}
