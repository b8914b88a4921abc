package dev.plangate.it;

import static dev.plangate.it.Literals.each;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Record, then act. A call's path is among the facts of its record, which is how the two are matched. */
class StoreTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static final Issuer BOARD = Issuer.create("board", "EdDSA");
    private static final List<Integer> RECORDS_ON_ARRIVAL = new CopyOnWriteArrayList<>();

    private static RecordingServer server;
    private static Gateway gateway;

    @BeforeAll
    static void start() {
        server = stage.httpServer("save", "remove");
        MockPeer witness = stage.own(new MockPeer(StoreTest::countRecordsOnArrival).speakMcp());
        gateway = stage.gateway(
                """
                servers:
                  notes:
                    <<: {%s, attach: first_use, headers: {Authorization: Bearer the-servers-credential}}
                    tools:
                      save: {consequence: act, arguments: {path: write_path, content: payload}}
                      remove: {consequence: delete, arguments: {path: write_path, content: payload}}
                  witness: {url: '%s', attach: first_use, tools: {work: {consequence: act, arguments: {path: write_path}}}}
                plans: {issuers: [%s]}
                approvals: {hold: 0s}
                policy:
                  plans: optional
                  grants: [{to: ['group:dev'], tools: ['*/*'], paths: {write: ['/srv/**']}, ask: []}]
                """.formatted(server.transport(), witness.url("/mcp"), BOARD.trust(stage.folder("board"))));
    }

    @Test
    void theDecisionIsInTheStoreWhenTheCallArrives() {
        Host host = gateway.host("builder");

        for (int i = 0; i < 20; i++) {
            host.call("witness__work", "{path: '/srv/witnessed'}").assertRan();
        }

        assertThat(RECORDS_ON_ARRIVAL)
                .isEqualTo(IntStream.rangeClosed(1, 20).boxed().toList());
    }

    @Test
    void aLockedStoreDeniesSpendsNothingAndRecovers() throws SQLException {
        gateway.expectError("store cannot write");
        Host host = gateway.host("builder")
                .withPlan(BOARD.sign("builder", "{id: 's', server: 'notes', tool: 'save', other_arguments: 'any'}"));
        Request ready = Request.get(gateway.url("ops", "/readyz"));
        host.tools();

        try (Connection other = openStore();
                Statement statement = other.createStatement()) {
            statement.execute("BEGIN IMMEDIATE");
            host.call("notes__save", "{tag: 'locked'}").assertDenied("store_unavailable");
            ready.send().expect(503);
            Request.get(gateway.url("ops", "/healthz")).send().expect(200);
        }
        Patience.eventually(() -> ready.send().expect(200));

        host.call("notes__save", "{tag: 'recovered'}").assertRan();
        assertThat(server.tags()).containsExactly("recovered");
    }

    @Test
    void everyCallThatAServerSawHasItsRecordAfterAKillUnderLoad() {
        Host host = gateway.host("builder");
        long before = server.wholeLog().lines().count();
        List<CompletableFuture<Void>> callers = IntStream.range(0, 16)
                .mapToObj(caller -> CompletableFuture.runAsync(
                        () -> callUntilKilled(host, caller), task -> new Thread(task).start()))
                .toList();
        Patience.until(() -> server.wholeLog().lines().count(), lines -> lines >= before + 200);

        gateway.kill();
        callers.forEach(CompletableFuture::join);
        List<JsonNode> allowed = gateway.audit().stream()
                .filter(record -> record.path("decision").asString("").equals("allow"))
                .toList();
        gateway.start();

        assertThat(allowed.stream().flatMap(record -> record.get("facts").findValuesAsString("path").stream()))
                .containsAll(each(server.calls(), "/params/arguments/path"));
        assertThat(each(server.calls(), "/params/arguments/path")).doesNotHaveDuplicates();
        gateway.run("audit", "verify").succeeded();
    }

    @Test
    void noPayloadKeyOrTokenIsKept() throws IOException {
        String token = BOARD.sign(
                "builder", "{id: 's', server: 'notes', tool: 'save', arguments: {path: {any: true}}, max_calls: 9}");
        Host host = gateway.host("builder");
        String arguments = "{path: '%s', content: 'the-payload'}";
        host.withPlan(token)
                .call("notes__save", arguments.formatted("/srv/kept"))
                .assertRan();
        host.withPlan(token).call("notes__save", arguments.formatted("/etc/a")).assertDenied("path_denied");
        host.withPlan(token + "A").call("notes__save", arguments.formatted("/srv/a"));
        host.call("notes__save", "{then: {raw: '{\"content\": [], \"the-result\": 1}'}}")
                .assertRan();
        host.post("{\"content\": the-payload}").send().expect(400);
        gateway.console("builder").get("/approvals").expect(401);
        String id = host.call("notes__remove", arguments.formatted("/srv/a")).assertPending();
        String whileHeld = everythingKept();
        gateway.console("lead").answer(id, "once");
        host.call("notes__remove", arguments.formatted("/srv/a")).assertRan();

        List<String> secrets = new ArrayList<>(List.of("the-payload", "the-result", "the-servers-credential"));
        secrets.addAll(List.of(token.split("\\.", -1)));
        Gateway.IDENTITIES.forEach(name -> secrets.add(Gateway.key(name)));
        for (String kept : List.of(whileHeld, everythingKept())) {
            assertThat(Stream.concat(Stream.of("/srv/kept"), secrets.stream()).filter(kept::contains))
                    .containsExactly("/srv/kept");
        }
    }

    private static void callUntilKilled(Host host, int caller) {
        try {
            for (int i = 0; ; i++) {
                host.call("notes__save", "{path: '/srv/load/%d/%d'}".formatted(caller, i))
                        .assertRan();
            }
        } catch (UncheckedIOException | CompletionException killed) {
            // The gateway is gone, which is how this ends.
        }
    }

    private static String everythingKept() throws IOException {
        StringBuilder kept = new StringBuilder(gateway.log());
        try (Stream<Path> files = Files.list(gateway.file("state"))) {
            for (Path file : files.toList()) {
                kept.append(Files.readString(file, ISO_8859_1));
            }
        }
        return kept.toString();
    }

    private static void countRecordsOnArrival(String request) {
        if (!request.contains("/srv/witnessed")) {
            return;
        }
        try (Connection store = openStore();
                PreparedStatement query =
                        store.prepareStatement("SELECT count(*) FROM audit WHERE line LIKE '%/srv/witnessed%'");
                ResultSet count = query.executeQuery()) {
            RECORDS_ON_ARRIVAL.add(count.getInt(1));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Connection openStore() throws SQLException {
        return DriverManager.getConnection("jdbc:sqlite:" + gateway.file("state/plangate.db") + "?busy_timeout=30000");
    }
}
