package dev.plangate.it;

import static dev.plangate.it.Literals.each;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whom a server's processes and sessions are for, when they end, and what a server that is away costs. */
class ServerLifeTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static final String CHANGED = "notifications/tools/list_changed";
    private static final String READS = "attach: first_use, tools: {'*': {consequence: read}}";
    private static final String POLICY = "policy: {plans: optional, grants: [{to: ['*'], tools: ['*/*']}]}";

    private static Fleet fleet;
    private static RecordingServer shared;
    private static RecordingServer briefHttp;
    private static RecordingServer briefStdio;
    private static RecordingServer wrapped;
    private static Path worker;
    private static Gateway gateway;

    @BeforeAll
    static void start() {
        fleet = new Fleet(stage, "{}", "look");
        shared = stage.scriptedServer(Dialect.SESSIONS_STDIO, "{}", "look");
        briefHttp = stage.scriptedServer(Dialect.SESSIONS_HTTP, "{}", "look");
        briefStdio = stage.scriptedServer(Dialect.SESSIONS_STDIO, "{}", "look");
        wrapped = stage.scriptedServer(Dialect.SESSIONS_STDIO, "{}", "look");
        worker = stage.folder("wrapper").resolve("worker.pid");
        Path wrapper = Disk.write(worker.resolveSibling("wrapper.sh"), """
                echo "Starting the server, please wait..."
                (sleep 300 & echo $! > '%s')
                node "$@"
                """.formatted(worker));
        gateway = stage.gateway("""
                servers: {%2$s,
                  shared: {%3$s, shared: true, %1$s},
                  brief-http: {%4$s, idle: 1s, %1$s},
                  brief-stdio: {%5$s, idle: 1s, %1$s},
                  wrapped: {%6$s, idle: 1s, %1$s}}
                %7$s
                """.formatted(
                READS,
                fleet.entries("tools: {'*': {consequence: read}}"),
                shared.transport(),
                briefHttp.transport(),
                briefStdio.transport(),
                wrapped.transport().replace("command: node, args: [", "command: sh, args: ['%s', ".formatted(wrapper)),
                POLICY));
    }

    @ParameterizedTest
    @EnumSource
    void agentsShareAProcessOnlyWhenItIsShared(Era era) {
        for (String server : List.of("sessions-stdio", "stateless-stdio", "shared")) {
            gateway.host(era, "builder")
                    .call(server + "__look", "{tag: 'first'}")
                    .assertRan();
            gateway.host(era, "builder")
                    .call(server + "__look", "{tag: 'again'}")
                    .assertRan();
            gateway.host(era, "tester")
                    .call(server + "__look", "{tag: 'other'}")
                    .assertRan();
        }

        for (Dialect dialect : List.of(Dialect.SESSIONS_STDIO, Dialect.STATELESS_STDIO)) {
            RecordingServer server = fleet.get(dialect);
            assertThat(pidOf(server, "first")).isEqualTo(pidOf(server, "again")).isNotEqualTo(pidOf(server, "other"));
        }
        assertThat(pidOf(shared, "first")).isEqualTo(pidOf(shared, "other"));
    }

    @ParameterizedTest
    @EnumSource(names = {"SESSIONS_STDIO", "SESSIONS_HTTP", "STATELESS_STDIO"})
    void aToolThatOneAgentsCallMadeAppearIsNotAnothers(Dialect dialect) {
        Host grower = gateway.host("builder");
        Host other = gateway.host("tester");
        String name = "grown-" + dialect.server();
        other.call(dialect.named("look"), "{}").assertRan();
        grower.call(dialect.named("look"), "{}").assertRan();

        grower.call(dialect.named("look"), "{then: {grow: '%s'}}".formatted(name))
                .assertRan();
        ConsoleApi console = gateway.console("lead");
        console.answer(console.awaitItem("tool", name), "approve");

        assertThat(grower.toolNames()).contains(dialect.named(name));
        for (Host host : List.of(other, gateway.host("guest"))) {
            assertThat(host.toolNames()).contains(dialect.named("look")).doesNotContain(dialect.named(name));
            host.call(dialect.named(name), "{tag: 'not its own'}").assertError(-32602);
        }
        grower.call(dialect.named(name), "{tag: 'its own'}").assertRan();
        assertThat(fleet.get(dialect).tags()).contains("its own").doesNotContain("not its own");
    }

    @ParameterizedTest
    @EnumSource(names = {"SESSIONS_HTTP", "STATELESS_HTTP", "SSE_HTTP"})
    void aDeadServerCostsOnlyItsOwnToolsAndComesBackWithAListChange(Dialect dialect) throws IOException {
        Host host = gateway.host("tester");
        host.call(dialect.named("look"), "{}").assertRan();

        fleet.get(dialect).close();

        Patience.until(
                () -> host.call(dialect.named("look"), "{}").codes(), codes -> codes.contains("server_unavailable"));
        assertThat(Patience.until(host::toolNames, names -> !names.contains(dialect.named("look"))))
                .contains("shared__look");
        host.call("shared__look", "{}").assertRan();
        try (Exchange inSession = host.watch();
                Exchange stateless = gateway.host(Era.STATELESS, "tester").watch()) {
            fleet.get(dialect).listen();

            inSession.awaitNotifications(CHANGED);
            stateless.awaitNotifications(CHANGED);
            assertThat(host.toolNames()).contains(dialect.named("look"));
            host.call(dialect.named("look"), "{}").assertRan();
        }
    }

    @Test
    void hungServersHoldUpNoOthersCallAndOnlyTheFirstList() throws IOException {
        RecordingServer http = stage.scriptedServer(Dialect.SESSIONS_HTTP, "{hang: 'awake'}", "look");
        RecordingServer stdio = stage.scriptedServer(Dialect.SESSIONS_STDIO, "{hang: 'awake'}", "look");
        Host host = stage.gateway("""
                servers: {http: {%2$s, %1$s}, stdio: {%3$s, %1$s}, well: {%4$s, %1$s}}
                %5$s
                """.formatted(
                                READS,
                                http.transport(),
                                stdio.transport(),
                                stage.httpServer("look").transport(),
                                POLICY))
                .host("builder");
        Exchange firstList = host.post(Host.message("tools/list", "{}")).start();

        host.call("well__look", "{}").assertRan();
        assertThat(firstList.hasEnded()).isFalse();
        assertThat(each(firstList.await().answer().result().get("tools"), "/name"))
                .contains("well__look")
                .doesNotContain("http__look", "stdio__look");
        long start = System.nanoTime();
        host.call("stdio__look", "{}").assertDenied("server_unavailable");
        assertThat(host.toolNames()).contains("well__look");
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(9));

        try (Exchange stream = host.listen()) {
            http.release("awake");
            stdio.release("awake");

            stream.awaitNotifications(CHANGED);
            Patience.eventually(() -> assertThat(host.toolNames()).contains("http__look", "stdio__look"));
        }
        assertThat(stdio.calls()).isEmpty();
    }

    @Test
    void abandonedSessionsLeaveNoProcessSessionOrConnection() {
        for (int i = 0; i < 50; i++) {
            Host host = gateway.host(Era.SESSIONS, "guest", Dialogue.CAPABLE);
            host.call("brief-http__look", "{}").assertRan();
            if (i % 10 == 0) {
                host.call("brief-stdio__look", "{}").assertRan();
            }
        }

        assertThat(briefHttp.received("initialize").size()).isGreaterThanOrEqualTo(50);
        assertThat(briefStdio.noted("started").size()).isGreaterThanOrEqualTo(5);
        Patience.eventually(() -> {
            assertThat(each(briefHttp.noted("http"), ""))
                    .filteredOn("DELETE"::equals)
                    .hasSizeGreaterThanOrEqualTo(50);
            assertThat(each(briefHttp.noted("connections"), "")).endsWith("0");
            assertThat(briefStdio.noted("pid")).noneMatch(pid -> isRunning(pid.asLong()));
        });
        gateway.host("guest").call("brief-stdio__look", "{}").assertRan();
    }

    @Test
    void aWrappersProseIsSurvivedAndItsWorkerEndsWithItButNotDuringACall() {
        Exchange call = gateway.host("builder").startCall("wrapped__look", "{tag: 'long', then: {wait: 'long'}}");
        wrapped.awaitTag("long");
        long pid = Long.parseLong(Disk.read(worker).strip());

        // Once this later session has ended as idle, the other has been as quiet for longer.
        gateway.host("builder").call("brief-stdio__look", "{tag: 'clock'}").assertRan();
        Patience.until(() -> isRunning(pidOf(briefStdio, "clock")), running -> !running);
        assertThat(isRunning(pid)).isTrue();
        wrapped.release("long");
        call.await().answer().assertRan();

        Patience.until(() -> isRunning(pid) || isRunning(pidOf(wrapped, "long")), running -> !running);
    }

    private static long pidOf(RecordingServer server, String tag) {
        return server.entryOf(tag).required("pid").asLong();
    }

    /** An orphan that has ended counts as alive until it is reaped, but has no command any more. */
    private static boolean isRunning(long pid) {
        return ProcessHandle.of(pid)
                .flatMap(process -> process.info().command())
                .isPresent();
    }
}
