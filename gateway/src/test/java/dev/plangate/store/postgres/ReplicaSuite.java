package dev.plangate.store.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.audit.SigningNotary;
import dev.plangate.config.PostgresAddress;
import dev.plangate.grant.Budget;
import dev.plangate.grant.BudgetHolder;
import dev.plangate.grant.BudgetShare;
import dev.plangate.store.Admission;
import dev.plangate.store.AuditReader;
import dev.plangate.store.CallBounds;
import dev.plangate.store.Logs;
import dev.plangate.store.PlanRef;
import dev.plangate.store.PlanUse;
import dev.plangate.store.RunRef;
import dev.plangate.store.Store;
import dev.plangate.store.StoreCase;
import dev.plangate.store.sql.Tuning;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** Gives each test a place for a store, and closes the replicas that it opened. Afterwards the log must verify. */
abstract class ReplicaSuite extends StoreCase {
    static final PlanRef PLAN = new PlanRef("board", "release");
    static final RunRef RUN = new RunRef("builder", "nightly");
    static final CallBounds UNBOUND = new CallBounds("builder", "files", List.of());

    final PostgresAddress address = PostgresAddress.parse(TestServer.freshUrl());

    private final List<Store> opened = new CopyOnWriteArrayList<>();
    private final List<Wire> wires = new CopyOnWriteArrayList<>();

    @BeforeAll
    static void startServer() {
        TestServer.port();
    }

    @AfterEach
    void closeAndVerify() throws Exception {
        opened.forEach(Store::close);
        for (Wire wire : wires) {
            wire.close();
        }
        if (!opened.isEmpty()) {
            assertThat(Logs.verify(Logs.lines(log()), key).problems()).isEmpty();
        }
    }

    Store open() {
        return open(address, Tuning.DEFAULT);
    }

    Store open(PostgresAddress at, Tuning tuning) {
        Store store = PostgresStore.open(at, SigningNotary.forReplicas(key, clock), clock, tuning);
        opened.add(store);
        return store;
    }

    Wire wire() {
        Wire wire = new Wire(address);
        wires.add(wire);
        return wire;
    }

    @Override
    protected AuditReader log() {
        return new PostgresAuditReader(address);
    }

    CompletableFuture<Admission> admit(Store store, PlanUse use, CallBounds bounds) {
        return store.calls().admit(decision(), use, null, null, bounds);
    }

    static PlanUse use(long maxCalls) {
        return new PlanUse(PLAN, "write", maxCalls, List.of());
    }

    static CallBounds budgetOf(int calls) {
        Budget budget = new Budget(
                "hourly",
                "rule",
                Set.of(Budget.Per.AGENT),
                Duration.ofHours(1),
                Map.of(Budget.Measure.CALLS, BigDecimal.valueOf(calls)),
                1);
        return new CallBounds(
                "builder",
                "files",
                List.of(new BudgetShare(budget, new BudgetHolder("builder", "", "", ""), BigDecimal.ZERO, null)));
    }
}
