package dev.plangate.audit.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.audit.AuditRecords;
import dev.plangate.audit.SigningNotary;
import dev.plangate.document.BadInputException;
import dev.plangate.key.SigningKey;
import dev.plangate.store.AuditReader;
import dev.plangate.store.AuditReader.Line;
import dev.plangate.store.Logs;
import dev.plangate.store.Store;
import dev.plangate.store.TestClock;
import dev.plangate.store.sqlite.SqliteAuditReader;
import dev.plangate.store.sqlite.SqliteStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeliveryTest {
    private final SigningKey key = SigningKey.generate();
    private final TestClock clock = new TestClock();
    private Store store;
    private AuditReader log;
    private Path file;

    @TempDir
    Path dir;

    @BeforeEach
    void open() {
        store = SqliteStore.open(dir.resolve("state"), false, new SigningNotary(key, clock), clock);
        log = new SqliteAuditReader(dir.resolve("state"));
        file = dir.resolve("audit.jsonl");
    }

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void theNextGatewayGoesOnWhereTheLastOneSaved() throws IOException {
        login("one");
        delivery().sendPage();
        login("two");
        store.close();
        open();
        Delivery next = delivery();
        next.sendPage();
        store.close();
        next.sendPageUnsaved();

        assertThat(Files.readAllLines(file)).isEqualTo(Logs.lines(log));
    }

    @Test
    void aSinkThatFailsLosesNothingAndShowsAsLag() throws IOException {
        Delivery delivery = delivery();
        login("one");
        Files.delete(file);
        Files.createDirectory(file);
        assertThatIOException().isThrownBy(delivery::sendPage);
        clock.advance(Duration.ofMinutes(5));
        assertThat(delivery.lag()).isEqualTo(Duration.ofMinutes(5));

        Files.delete(file);
        store.close();
        delivery.sendPageUnsaved();
        assertThat(delivery.sendPageUnsaved()).isZero();
        assertThat(delivery.lag()).isZero();
        assertThat(Files.readAllLines(file)).isEqualTo(Logs.lines(log));
    }

    @Test
    void aReplicaThatWasReplacedStandsDown() throws IOException {
        Delivery replaced = delivery();
        replaced.sendPage();
        login("one");
        delivery().sendPage();

        replaced.sendPage();
        assertThat(replaced.isSender()).isFalse();
    }

    @Test
    void recordsThatTakeTheCutTailsPositionsAreStillSent() throws IOException, SQLException {
        List.of("a", "b", "c", "d").forEach(this::login);
        delivery().sendPage();
        store.close();
        try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + dir.resolve("state/plangate.db"));
                Statement sql = database.createStatement()) {
            sql.execute("DELETE FROM audit WHERE position > 1");
        }
        Files.delete(dir.resolve("state/plangate.lock"));
        open();
        login("afterwards");

        delivery().sendPage();
        assertThat(file).content().contains("afterwards");
    }

    @Test
    void aFileMayBeRenamedAndATornLineSpoilsNoOther() throws IOException {
        FileSink sink = new FileSink(file);
        sink.write(page("{\"type\":\"a\"}"));
        Path rotated = Files.move(file, dir.resolve("audit.jsonl.1"));
        sink.write(page("{\"type\":\"b\"}"));
        Files.writeString(file, "{\"ty", StandardOpenOption.APPEND);
        new FileSink(file).write(page("{\"type\":\"c\"}"));

        assertThat(Files.readAllLines(rotated)).containsExactly("{\"type\":\"a\"}");
        assertThat(Files.readAllLines(file)).containsExactly("{\"type\":\"b\"}", "{\"ty", "{\"type\":\"c\"}");
    }

    @Test
    void aFileThatCannotBeAStreamIsRefusedUntouched() throws IOException {
        Path pem = Files.writeString(dir.resolve("signing.pem"), key.toPem());
        assertThatThrownBy(() -> new FileSink(pem))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("something other than audit records");
        assertThat(pem).hasContent(key.toPem());
        assertThatThrownBy(() -> new FileSink(dir)).hasMessageContaining("regular file");
        assertThatThrownBy(() -> new FileSink(dir.resolve("absent/audit.jsonl")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("absent");
    }

    private Delivery delivery() {
        return new Delivery(new FileSink(file), log, store.shared(), store.replicas(), clock);
    }

    private void login(String person) {
        store.append(new AuditRecords(clock).login(person, true, "127.0.0.1")).join();
    }

    private static List<Line> page(String line) {
        return List.of(new Line(1, line.getBytes(UTF_8)));
    }
}
