package dev.plangate.store.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.plangate.audit.AuditRecords;
import dev.plangate.audit.SigningNotary;
import dev.plangate.contract.Consequence;
import dev.plangate.decision.Decision;
import dev.plangate.document.Json;
import dev.plangate.key.SigningKey;
import dev.plangate.store.Admission;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.AuditReader;
import dev.plangate.store.CallKey;
import dev.plangate.store.Delivery;
import dev.plangate.store.Logs;
import dev.plangate.store.PlanRef;
import dev.plangate.store.PlanUse;
import dev.plangate.store.StoreException;
import dev.plangate.store.StoreOverloadedException;
import dev.plangate.store.TestClock;
import dev.plangate.store.sql.Sql;
import dev.plangate.store.sql.Tuning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A store that is locked, full, stuck, overloaded, damaged or not ours. */
@Timeout(30)
class SqliteFaultTest {
    private static final Tuning QUICK =
            new Tuning(Duration.ofMillis(700), 100, 1 << 20, Duration.ofMillis(50), Duration.ofMillis(50), 3);
    private static final PlanUse USE = new PlanUse(new PlanRef("board", "release"), "write", 1, List.of());

    private final SigningKey key = SigningKey.generate();
    private final TestClock clock = new TestClock();
    private final AuditRecords records = new AuditRecords(clock);
    private final CompletableFuture<Void> unstuck = new CompletableFuture<>();
    private SqliteStore store;

    @TempDir
    Path temp;

    @BeforeEach
    void openStore() {
        store = open(false);
    }

    @AfterEach
    void closeStore() {
        unstuck.complete(null);
        store.close();
    }

    @Test
    void aLockFailsWritesForGoodButNotReadsAndThenPasses() throws SQLException {
        try (Sql other = new SqliteSql(file(), SqliteSql.Access.WRITE)) {
            other.execute("BEGIN IMMEDIATE");
            assertThatThrownBy(() -> admit().join())
                    .cause()
                    .isExactlyInstanceOf(StoreException.class)
                    .hasMessageContaining("locked");
            assertThat(store.fault()).isPresent();
            assertThat(store.plans().state(USE.plan()).join().steps()).isEmpty();
            assertThat(admit())
                    .as("a known fault is answered sooner")
                    .failsWithin(QUICK.patience().minusMillis(100))
                    .withThrowableOfType(ExecutionException.class);
        }
        soon().until(() -> store.fault().isEmpty());
        assertThat(admit().join()).isInstanceOf(Admission.Admitted.class);
        assertLogHolds(1);
    }

    @Test
    void aBriefLockIsWaitedOut() throws SQLException {
        CompletableFuture<Admission> admission;
        try (Sql other = new SqliteSql(file(), SqliteSql.Access.WRITE)) {
            other.execute("BEGIN IMMEDIATE");
            admission = admit();
            soon().during(Duration.ofMillis(50)).until(() -> !admission.isDone());
        }
        assertThat(admission.join()).isInstanceOf(Admission.Admitted.class);
    }

    @Test
    void anIdleStoreNoticesALock() throws SQLException {
        try (Sql other = new SqliteSql(file(), SqliteSql.Access.WRITE)) {
            other.execute("BEGIN IMMEDIATE");
            soon().until(() -> store.fault().isPresent());
        }
    }

    @Test
    void aLongReadDoesNotHoldUpWrites() throws SQLException {
        try (Sql other = new SqliteSql(file(), SqliteSql.Access.READ)) {
            other.execute("BEGIN");
            long before = other.number("SELECT count(*) FROM audit");
            store.writer().execute(false, 0, Sql::erased).join();
            soon().during(Duration.ofMillis(200))
                    .untilAsserted(() -> store.append(decision(0)).join());
            assertThat(other.number("SELECT count(*) FROM audit")).isEqualTo(before);
        }
        assertThat(store.fault()).isEmpty();
    }

