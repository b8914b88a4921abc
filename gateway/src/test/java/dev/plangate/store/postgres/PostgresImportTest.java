package dev.plangate.store.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.audit.FreezeRecords;
import dev.plangate.audit.SigningNotary;
import dev.plangate.store.Admission;
import dev.plangate.store.Answer;
import dev.plangate.store.AuditQuery;
import dev.plangate.store.CallKey;
import dev.plangate.store.Freeze;
import dev.plangate.store.LedgerStore;
import dev.plangate.store.LedgerStore.Head;
import dev.plangate.store.Logs;
import dev.plangate.store.PinChange;
import dev.plangate.store.PlanRef;
import dev.plangate.store.PlanStatus;
import dev.plangate.store.ProposalStore;
import dev.plangate.store.RunRef;
import dev.plangate.store.SessionGrant;
import dev.plangate.store.SharedStore;
import dev.plangate.store.Store;
import dev.plangate.store.StoredApproval;
import dev.plangate.store.StoredPlan;
import dev.plangate.store.StoredSession;
import dev.plangate.store.sqlite.SqliteAuditReader;
import dev.plangate.store.sqlite.SqliteExport;
import dev.plangate.store.sqlite.SqliteStore;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresImportTest extends ReplicaSuite {
    private static final SharedStore.Space SPACE = new SharedStore.Space("logins", 9);
    private static final PlanRef REVOKED = new PlanRef("board", "revoked");
    private static final CallKey IN_FLIGHT = new CallKey("in flight");

    @TempDir
    Path dir;

    @Test
    void everythingArrivesAndGoesOnFromWhereItStood() {
        List<Object> before;
        long lastVersion;
        Head head;
        try (Store embedded = embedded()) {
            head = fill(embedded, "first");
            embedded.calls()
                    .admit(decision(), use(1), null, IN_FLIGHT, budgetOf(1))
                    .join();
            embedded.plans()
                    .revoke(REVOKED, "lead", records.revocation(REVOKED, "lead"))
                    .join();
            lastVersion = put(embedded, "removed");
            embedded.shared().remove(SPACE, "removed", SharedStore.ANY, null).join();
            Stream.generate(this::decision)
                    .limit(1_100)
                    .map(embedded::append)
                    .toList()
                    .forEach(write -> write.join());
            embedded.search().catchUp().join();
            before = everything(embedded);
        }

        Map<String, Long> rows = move();

        assertThat(rows).as("the test fills every table").doesNotContainValue(0L);
        assertThat(Logs.lines(log())).isEqualTo(Logs.lines(new SqliteAuditReader(dir)));
        Store store = open();
        assertThat(everything(store)).usingRecursiveComparison().isEqualTo(before);
        assertThat(store.calls().isUndelivered(IN_FLIGHT)).isTrue();
        assertThat(admit(store, use(1), UNBOUND).join()).isEqualTo(new Admission.Exhausted(1));
        assertThat(admit(store, null, budgetOf(1)).join()).isInstanceOf(Admission.OverBudget.class);
        assertThat(put(store, "new")).isGreaterThan(lastVersion);
        assertThat(fill(store, "second")).isEqualTo(new Head(head.epoch(), 2 * head.version()));
        assertThat(store.ledgers()
                        .append(pages(new RunRef("tester", null)))
                        .join()
                        .epoch())
                .isGreaterThan(head.epoch());
        assertThatThrownBy(this::embedded).hasMessageContaining("was moved");
    }

    @Test
    void aStoreInUseAndADatabaseInUseAreBothRefusedAndStayAsTheyWere() {
        try (Store embedded = embedded()) {
            embedded.append(decision()).join();
            assertThatThrownBy(this::move).hasMessageContaining("another gateway is serving");
        }
        open().close();

        assertThatThrownBy(this::move).hasMessageContaining("has been used already");

        assertThat(decisionIds()).isEmpty();
        embedded().close();
    }

    private Map<String, Long> move() {
        return SqliteExport.of(dir, source -> PostgresImport.move(source, address, clock));
    }

    private Store embedded() {
        return SqliteStore.open(dir, false, new SigningNotary(key, clock), clock);
    }

    private Head fill(Store store, String name) {
        Instant now = clock.instant();
        Instant end = now.plusSeconds(900);
        store.sessions()
                .create(new StoredSession(name, "builder", "/mcp", "2025-11-25", "{}", now, now), 9)
                .join();
        store.runs().note(RUN, name);
        for (String id : List.of(name, name + " waiting")) {
            StoredApproval approval = new StoredApproval(
                    id, new CallKey(id), "builder", name, "{}", 1, now, end, StoredApproval.State.WAITING, null);
            store.approvals().openOrJoin(approval, new byte[] {0, -1}, 9).join();
        }
        SessionGrant grant = new SessionGrant(name, "builder", name, "files", "digest", List.of(), "lead", end);
        store.approvals()
                .answer(name, new StoredApproval.Reply(Answer.SESSION, "lead", "nul \0 é"), grant, decision())
                .join();
        StoredPlan plan =
                new StoredPlan(new PlanRef("gate", name), RUN, "{}", PlanStatus.APPROVED, now, end, null, null);
        store.proposals()
                .openOrJoin(
                        name,
                        new ProposalStore.Sealed(plan, new byte[] {1}, new byte[] {2}),
                        new ProposalStore.Bounds(9, 9, 9, 9, 9),
                        List.of())
                .join();
        store.pins()
                .write(
                        List.of(
                                new PinChange.Listed("files"),
                                new PinChange.Seen("files", name, "v1", "{}"),
                                new PinChange.Approved("files", name, "v1", "lead", Set.of(), null)),
                        List.of())
                .join();
        FreezeRecords freezes = new FreezeRecords(clock);
        Freeze freeze = freezes.order(new Freeze.Target(Freeze.Scope.AGENT, name), "lead", null);
        store.freezes().freeze(freeze, freezes.frozen(freeze)).join();
        put(store, name);
        return store.ledgers().append(pages(RUN)).join();
    }

    private LedgerStore.Append pages(RunRef run) {
        return new LedgerStore.Append(
                run, List.of(new byte[] {1}, new byte[] {2}), clock.instant().plusSeconds(900));
    }

    private static long put(Store store, String key) {
        return store.shared()
                .put(SPACE, SharedStore.ANY, new SharedStore.Put(key, new byte[0], null))
                .join()
                .orElseThrow()
                .version();
    }

    private static List<Object> everything(Store store) {
        return List.of(
                store.sessions().find("first").join(),
                store.runs().list(agent -> true, 9).join(),
                store.approvals().waiting(9).join(),
                store.approvals().granted(9).join(),
                store.approvals().sealedArguments("first waiting").join(),
                store.proposals().load("first").join(),
                store.pins().load().join(),
                store.freezes().standing(),
                store.plans().state(PLAN).join(),
                store.plans().state(REVOKED).join(),
                store.shared().list(SPACE, "", 9).join(),
                store.ledgers().read(RUN, Head.NONE).join(),
                store.search().find(AuditQuery.ALL, 1_000, 5).join());
    }
}
