package dev.plangate.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.it.ConsoleApi;
import dev.plangate.it.Era;
import dev.plangate.it.Exchange;
import dev.plangate.it.Gateway;
import dev.plangate.it.Host;
import dev.plangate.it.Patience;
import dev.plangate.it.RecordingServer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import tools.jackson.databind.JsonNode;

/** Half an hour in which all that a gateway holds comes and goes, and after which it must hold no more. */
final class Soak implements Scenario {
    /** The heap is touched at the start, so that resident memory shows the rest. No collection leaves dead space. */
    private static final String[] JVM = {
        "-Xms96m", "-Xmx96m", "-XX:+AlwaysPreTouch", "-XX:MarkSweepAlwaysCompactCount=1", Outages.FULL_SPEED
    };

    private static final String STDIO_SERVER =
            "%s: {%s, attach: first_use, idle: 3s, tools: {look: {consequence: read}}}";

    @Override
    public void run(Trial trial) throws IOException {
        int periods = trial.size(60, 6);
        Duration period = Duration.ofSeconds(trial.size(30, 10));
        RecordingServer stdio = trial.stage().stdioServer("look");
        Site site = trial.site()
                .set("approvals", "{hold: 50ms, expire: 20s}")
                .set("limits", "{approvals: 1000, session_idle: 20s}");
        Gateway gateway = withServers(site, stdio, 0).gateway().withJvmOptions(JVM);
        // Otherwise each new thread may get an arena of its own, in which freed memory stays resident.
        gateway.with("MALLOC_ARENA_MAX", "2").start();

        List<Footprint> series = new ArrayList<>();
        long began = System.nanoTime();
        for (int number = 1; number <= periods; number++) {
            try (Traffic traffic = site.traffic(4, Duration.ofMillis(100))) {
                reload(gateway, withServers(site, stdio, number).settings());
                crashTheStdioServer(gateway);
                while (System.nanoTime() - began < period.multipliedBy(number).toNanos()) {
                    visit(gateway, trial.random());
                    Trial.pause(Duration.ofMillis(500));
                }
                traffic.awaitMore(Calls.RAN, 1);
            }
            site.checkRecovered();
            endRuns(gateway.console(Site.APPROVER));
            // Their ledgers went with them, so their calls must not be tried again.
            site.calls().takeNewlyAnswered();
            series.add(Footprint.of(gateway.handle(), trial.stage()));
            trial.say("%4d s %s"
                    .formatted(
                            period.toSeconds() * number, series.get(number - 1).amounts()));
        }
        trial.say("the gateway used %d s of CPU"
                .formatted(
                        gateway.handle().info().totalCpuDuration().orElseThrow().toSeconds()));
        trial.say("bytes gained after the warm-up: "
                + series.get(periods - 1).classesGrownMostSince(series.get(periods / 3)));
        assertThat(Footprint.growth(series)).as("what did not stay flat").isEmpty();
    }

    /** Each reload keeps one stdio server, removes another and adds a third. */
    private static Site withServers(Site site, RecordingServer stdio, int reload) {
        return site.set(
                "servers",
                "{%s, %s, %s}"
                        .formatted(
                                Site.serverEntry(site.server().port(), ""),
                                STDIO_SERVER.formatted("lasting", stdio.transport()),
                                STDIO_SERVER.formatted(reload % 2 == 0 ? "even" : "odd", stdio.transport())));
    }

    /** With no signal, which on a slow machine would race with the gateway's own watch on the file. */
    private static void reload(Gateway gateway, String settings) {
        long before = gateway.logged("Reloaded ");
        gateway.configure(settings);
        Patience.until(() -> gateway.logged("Reloaded "), count -> count > before);
    }

    private static void crashTheStdioServer(Gateway gateway) {
        Host host = gateway.host(Era.STATELESS, "tester");
        host.call("lasting__look", "{then: {crash: true}}").assertFaultAfterForwarding("outcome_unknown");
        Patience.eventually(() -> host.call("lasting__look", "{}").assertRan());
    }

    /** A host opens a session and its stream, and works a little. Half of them never end their session. */
    private static void visit(Gateway gateway, Random random) throws IOException {
        Host host = gateway.host("tester");
        try (Exchange stream = host.listen()) {
            host.tools();
            host.call("lasting__look", "{then: {bytes: %d}}".formatted(1 + random.nextInt(20_000)))
                    .assertRan();
            assertThat(stream.hasEnded()).isFalse();
        }
        if (random.nextBoolean()) {
            host.end();
        }
    }

    private static void endRuns(ConsoleApi console) {
        for (JsonNode run : console.get("/runs").expect(200).json().required("items")) {
            if (run.path("run").isString()) {
                console.post("/runs/" + run.required("id").stringValue() + "/end", "{}")
                        .expect(200);
            }
        }
    }
}
