package dev.plangate.store.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.plangate.audit.FreezeRecords;
import dev.plangate.audit.SigningNotary;
import dev.plangate.grant.Budget;
import dev.plangate.grant.Budget.Measure;
import dev.plangate.grant.BudgetHolder;
import dev.plangate.grant.BudgetShare;
import dev.plangate.store.Admission;
import dev.plangate.store.Admission.Admitted;
import dev.plangate.store.Answer;
import dev.plangate.store.AuditReader;
import dev.plangate.store.CallBounds;
import dev.plangate.store.CallKey;
import dev.plangate.store.Delivery;
import dev.plangate.store.Freeze;
import dev.plangate.store.LedgerStore;
import dev.plangate.store.LedgerStore.Head;
import dev.plangate.store.Logs;
import dev.plangate.store.PlanRef;
import dev.plangate.store.PlanUse;
import dev.plangate.store.SharedStore;
import dev.plangate.store.Store;
import dev.plangate.store.StoreException;
import dev.plangate.store.StoredApproval;
import dev.plangate.store.sql.Tuning;
import dev.plangate.store.sqlite.SqliteStore;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several replicas on one database that works. */
class PostgresReplicasTest extends ReplicaSuite {
    @Test
    void replicasThatStartTogetherMigrateOnceAndRaceForExactlyWhatThereIs() {
        List<Store> three =
                together(Stream.generate(() -> (Supplier<Store>) this::open).limit(3));
        assertThat(TestServer.number(address, "SELECT count(*) FROM store_version"))
                .isOne();
        Instant now = clock.instant();
        StoredApproval held = new StoredApproval(
                "held",
                new CallKey("c"),
                "builder",
                "s",
                "{}",
                1,
                now,
                now.plusSeconds(9),
                StoredApproval.State.WAITING,
                null);
        three.get(0).approvals().openOrJoin(held, new byte[1], 9).join();
        three.get(1)
                .approvals()
                .answer(
                        "held",
                        new StoredApproval.Reply(Answer.ONCE, "lead", null),
                        null,
                        records.login("lead", true, ""))
                .join();
        SharedStore.Space space = new SharedStore.Space("codes", 9);

        assertThat(race(three, store -> admit(store, use(100), UNBOUND)))
                .filteredOn(Admitted.class::isInstance)
                .hasSize(100);
        assertThat(race(three, store -> admit(store, null, budgetOf(70))))
                .filteredOn(Admitted.class::isInstance)
                .hasSize(70);
        assertThat(race(three, store -> store.calls().admit(decision(), null, "held", null)))
                .filteredOn(Admitted.class::isInstance)
                .hasSize(1);
        assertThat(race(
                        three,
                        store -> store.shared()
                                .put(space, SharedStore.ABSENT, new SharedStore.Put("k", new byte[1], null))))
                .filteredOn(Optional::isPresent)
                .hasSize(1);
        assertThat(race(three, store -> store.ledgers().append(page())))
                .extracting(Head::version)
                .doesNotHaveDuplicates()
                .contains(1L, 300L);
        assertThat(decisionIds()).hasSize(171);
        assertThat(Logs.verify(Logs.lines(log()), key).chains()).isEqualTo(3);
    }

    @Test
    void aRevocationAndAFreezeBindEveryReplicaFromTheirCommit() {
        Store one = open();
        Store other = open();
        FreezeRecords freezes = new FreezeRecords(clock);
        Freeze freeze = freezes.order(new Freeze.Target(Freeze.Scope.SERVER, "files"), "lead", "looping");
        assertThat(admit(other, use(9), UNBOUND).join()).isInstanceOf(Admitted.class);

        one.plans().revoke(PLAN, "lead", records.revocation(PLAN, "lead")).join();
        assertThat(admit(other, use(9), UNBOUND).join()).isEqualTo(new Admission.Revoked());
        one.freezes().freeze(freeze, freezes.frozen(freeze)).join();
        assertThat(admit(other, null, UNBOUND).join()).isEqualTo(new Admission.Frozen(freeze));
        await().until(() -> other.freezes().standing().equals(List.of(freeze)));

        one.freezes()
                .lift(freeze.target(), freezes.lifted(freeze.target(), "lead"))
                .join();
        assertThat(admit(other, null, UNBOUND).join()).isInstanceOf(Admitted.class);
        await().until(() -> other.freezes().standing().isEmpty());
    }

