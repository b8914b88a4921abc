package dev.plangate.store.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.audit.SigningNotary;
import dev.plangate.audit.Verification;
import dev.plangate.key.SigningKey;
import dev.plangate.store.Logs;
import dev.plangate.store.Store;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A real process on a real file, ended with SIGKILL. */
@Timeout(60)
@DisabledOnOs(OS.WINDOWS)
class SqliteCrashTest {
    private final SigningKey key = SigningKey.generate();
    private final Clock clock = Clock.systemUTC();
    private final List<String> admitted = new ArrayList<>();
    private final List<String> failed = new ArrayList<>();
    private Process gateway;

    @TempDir
    Path temp;

    @AfterEach
    void kill() throws InterruptedException {
        gateway.destroyForcibly().waitFor();
    }

    @Test
    void whatWasAcknowledgedSurvivesAKill() throws Exception {
        start("unlimited");
        readUntil(() -> admitted.size() >= 2_500);
        assertThatThrownBy(this::open).hasMessageContaining("another gateway is serving");
        kill();

        byte[] before = Files.readAllBytes(dir().resolve("plangate.db"));
        Verification asLeft = Logs.verify(Logs.lines(new SqliteAuditReader(dir())), key);
        assertThat(asLeft.isVerified()).isTrue();
        assertThat(asLeft.unclosed()).hasSize(1);
        assertThat(dir().resolve("plangate.db")).hasBinaryContent(before);
        assertRecovers();
    }

    /** A limit on the size of the process's files makes the commit itself fail, as a full disk does. */
    @Test
    void whatWasReportedFailedIsNotThereAfterAKill() throws Exception {
        start("4000");
        readUntil(() -> failed.size() >= 100);
        kill();
        assertRecovers();
    }

    private void assertRecovers() {
        try (Store store = open()) {
            Set<String> written = Logs.records(new SqliteAuditReader(dir()), "decision").stream()
                    .map(json -> json.get("id").asString())
                    .collect(Collectors.toSet());
            assertThat(admitted).isNotEmpty().allMatch(written::contains);
            assertThat(failed).noneMatch(written::contains);
            assertThat(store.plans()
                            .state(LoadedGateway.USE.plan())
                            .join()
                            .step("write")
                            .uses())
                    .isEqualTo(written.size());
            assertThat(store.calls().isUndelivered(LoadedGateway.IN_FLIGHT)).isTrue();
            assertThat(store.calls().isUndelivered(LoadedGateway.DELIVERED)).isFalse();
        }
        Verification verification = Logs.verify(Logs.lines(new SqliteAuditReader(dir())), key);
        assertThat(verification.problems()).isEmpty();
        assertThat(verification.chains()).isEqualTo(2);
        assertThat(verification.unsignedTail()).isZero();
    }

    private void start(String fileSizeKibibytes) throws IOException {
        Path pem = Files.writeString(temp.resolve("signing.pem"), key.toPem());
        gateway = new ProcessBuilder(
                        "bash",
                        "-c",
                        "ulimit -f \"$0\" && exec \"$@\"",
                        fileSizeKibibytes,
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + temp,
                        "-cp",
                        System.getProperty("java.class.path"),
                        LoadedGateway.class.getName(),
                        dir().toString(),
                        pem.toString())
                .redirectErrorStream(true)
                .start();
    }

    private void readUntil(BooleanSupplier enough) throws IOException {
        BufferedReader output = gateway.inputReader(StandardCharsets.UTF_8);
        StringBuilder other = new StringBuilder();
        while (!enough.getAsBoolean()) {
            String line = output.readLine();
            assertThat(line)
                    .withFailMessage(() -> "the process ended: " + other)
                    .isNotNull();
            if (line.startsWith("admitted ")) {
                admitted.add(line.substring("admitted ".length()));
            } else if (line.startsWith("failed ")) {
                failed.add(line.substring("failed ".length()));
            } else {
                other.append(line).append('\n');
            }
        }
    }

    private Store open() {
        return SqliteStore.open(dir(), false, new SigningNotary(key, clock), clock);
    }

    private Path dir() {
        return temp.resolve("state");
    }
}
