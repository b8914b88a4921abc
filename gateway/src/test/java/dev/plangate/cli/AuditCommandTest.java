package dev.plangate.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plangate.audit.ApprovalSubject;
import dev.plangate.audit.AuditRecords;
import dev.plangate.audit.OutcomeStatus;
import dev.plangate.audit.SigningNotary;
import dev.plangate.audit.ToolEvent;
import dev.plangate.decision.Decision;
import dev.plangate.decision.ReasonCode;
import dev.plangate.document.Json;
import dev.plangate.document.Sha256;
import dev.plangate.key.SigningKey;
import dev.plangate.store.PlanRef;
import dev.plangate.store.Store;
import dev.plangate.store.TestClock;
import dev.plangate.store.sqlite.SqliteStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class AuditCommandTest {
    private final SigningKey key = SigningKey.generate();
    private final TestClock clock = new TestClock();
    private final AuditRecords records = new AuditRecords(clock);
    private Store store;

    @TempDir
    Path dir;

    private record Ran(int exit, String out, String err) {}

    @BeforeEach
    void writeLog() throws IOException {
        Files.writeString(dir.resolve("signing.pem"), key.toPem());
        Files.writeString(dir.resolve("plangate.yaml"), """
                version: 1
                store: {dir: ./state}
                signing_key: ./signing.pem
                agents:
                  builder: {key: "${UNSET_KEY}"}
                """);
        store = SqliteStore.open(dir.resolve("state"), false, new SigningNotary(key, clock), clock);
        Stream.of(
                        records.decision("builder", null, "s1")
                                .tool("files", "wipe\u001b[2J\nforged")
                                .build(Decision.DENY, List.of(ReasonCode.TOOL_UNKNOWN.because("No such tool."))),
                        records.outcome("d1", OutcomeStatus.TOOL_ERROR, Duration.ofMillis(12), 34),
                        records.approvalExpired(
                                new ApprovalSubject("a1", "builder", null, "s1", "files", "write_file", "shown")),
                        records.tool(
                                ToolEvent.APPROVED,
                                "files",
                                "write_file",
                                "new",
                                "old",
                                "lead",
                                new ToolEvent.Details(null, List.of(), null, null)),
                        records.revocation(new PlanRef("board", "p1"), "lead"),
                        records.login(null, false, "127.0.0.1"))
                .map(store::append)
                .toList()
                .forEach(CompletableFuture::join);
    }

    @AfterEach
    void closeStore() {
        store.close();
    }

    @Test
    void theCommandsReadARunningStore() {
        assertThat(audit("export")
                        .out()
                        .lines()
                        .map(line -> Json.parse(line).get("type").asString()))
                .startsWith("start", "decision", "outcome", "approval", "tool", "revocation", "login");
        Ran verify = audit("verify");
        assertThat(verify.exit()).isZero();
        assertThat(verify.out()).contains("OK", "not closed");
    }

    @Test
    void theCommandsLeaveAStoreAtRestAsItWas() throws IOException {
        store.close();
        Map<Path, String> before = stateFiles();
        assertThat(List.of("export", "tail", "verify"))
                .allSatisfy(command -> assertThat(audit(command).exit()).isZero());
        assertThat(stateFiles()).isEqualTo(before).hasSize(2);
        assertThat(audit("verify").out())
                .contains("verified 8 records in 1 chain")
                .doesNotContain("not closed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"export", "tail", "verify"})
    void aMissingStoreIsBadInputAndIsNotCreated(String command) throws IOException {
        Files.writeString(dir.resolve("plangate.yaml"), "version: 1\nstore: {dir: ./nowhere}\n");
        Ran ran = audit(command);
        assertThat(ran.exit()).isEqualTo(2);
        assertThat(ran.err()).contains("there is no store at", "nowhere");
        assertThat(dir.resolve("nowhere")).doesNotExist();
    }

    @Test
    void tailIsReadableAndSafe() {
        store.close();
        assertThat(audit("tail").out().lines()).hasSize(8);
        assertThat(audit("tail").out())
                .doesNotContain("\u001b")
                .contains(
                        "deny builder files/wipe\\u001b[2J",
                        "tool_unknown: No such tool.",
                        "tool_error in 12.0 ms, 34 bytes",
                        "expired for builder files/write_file",
                        "files/write_file approved by lead",
                        "plan p1 of board by lead",
                        "refused from 127.0.0.1");
        assertThat(audit("tail", "-n", "2", "--json")
                        .out()
                        .lines()
                        .map(line -> Json.parse(line).get("seq").asInt()))
                .containsExactly(7, 8);
        assertThat(audit("tail", "-n", "0").out()).isEmpty();
        assertThat(audit("tail", "-n", "-1").exit()).isEqualTo(2);
    }

    @Test
    void followingSeesALaterGateway() throws InterruptedException {
        store.close();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Thread follower = new Thread(() -> Main.run(configured("tail", "--follow"), Map.of(), out, out));
        follower.start();
        try {
            await().until(() -> out.toString(StandardCharsets.UTF_8).contains("closing"));
            store = SqliteStore.open(dir.resolve("state"), false, new SigningNotary(key, clock), clock);
            store.append(records.login("lead", true, "::1")).join();
            await().until(() -> out.toString(StandardCharsets.UTF_8).contains("lead from ::1"));
        } finally {
            follower.interrupt();
            follower.join();
        }
        assertThat(out.toString(StandardCharsets.UTF_8)).containsOnlyOnce("closing");
    }

    @Test
    void anEditInTheStoreIsLocated() throws SQLException {
        change("UPDATE audit SET line = replace(line, '\"deny\"', '\"allow\"')");
        Ran ran = audit("verify");
        assertThat(ran.exit()).isEqualTo(1);
        assertThat(ran.out())
                .containsPattern("line 2 \\(chain \\w+, seq 2\\): .*edited")
                .doesNotContain("OK:");
        JsonNode json = Json.parse(audit("verify", "--json").out());
        assertThat(json.get("verified").asBoolean()).isFalse();
        assertThat(json.at("/problems/0/seq").asInt()).isEqualTo(2);
    }

    @Test
    void anEmptiedStoreFails() throws SQLException {
        change("DELETE FROM audit");
        assertThat(audit("verify").exit()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void anExportSavedWithABomAndCrlfVerifies(String charset) throws IOException {
        Path file = Files.writeString(
                dir.resolve("log.jsonl"),
                "\uFEFF" + audit("export").out().replace("\n", "\r\n") + "\r\n",
                Charset.forName(charset));
        assertThat(audit("verify", file.toString()).exit()).isZero();
    }

    @Test
    void publicKeysAloneVerifyAnExport() throws IOException {
        Path file = Files.writeString(dir.resolve("log.jsonl"), audit("export").out());
        ObjectNode stranger = SigningKey.generate()
                .verifyingKey()
                .toJwk()
                .put("kid", key.verifyingKey().id());
        assertThat(verifyWith(file, key.verifyingKey().toJwk() + "," + stranger).exit())
                .isZero();
        assertThat(verifyWith(file, stranger.toString()).exit()).isEqualTo(1);
        assertThat(verifyWith(file, "").err()).contains("keys.json:1", "no Ed25519 key");
        assertThat(verifyWith(file, stranger.put("x", "!").toString()).err()).contains("keys[0].x");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\n\n", "some text\n", "{\"type\":\"decision\"}\n"})
    void aFileWithoutRecordsIsBadInput(String text) throws IOException {
        Ran ran = audit(
                "verify", Files.writeString(dir.resolve("other.txt"), text).toString());
        assertThat(ran.exit()).isEqualTo(2);
        assertThat(ran.err()).contains("other.txt", "no audit record");
        assertThat(ran.out()).isEmpty();
    }

    @Test
    void aLineOfAnyLengthIsOneProblem() throws IOException {
        store.close();
        Path file = Files.writeString(
                dir.resolve("log.jsonl"), audit("export").out().strip() + " ".repeat(5 << 20) + "hidden\n");
        assertThat(audit("verify", file.toString()).out()).contains("line 8: this is not an audit record", "1 problem");
    }

    @Test
    void anExportThatCannotBeWrittenFails() throws IOException {
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();
        assertThat(Main.run(configured("export"), Map.of(), closed, new ByteArrayOutputStream()))
                .isEqualTo(1);
    }

    private void change(String sql) throws SQLException {
        store.close();
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + dir.resolve("state/plangate.db"));
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private Map<Path, String> stateFiles() throws IOException {
        Map<Path, String> digests = new HashMap<>();
        try (Stream<Path> files = Files.list(dir.resolve("state"))) {
            for (Path file : files.toList()) {
                digests.put(file, Sha256.hex(Files.readAllBytes(file)));
            }
        }
        return digests;
    }

    private Ran verifyWith(Path export, String keys) throws IOException {
        Path jwks = Files.writeString(dir.resolve("keys.json"), "{\"keys\": [" + keys + "]}");
        return run("audit", "verify", export.toString(), "--jwks", jwks.toString());
    }

    private String[] configured(String... args) {
        return Stream.concat(Stream.of("-c", dir.resolve("plangate.yaml").toString(), "audit"), Stream.of(args))
                .toArray(String[]::new);
    }

    private Ran audit(String... args) {
        return run(configured(args));
    }

    private static Ran run(String... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exit = Main.run(args, Map.of(), out, err);
        return new Ran(exit, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }
}
