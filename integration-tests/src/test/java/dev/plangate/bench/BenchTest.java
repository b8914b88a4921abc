package dev.plangate.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.document.Json;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** That the benchmark runs, and would notice cheating. Nothing here depends on speed. */
class BenchTest {
    @Test
    void aShortRunPassesItsChecksAndLeavesNothing(@TempDir Path temp) throws Exception {
        Process bench = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + temp,
                        "-Dplangate.root=" + System.getProperty("plangate.root"),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Bench.class.getName(),
                        "--quick",
                        "--json",
                        "--no-nginx",
                        "--warm-up=0",
                        "--rounds=1")
                .start();
        String progress = new String(bench.getErrorStream().readAllBytes(), UTF_8);

        assertThat(bench.waitFor()).as(progress).isIn(0, 1);
        JsonNode report = Json.parse(bench.getInputStream().readAllBytes());
        assertThat(bench.exitValue()).isEqualTo(report.required("missed").isEmpty() ? 0 : 1);
        assertThat(report.at("/gateway/audited_calls").intValue()).isGreaterThan(Rounds.CONNECTIONS);
        assertThat(report.at("/targets/plangate").propertyNames())
                .contains("cpu_us_per_call", "added_p99_us", "added_p99_at_half_load_us");
        assertThat(temp).isEmptyDirectory();
    }

    @Test
    void anAnswerFromSomeoneElseStopsTheRun() throws Exception {
        try (Upstream upstream = new Upstream();
                Load honest = new Load(new Calls(upstream.mark()), "token");
                Load fooled = new Load(new Calls("another server"), "token")) {
            Target target = new Target(Target.DIRECT, upstream.url(), null);

            assertThat(honest.connect(target, 2).callFor(Duration.ZERO, 2)).hasSize(2);
            upstream.requireServed(2);
            assertThatThrownBy(() -> fooled.connect(target, 1).callFor(Duration.ZERO, 1))
                    .hasMessageContaining("not the server's answer");
        }
    }

    @Test
    void anAnswerMayBeReframedButNotSwapped() {
        Calls calls = new Calls("mark");
        Calls.Call call = calls.make(0, Caller.TOOL, Shape.USUAL);
        String answer = new String(call.answer(), UTF_8);

        assertThat(call.isAnsweredBy((": alive\n\ndata: " + answer + "\n\n").getBytes(UTF_8)))
                .isTrue();
        assertThat(call.isAnsweredBy(calls.make(1, Caller.TOOL, Shape.USUAL).answer()))
                .isFalse();
        assertThat(call.request().length).isBetween(1000, 1150);
    }

    @Test
    void theAuditLogMustHoldEachCallOnce() {
        assertThatCode(() -> tally(decision(0), decision(1), outcome(1), outcome(0)))
                .doesNotThrowAnyException();
        assertThatThrownBy(() -> tally(decision(0), outcome(0))).hasMessageContaining("decisions for 1");
        assertThatThrownBy(() -> tally(decision(0), decision(1), outcome(0))).hasMessageContaining("lacks the outcome");
        assertThatThrownBy(() -> tally(decision(0), decision(0))).hasMessageContaining("unexpected record");
        assertThatThrownBy(() -> tally(outcome(0), decision(0))).hasMessageContaining("unexpected record");
    }

    @Test
    void theMedianRoundDecidesTheVerdict() {
        assertThat(misses(round(3, 2, 9), round(4, 5, 2_001), round(30, 50, 9_000)))
                .isEmpty();
        assertThat(misses(round(2, 2, 1), round(4.1, 2, 1), round(5, 2, 1)))
                .singleElement()
                .asString()
                .startsWith("CPU");
        assertThat(misses(round(1, 2, 1), round(1, 5.1, 1), round(1, 6, 1)))
                .singleElement()
                .asString()
                .contains("p50");
        assertThat(misses(round(1, 2, 1), round(1, 2, 2_002), round(1, 2, 3_000)))
                .singleElement()
                .asString()
                .contains("half load");
    }

    @Test
    void aCallThatHadToWaitIsTimedFromWhenItWasDue() throws Exception {
        try (Upstream upstream = new Upstream();
                Load load = new Load(new Calls(upstream.mark()), "token")) {
            Load.Hosts one = load.connect(new Target(Target.DIRECT, upstream.url(), null), 1);

            // All fall due at once, so each waits for all before it.
            assertThat(one.callAtRate(1e9, 100).toArray()).hasSize(100).isSorted();
            upstream.requireServed(100);
        }
    }

    @Test
    void theManualHasASectionForEachRun(@TempDir Path temp) throws Exception {
        Page page = new Page(Files.copy(Bench.CHECKOUT.resolve("docs/performance.md"), temp.resolve("page.md")));
        for (String section : List.of("calls", "growth", "scale", "start-up")) {
            page.replace(section, "STALE-FIGURES");
            page.replace(section, "figures of " + section);
        }

        assertThat(page.file())
                .content()
                .contains("figures of calls", "figures of start-up", "## Method")
                .doesNotContain("STALE-FIGURES");
    }

    /** nginx takes 1 µs of CPU and adds 1 µs. */
    private static List<String> misses(Results.Round... gateway) {
        Map<String, List<Results.Round>> rounds = Map.of(
                Target.DIRECT, Collections.nCopies(3, round(0, 1, 1)),
                Target.NGINX, Collections.nCopies(3, round(1, 2, 2)),
                Target.PLANGATE, List.of(gateway));
        Report report = new Report(Json.object(), Json.object(), new Results(Duration.ZERO, true, rounds));
        return new Outcome(Json.object(), List.of(), report.goals()).misses();
    }

    private static Results.Round round(double cpu, double p50, double halfLoadP99) {
        return new Results.Round(1, cpu, 0, 1, 0, p50, 1, 1, halfLoadP99);
    }

    private static void tally(String... records) {
        AuditTally tally = new AuditTally();
        tally.addAll(new ByteArrayInputStream(String.join("", records).getBytes(UTF_8)));
        tally.requireExactly(2);
    }

    private static String decision(int call) {
        return """
                {"type":"decision","id":"d%d","decision":"allow","step":"s","facts":{"paths":[{"path":"/note-%d.md"}]}}
                """.formatted(call, call);
    }

    private static String outcome(int call) {
        return """
                {"type":"outcome","decision_id":"d%d","status":"ok"}
                """.formatted(call);
    }
}