    @Test
    void aFullStoreRefusesWhatDoesNotFitAndRecovers() {
        limitPages(1);
        stickWriter();
        CompletableFuture<Void> before = store.append(decision(0));
        CompletableFuture<Admission> large = store.calls().admit(decision(100_000), USE, null, new CallKey("large"));
        CompletableFuture<Void> after = store.append(decision(0));
        unstuck.complete(null);

        assertThatThrownBy(large::join).hasMessageContaining("full");
        CompletableFuture.allOf(before, after).join();
        soon().during(Duration.ofMillis(250)).until(() -> store.fault().isPresent());
        limitPages(1_000_000);
        soon().until(() -> store.fault().isEmpty());
        assertThat(admit().join()).isInstanceOf(Admission.Admitted.class);
        assertLogHolds(3);
        store = open(false);
        assertThat(store.calls().isUndelivered(new CallKey("large"))).isFalse();
    }

    @Test
    void writesBehindAStuckWriterFailAndAreNeverWritten() {
        stickWriter();
        assertThatThrownBy(() -> admit().join()).hasMessageContaining("took no write");
        assertThat(store.fault()).isPresent();
        unstuck.complete(null);
        soon().until(() -> store.fault().isEmpty());
        assertLogHolds(0);
    }

    @Test
    void aFullQueueIsALimitAndNoFault() {
        AuditEntry entry = decision(0);
        stickWriter();
        List<CompletableFuture<Void>> accepted = Stream.generate(() -> store.append(entry))
                .limit(QUICK.queuedWrites())
                .toList();
        Throwable refusal =
                store.append(entry).handle((done, failure) -> failure).join();
        unstuck.complete(null);
        assertThat(StoreException.reasonFor(refusal).code()).isEqualTo("limit_exceeded");
        assertThat(StoreException.reasonFor(refusal).message()).contains("100 writes");
        assertThat(StoreException.reasonFor(new StoreException("locked")).code())
                .isEqualTo("store_unavailable");
        accepted.forEach(CompletableFuture::join);
        assertThat(store.fault()).isEmpty();
        assertLogHolds(QUICK.queuedWrites());
    }

    @Test
    void theQueueIsBoundedInBytesToo() {
        AuditEntry large = decision(250_000);
        stickWriter();
        List<CompletableFuture<Void>> writes =
                Stream.generate(() -> store.append(large)).limit(5).toList();
        unstuck.complete(null);
        writes.subList(0, 4).forEach(CompletableFuture::join);
        assertThatThrownBy(writes.get(4)::join).hasCauseInstanceOf(StoreOverloadedException.class);
    }

    @Test
    void onlyABatchThatAsksForItIsSynced() {
        stickWriter();
        CompletableFuture<Long> besideIrreversible = synchronous();
        CompletableFuture<Void> irreversible = store.append(records.decision("builder", null, null)
                .pinned("digest", Consequence.DELETE)
                .build(Decision.ALLOW, List.of()));
        unstuck.complete(null);
        irreversible.join();
        assertThat(besideIrreversible.join()).as("FULL").isEqualTo(2);
        assertThat(synchronous().join()).as("NORMAL").isEqualTo(1);
        store.close();
        store = open(true);
        assertThat(synchronous().join()).as("FULL").isEqualTo(2);
    }

    @Test
    void theOldestUndeliveredCallMakesRoom() throws SQLException {
        List<CallKey> keys = Stream.of("a", "b", "c", "d").map(CallKey::new).toList();
        for (CallKey call : keys) {
            ((Admission.Admitted)
                            store.calls().admit(decision(0), null, null, call).join())
                    .delivery()
                    .settle(Delivery.Fate.UNDELIVERED);
        }
        assertThat(keys).map(store.calls()::isUndelivered).containsExactly(false, true, true, true);
        try (Sql other = new SqliteSql(file(), SqliteSql.Access.READ)) {
            soon().until(() -> other.number("SELECT count(*) FROM open_calls") == 3);
        }
    }

    @Test
    void aStoreThatIsRemovedInUseStopsAcknowledging() throws IOException {
        Path away = Files.move(file(), temp.resolve("away"));
        soon().until(() -> store.fault().isPresent());
        assertThatThrownBy(() -> admit().join()).hasMessageContaining("removed or replaced");
        Files.move(away, file());
        soon().until(() -> store.fault().isEmpty());
    }

