package dev.plangate.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plangate.document.Json;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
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

        assertThat(bench.waitFor()).as(progress).isZero();
        JsonNode report = Json.parse(bench.getInputStream().readAllBytes());
        assertThat(report.at("/gateway/audited_calls").intValue()).isGreaterThan(Rounds.CONNECTIONS);
        assertThat(report.at("/targets/plangate").propertyNames()).contains("cpu_us_per_call", "added_p99_us");
        assertThat(temp).isEmptyDirectory();
    }

    @Test
    void anAnswerFromSomeoneElseStopsTheRun() throws Exception {
        try (Upstream upstream = new Upstream();
                Load honest = new Load(new Calls(upstream.mark()), "token");
                Load fooled = new Load(new Calls("another server"), "token")) {
            Target target = new Target(Target.DIRECT, upstream.url(), null);

            assertThat(honest.connect(target, 2).callFor(Duration.ZERO, 2)).hasSize(2);
            assertThat(upstream.callsServed()).isEqualTo(2);
            assertThatThrownBy(() -> fooled.connect(target, 1).callFor(Duration.ZERO, 1))
                    .hasMessageContaining("not the server's answer");
        }
    }

    @Test
    void anAnswerMayBeReframedButNotSwapped() {
        Calls calls = new Calls("mark");
        Calls.Call call = calls.make(0);
        String answer = new String(call.answer(), UTF_8);

        assertThat(call.isAnsweredBy((": alive\n\ndata: " + answer + "\n\n").getBytes(UTF_8)))
                .isTrue();
        assertThat(call.isAnsweredBy(calls.make(1).answer())).isFalse();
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
        assertThat(withCpuOverNginx(9, 10, 30).isTooSlow()).isFalse();
        assertThat(withCpuOverNginx(2, 10.1, 11).isTooSlow()).isTrue();
    }

    private static Report withCpuOverNginx(double... ratios) {
        List<Results.Round> ones = List.of(round(1), round(1), round(1));
        List<Results.Round> gateway =
                DoubleStream.of(ratios).mapToObj(BenchTest::round).toList();
        return new Report(
                Json.object(),
                Json.object(),
                new Results(
                        Duration.ZERO,
                        true,
                        Map.of(Target.DIRECT, ones, Target.NGINX, ones, Target.PLANGATE, gateway)));
    }

    private static Results.Round round(double cpu) {
        return new Results.Round(1, cpu, 0, 1, 0, 1, 1, 1);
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
