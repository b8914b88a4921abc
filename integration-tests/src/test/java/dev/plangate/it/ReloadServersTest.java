package dev.plangate.it;

import static dev.plangate.it.Literals.each;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Servers come, change and go under one gateway, whose files are replaced in all the ways that people do it. */
class ReloadServersTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static final String REFUSED = "was not reloaded";
    private static final String UPDATED = "notifications/resources/updated";
    private static final String POLICY = """
            policy: {plans: optional, grants: [{to: ['group:dev'], tools: ['*/*'], ask: []}]}
            """;

    private static RecordingServer notes;
    private static Gateway gateway;
    private static String usual;

    @BeforeAll
    static void start() {
        notes = stage.stdioServer("work");
        usual = POLICY + "servers:\n" + entry("notes", notes, "");
        gateway = stage.gateway(usual);
        gateway.expectError(REFUSED);
    }

    @BeforeEach
    void restore() {
        gateway.reload(usual);
    }

    @Test
    void aServerKeepsItsProcessAndItsRunningCallWhenItsContractsAndTimeoutChange() {
        Host host = gateway.host("builder");
        Exchange running = host.startCall("notes__work", "{tag: 'running', then: {wait: 'go'}}");
        notes.awaitTag("running");

        gateway.reload(
                POLICY + "servers:\n" + entry("notes", notes, ", timeout: 300ms, tools: {work: {consequence: read}}"));

        host.call("notes__work", "{tag: 'slow', then: {wait: 'go'}}").assertFaultAfterForwarding("outcome_unknown");
        notes.release("go");
        running.await().answer().assertRan();
        assertThat(processOf(notes, "slow")).isEqualTo(processOf(notes, "running"));
    }

    @Test
    void aNewServerIsListedAndARemovedOneFinishesItsCallsAndThenStops() {
        RecordingServer extra = stage.stdioServer("work");
        Host host = gateway.host("builder");
        Exchange stream = host.listen();
        gateway.reload(usual + entry("extra", extra, ", env: {STUBBORN: 'yes'}"));
        stream.awaitNotifications("notifications/tools/list_changed");
        assertThat(host.toolNames()).containsExactly("notes__work", "extra__work");
        Host direct = gateway.host("builder", "/mcp/extra");
        Exchange directStream = direct.listen();
        Exchange running = direct.startCall("work", "{tag: 'running', then: {wait: 'go'}}");
        extra.awaitTag("running");

        gateway.reload(usual);

        host.call("extra__work", "{tag: 'late'}").assertError(-32602);
        direct.post(Host.callMessage("work", "{tag: 'late'}")).send().expect(404);
        directStream.await();
        assertThat(host.toolNames()).containsExactly("notes__work");
        extra.release("go");
        running.await().answer().assertRan();
        assertThat(extra.tags()).containsExactly("running");
        List<Long> tree = extra.entries().stream()
                .map(entry -> entry.path(entry.has("child") ? "child" : "pid").asLong())
                .distinct()
                .toList();
        assertThat(tree).hasSizeGreaterThan(1);
        Patience.eventually(() -> assertThat(tree).noneMatch(ReloadServersTest::isRunning));
    }

    @Test
    void anotherTransportTakesNewCallsUnderTheSamePins() {
        RecordingServer first = stage.stdioServer("work", "edit");
        RecordingServer second = stage.httpServer("work", "{name: 'edit', description: 'New', inputSchema: {}}");
        gateway.reload(usual + entry("moving", first, ""));
        Host host = gateway.host("builder", "/mcp/moving");
        Exchange running = host.startCall("work", "{tag: 'old', then: {wait: 'go'}}");
        first.awaitTag("old");

        gateway.reload(usual + entry("moving", second, ""));

        host.call("work", "{tag: 'new'}").assertRan();
        host.call("edit", "{tag: 'redefined'}").assertDenied("tool_changed");
        first.release("go");
        running.await().answer().assertRan();
        assertThat(first.tags()).containsExactly("old");
        assertThat(second.tags()).containsExactly("new");
        Patience.until(() -> isRunning(processOf(first, "old")), alive -> !alive);
    }

    @Test
    void aSubscriptionReportsOnlyWhatIsStillGrantedAndFollowsItsServer() {
        String granting = usual.replace("ask: []", "ask: [], resources: [GRANTED]");
        String narrow = granting.replace("GRANTED", "'notes/memo://kept'");
        gateway.reload(granting.replace("GRANTED", "'notes/memo://kept', 'notes/memo://lost'"));
        Host host = gateway.host("builder", "/mcp/notes");
        Exchange stream = host.listen();
        List<String> uris = List.of("memo://lost", "memo://kept");
        uris.forEach(uri -> host.send(Host.message("resources/subscribe", "{uri: '%s'}".formatted(uri)))
                .assertRan());

        gateway.reload(narrow);
        for (String uri : uris) {
            String update = Host.message(UPDATED, "{uri: '%s'}".formatted(uri))
                    .without("id")
                    .toString();
            host.call("work", "{then: {stray: '%s'}}".formatted(update)).assertRan();
        }

        assertThat(each(stream.awaitNotifications(UPDATED), "/params/uri")).containsExactly("memo://kept");
        RecordingServer successor = stage.httpServer("work");
        gateway.reload(narrow.replace(notes.transport(), successor.transport()));
        Patience.until(
                () -> each(successor.received("resources/subscribe"), "/params/uri"),
                moved -> moved.contains("memo://kept"));
    }

    @Test
    void aServerUnderReviewIsPinnedOnceItIsAttachedOnFirstUse() {
        RecordingServer server = stage.httpServer("work");
        gateway.reload(usual + entry("fresh", server, "").replace("first_use", "review"));
        Host host = gateway.host("builder");
        host.call("fresh__work", "{tag: 'pending'}").assertDenied("tool_pending");

        gateway.reload(usual + entry("fresh", server, ""));

        host.call("fresh__work", "{tag: 'pinned'}").assertRan();
        assertThat(server.tags()).containsExactly("pinned");
    }

    @Test
    void aShorterIdleEndsAProcessAndAMethodPassesOnceItIsNamed() {
        Host host = gateway.host("builder");
        host.call("notes__work", "{tag: 'before'}").assertRan();
        host.send(Host.message("acme/index", "{}")).assertError(-32601);

        gateway.reload(POLICY + "servers:\n" + entry("notes", notes, ", methods: [acme/index]"));
        host.send(Host.message("acme/index", "{}")).assertRan();
        assertThat(notes.received("acme/index")).hasSize(1);
        assertThat(isRunning(processOf(notes, "before"))).isTrue();

        gateway.reload(POLICY + "servers:\n" + entry("notes", notes, ", idle: 200ms"));
        Patience.until(() -> isRunning(processOf(notes, "before")), alive -> !alive);
    }

    @Test
    void requestsThatRaceWithAServersComingAndGoingRunOnceOrNotAtAll() {
        RecordingServer server = stage.httpServer("work");
        Host host = gateway.host("builder");
        AtomicBoolean over = new AtomicBoolean();
        CompletableFuture<List<String>> ran = CompletableFuture.supplyAsync(() -> {
            List<String> tags = new ArrayList<>();
            for (int i = 0; !over.get(); i++) {
                Answer answer = host.call("racing__work", "{tag: 'call %d'}".formatted(i));
                if (answer.ran()) {
                    tags.add("call " + i);
                } else {
                    answer.assertError(-32602);
                }
                assertThat(host.toolNames()).contains("notes__work");
                host.send(Host.message("prompts/list", "{}")).assertRan();
            }
            return tags;
        });

        try {
            for (int i = 0; i < 12; i++) {
                int calls = server.calls().size();
                gateway.reload(usual + entry("racing", server, ", headers: {X-Round: '%d'}".formatted(i)));
                Patience.until(() -> server.calls().size() > calls || ran.isDone(), moved -> moved);
                if (i % 2 == 1) {
                    gateway.reload(usual);
                }
            }
        } finally {
            over.set(true);
        }

        assertThat(ran.join()).isNotEmpty().isEqualTo(server.tags());
    }

    @Test
    void aHalfWrittenFileIsReportedOnceAndItsMendIsTaken() throws IOException {
        RecordingServer extra = stage.httpServer("work");
        Path file = gateway.file("plangate.yaml");
        String whole = Disk.read(file).replace("servers:\n", "servers:\n" + entry("mended", extra, ""));
        Host host = gateway.host("builder");
        long reports = gateway.logged(REFUSED);

        Files.writeString(file, whole.substring(0, whole.indexOf("first_use")));
        Patience.until(() -> gateway.logged(REFUSED), count -> count > reports);
        assertThat(lastReport()).containsPattern("plangate.yaml:\\d+: ");
        assertThat(host.toolNames()).containsExactly("notes__work");
        Files.writeString(file, whole);

        Patience.until(host::toolNames, names -> names.contains("mended__work"));
        assertThat(gateway.logged(REFUSED)).isEqualTo(reports + 1);
    }

    @Test
    void aKeyInAMountedSecretChangesWhenItsFolderIsSwapped() throws IOException {
        Path mount = stage.folder("secret");
        Disk.write(mount.resolve("..first/key"), Gateway.key("first"));
        Disk.write(mount.resolve("..second/key"), Gateway.key("second"));
        Files.createSymbolicLink(mount.resolve("..data"), Path.of("..first"));
        Path key = Files.createSymbolicLink(mount.resolve("key"), Path.of("..data/key"));
        gateway.reload(usual + "agents: {builder: {key: '${file:%s}', groups: [dev]}}\n".formatted(key));
        Host first = gateway.host("first");
        Exchange stream = first.listen();

        Path link = Files.createSymbolicLink(mount.resolve("..data_tmp"), Path.of("..second"));
        Files.move(link, mount.resolve("..data"), StandardCopyOption.ATOMIC_MOVE);

        stream.await();
        first.post(Host.callMessage("notes__work", "{tag: 'first'}")).send().expect(401);
        gateway.host("second").call("notes__work", "{tag: 'second'}").assertRan();
        assertThat(notes.tags()).containsExactly("second");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "listen.mcp | listen: {mcp: '127.0.0.1:1', console: '127.0.0.1:0', ops: '127.0.0.1:0'}",
                "store.dir | store: {dir: elsewhere}",
                "signing_key | signing_key: other.pem",
                "audit.sync | audit: {sync: always}",
                "limits.depth | limits: {depth: 20}"
            })
    void whatNeedsARestartFailsTheWholeReload(String key, String setting) {
        RecordingServer extra = stage.stdioServer("work");
        long reports = gateway.logged(REFUSED);

        gateway.configure(setting + "\n" + POLICY + "servers:\n" + entry("extra", extra, ""))
                .hangUp();

        Patience.until(() -> gateway.logged(REFUSED), count -> count > reports);
        assertThat(lastReport()).contains("plangate.yaml:1: " + key + ": ", "restart");
        gateway.host("builder").call("notes__work", "{}").assertRan();
        assertThat(extra.wholeLog()).isEmpty();
    }

    private static String entry(String name, RecordingServer server, String more) {
        return "  %s: {%s, attach: first_use%s}\n".formatted(name, server.transport(), more);
    }

    private static String lastReport() {
        String log = gateway.log();
        return log.substring(log.lastIndexOf(REFUSED)).lines().findFirst().orElseThrow();
    }

    private static long processOf(RecordingServer server, String tag) {
        return server.entries().stream()
                .filter(entry -> entry.path("raw").asString("").contains('"' + tag + '"'))
                .findFirst()
                .orElseThrow()
                .required("pid")
                .asLong();
    }

    /** An orphan that nobody has reaped has no command any more. */
    private static boolean isRunning(long pid) {
        return ProcessHandle.of(pid)
                .flatMap(process -> process.info().command())
                .isPresent();
    }
}