    @Test
    void theFilesAreTheOwnersAlone() throws IOException {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(dir())))
                .isEqualTo("rwx------");
        try (Stream<Path> files = Files.list(dir())) {
            assertThat(files)
                    .hasSize(5)
                    .allSatisfy(file -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                            .isEqualTo("rw-------"));
        }
    }

    @Test
    void aSecondGatewayIsRefusedAndHarmsNothing() {
        assertThatThrownBy(() -> open(false)).hasMessageContaining("another gateway is serving");
        assertThat(admit().join()).isInstanceOf(Admission.Admitted.class);
        assertLogHolds(1);
    }

    @ParameterizedTest
    @CsvSource({
        "PRAGMA user_version = 99, newer release",
        "PRAGMA application_id = 7, another program's database",
        "UPDATE audit SET line = 'cut', last audit record is unreadable"
    })
    void aStoreThatIsNotOursToServeIsRefusedUntouched(String change, String message) throws Exception {
        store.close();
        try (Sql other = new SqliteSql(file(), SqliteSql.Access.WRITE)) {
            other.execute(change);
        }
        assertRefusedUntouched(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"emptied", "cut", "header", "page"})
    void aDamagedStoreIsRefusedUntouched(String damage) throws IOException {
        store.close();
        byte[] bytes = Files.readAllBytes(file());
        switch (damage) {
            case "emptied" -> bytes = new byte[0];
            case "cut" -> bytes = Arrays.copyOf(bytes, bytes.length / 2);
            case "header" -> Arrays.fill(bytes, 0, 100, (byte) 'x');
            default -> Arrays.fill(bytes, 3 * 4096, 4 * 4096, (byte) 'x');
        }
        Files.write(file(), bytes);
        assertRefusedUntouched("is damaged");
    }

    @Test
    void aLogWithoutItsDatabaseIsRefused() throws IOException {
        store.close();
        Files.move(file(), StoreFiles.log(file()));
        assertThatThrownBy(() -> open(false)).hasMessageContaining("plangate.db is missing");
        Files.delete(StoreFiles.log(file()));
        store = open(false);
        assertLogHolds(0);
    }

    @Test
    void aFileInPlaceOfTheFolderIsNamed() {
        assertThatThrownBy(() -> SqliteStore.open(file(), false, new SigningNotary(key, clock), clock))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("is not a folder");
    }

    private void assertRefusedUntouched(String message) throws IOException {
        byte[] before = Files.readAllBytes(file());
        assertThatThrownBy(() -> open(false))
                .isInstanceOf(StoreException.class)
                .hasMessageContainingAll("plangate.db", message);
        assertThat(file()).hasBinaryContent(before);
    }

    private void assertLogHolds(int decisions) {
        store.close();
        AuditReader log = new SqliteAuditReader(dir());
        assertThat(Logs.records(log, "decision")).hasSize(decisions);
        assertThat(Logs.verify(Logs.lines(log), key).problems()).isEmpty();
    }

    /** Until {@link #unstuck} completes, so that all that is submitted meanwhile forms one batch. */
    private void stickWriter() {
        CompletableFuture<Void> stuck = new CompletableFuture<>();
        var unused = store.writer().execute(false, 0, sql -> {
            stuck.complete(null);
            unstuck.join();
        });
        stuck.join();
    }

    /** SQLite never sets the limit below the present size. */
    private void limitPages(int pages) {
        store.writer()
                .execute(false, 0, sql -> sql.execute("PRAGMA max_page_count = " + pages))
                .join();
    }

    private CompletableFuture<Long> synchronous() {
        return store.writer().submit(false, 0, sql -> sql.number("SELECT * FROM pragma_synchronous"), level -> {});
    }

    private CompletableFuture<Admission> admit() {
        return store.calls().admit(decision(0), USE, null, null);
    }

    private AuditEntry decision(int padding) {
        return records.decision("builder", null, null)
                .facts(Json.object().put("padding", "x".repeat(padding)))
                .build(Decision.ALLOW, List.of());
    }

    private static ConditionFactory soon() {
        return await().pollInterval(Duration.ofMillis(10));
    }

    private SqliteStore open(boolean syncAlways) {
        return SqliteStore.open(dir(), syncAlways, new SigningNotary(key, clock), clock, QUICK);
    }

    private Path dir() {
        return temp.resolve("state");
    }

    private Path file() {
        return dir().resolve("plangate.db");
    }
}