    @Test
    void aJudgingIsHeldAgainstPagesThatAnotherReplicaAdded() {
        Store one = open();
        Store other = open();
        Head first = other.ledgers().append(page()).join();
        Head second = one.ledgers().append(page()).join();

        assertThat(admit(other, null, UNBOUND.checking(new LedgerStore.Check(RUN, first::equals)))
                        .join())
                .isEqualTo(new Admission.LedgerMoved());
        Head third = one.ledgers().append(page()).join();
        assertThat(admit(other, null, UNBOUND.checking(new LedgerStore.Check(RUN, Set.of(second, third)::contains)))
                        .join())
                .isInstanceOf(Admitted.class);
        assertThat(decisionIds()).hasSize(1);
    }

    @Test
    void anUndeliveredCallIsKnownEverywhereUntilARepeatIsDeliveredAnywhere() {
        Store one = open();
        Store other = open();
        CallKey call = new CallKey("call");

        track(one, call).settle(Delivery.Fate.UNDELIVERED);
        await().until(() -> other.calls().isUndelivered(call));
        track(other, call).settle(Delivery.Fate.DELIVERED);
        await().until(() -> !one.calls().isUndelivered(call));
    }

    @Test
    void aCallWaitsForOneRoundTripAndACrowdSharesThem() {
        Wire wire = wire();
        Duration never = Duration.ofHours(1);
        Store store = open(wire.address(), new Tuning(Duration.ofSeconds(30), 9_999, 1 << 24, never, never, 9));
        Head head = store.ledgers().append(page()).join();
        CallBounds everything = budgetOf(9_999).checking(new LedgerStore.Check(RUN, head::equals));
        Supplier<CompletableFuture<Admission>> call =
                () -> store.calls().admit(decision(), use(9_999), null, new CallKey("call"), everything);
        call.get().join();

        int before = wire.writerRoundTrips();
        for (int i = 0; i < 10; i++) {
            assertThat(call.get().join()).isInstanceOf(Admitted.class);
        }
        assertThat(wire.writerRoundTrips() - before).isEqualTo(10);

        // A shared value's listener runs on the writer's thread, so all are waiting when that next looks.
        SharedStore.Space space = new SharedStore.Space("signals", 1);
        List<CompletableFuture<Admission>> crowd = new ArrayList<>();
        AtomicInteger beforeCrowd = new AtomicInteger();
        store.shared().onChange(space, changed -> {
            beforeCrowd.set(wire.writerRoundTrips());
            Stream.generate(call).limit(200).forEach(crowd::add);
        });
        store.shared()
                .put(space, SharedStore.ANY, new SharedStore.Put("go", new byte[0], null))
                .join();
        assertThat(crowd).hasSize(200).allMatch(admission -> admission.join() instanceof Admitted);
        assertThat(wire.writerRoundTrips() - beforeCrowd.get()).isOne();
    }

    @Test
    void aReaderNeverPassesARecordThatIsStillToBeCommitted() throws SQLException {
        Store store = open();
        AuditReader log = log();
        long end = log.positionBeforeLast(0);
        try (Database database = Database.unhurried(address);
                PostgresSql slow = database.connect(new LongAdder())) {
            slow.execute("BEGIN; INSERT INTO audit (line) VALUES ('')");
            store.append(decision()).join();

            CompletableFuture<List<AuditReader.Line>> read = CompletableFuture.supplyAsync(() -> log.after(end));
            await().until(() -> read.isDone()
                    || TestServer.number(address, "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'")
                            > 0);
            slow.execute("COMMIT");

            assertThat(read.join()).extracting(AuditReader.Line::position).startsWith(end + 1, end + 2);
        }
    }

    @Test
    void outsideTextStaysText() {
        Store store = open();
        SharedStore.Space space = new SharedStore.Space("names", 99);
        List<String> inOrder = List.of("a", "a\0", "a\0b", "a\1", "a\1\2", "a\2", "a\"'\\{,}()?", "a\uD83D\uDE00");
        for (String text : inOrder) {
            store.shared()
                    .put(space, SharedStore.ABSENT, new SharedStore.Put(text, new byte[0], null))
                    .join();
            PlanUse once = new PlanUse(new PlanRef(text, text), text, 1, List.of());
            assertThat(admit(store, once, UNBOUND).join()).isInstanceOf(Admitted.class);
            assertThat(admit(store, once, UNBOUND).join()).isEqualTo(new Admission.Exhausted(1));
            assertThat(store.plans().state(once.plan()).join().steps()).containsOnlyKeys(text);
        }
        assertThat(store.shared().list(space, "a", 99).join())
                .extracting(SharedStore.Entry::key)
                .isEqualTo(inOrder);
    }

    @Test
    void aCallThatTheDatabaseRefusesLeavesItsBatchUnharmed() {
        Store store = open();
        String tooLongForAnIndex = new Random(1)
                .ints(9_000, 'a', 'z')
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
        List<CompletableFuture<Admission>> good = new ArrayList<>();
        List<CompletableFuture<Admission>> bad = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            good.add(admit(store, use(3), UNBOUND));
            bad.add(admit(store, new PlanUse(PLAN, tooLongForAnIndex, 9, List.of()), UNBOUND));
        }

        assertThat(good).allMatch(admission -> admission.join() instanceof Admitted);
        assertThat(bad).allSatisfy(write -> assertThatThrownBy(write::join).hasCauseInstanceOf(StoreException.class));
        assertThat(decisionIds()).hasSize(3);
        assertThat(store.fault()).isEmpty();
    }

    @Test
    void budgetsInSqlAnswerExactlyAsTheyDoInJava(@TempDir Path dir) {
        Random random = new Random(8);
        List<Admission> answers = new ArrayList<>();
        try (Store embedded = SqliteStore.open(dir, false, new SigningNotary(key, clock), clock)) {
            List<Store> both = List.of(embedded, open());
            for (int i = 0; i < 300; i++) {
                clock.advance(Duration.ofMillis(random.nextInt(random.nextInt(25) == 0 ? 90_000 : 1_500)));
                Budget budget = new Budget(
                        "mixed",
                        "rule",
                        Set.of(Budget.Per.RUN),
                        Duration.ofSeconds(random.nextInt(9) == 0 ? 20 : 60),
                        Map.of(
                                Measure.CALLS,
                                BigDecimal.valueOf(6),
                                Measure.AMOUNT,
                                new BigDecimal("2.5"),
                                Measure.RESULT_BYTES,
                                BigDecimal.valueOf(300)),
                        3);
                List<BudgetShare> shares = List.of(new BudgetShare(
                        budget,
                        new BudgetHolder("builder", "", "run" + random.nextInt(4), ""),
                        BigDecimal.valueOf(random.nextInt(100), 2 + random.nextInt(2)),
                        "amount"));
                long bytes = random.nextInt(100);
                List<Admission> pair = new ArrayList<>();
                for (Store store : both) {
                    pair.add(admit(store, null, new CallBounds("builder", "files", shares))
                            .join());
                    if (pair.get(0) instanceof Admitted) {
                        store.calls().finish(decision(), null, shares, bytes).join();
                    }
                }
                assertThat(pair.get(1)).as("call %d", i).isEqualTo(pair.get(0));
                answers.add(pair.get(0));
            }
        }
        assertThat(answers.toString())
                .contains("Admitted", "TooManyRuns", "measure=CALLS", "measure=AMOUNT", "measure=RESULT_BYTES");
    }

    private LedgerStore.Append page() {
        return new LedgerStore.Append(
                RUN, List.of(new byte[] {1}), clock.instant().plusSeconds(9_999));
    }

    /** A hundred tries from each replica, in tens, so that their batches overlap. */
    private static <T> List<T> race(List<Store> replicas, Function<Store, CompletableFuture<T>> attempt) {
        return together(replicas.stream().map(store -> (Supplier<List<T>>) () -> IntStream.range(0, 10)
                        .mapToObj(ten -> Stream.generate(() -> attempt.apply(store))
                                .limit(10)
                                .toList())
                        .flatMap(ten -> ten.stream().map(CompletableFuture::join))
                        .toList()))
                .stream()
                .flatMap(List::stream)
                .toList();
    }

    private static <T> List<T> together(Stream<Supplier<T>> jobs) {
        return jobs.map(job -> CompletableFuture.supplyAsync(job, task -> new Thread(task).start())).toList().stream()
                .map(CompletableFuture::join)
                .toList();
    }
}
