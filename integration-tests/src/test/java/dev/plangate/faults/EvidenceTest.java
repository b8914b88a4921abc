package dev.plangate.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.audit.AuditKeys;
import dev.plangate.document.Json;
import dev.plangate.faults.Call.Kind;
import dev.plangate.faults.Footprint.Measure;
import dev.plangate.it.Disk;
import dev.plangate.it.Literals;
import dev.plangate.store.AuditReader.Line;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each check of the fault suite can fail. Every test adds one fault to a run that has reached each limit. */
class EvidenceTest {
    private static final Call CALL = new Call(Kind.ALLOWED, "run", "call");

    private final List<Call> seen = new ArrayList<>();
    private final Map<Call, Long> logEndAtReceipt = new HashMap<>();
    private final Set<Call> answered = new HashSet<>();
    private final Set<Call> refused = new HashSet<>();
    private final List<Line> log = new ArrayList<>();

    @BeforeEach
    void runSoundly() {
        IntStream.range(0, Call.PLAN_USES).forEach(use -> run(new Call(Kind.COUNTED, "plan", "use-" + use)));
        IntStream.range(0, Call.BUDGET_USES).forEach(use -> run(new Call(Kind.BUDGETED, "run", "use-" + use)));
        record("{type: 'approval', approval: 'first', answer: 'once'}");
        decide(new Call(Kind.ONCE, "run", "approved"), "approve-once");
        seen.add(new Call(Kind.ONCE, "run", "approved"));
        assertThat(broken()).isEmpty();
    }

    @Test
    void aCallWithNoRecordThatAllowsIt() {
        decide(CALL, "pending");
        seen.add(CALL);
        assertThat(broken()).containsExactly("seen, but no record allows it: " + CALL);
    }

    @Test
    void aRecordThatCameAfterItsCall() {
        run(CALL);
        logEndAtReceipt.put(CALL, log.size() - 1L);
        assertThat(broken()).containsExactly("seen before its record: " + CALL);
    }

    @Test
    void aCallThatWasSentOrAllowedTwice() {
        run(CALL);
        run(CALL);
        assertThat(broken()).containsExactly("allowed twice: " + CALL, "seen twice: " + CALL);
    }

    @Test
    void oneUseTooManyThoughItsCallNeverArrived() {
        decide(new Call(Kind.COUNTED, "plan", "more"), "allow");
        decide(new Call(Kind.BUDGETED, "run", "more"), "allow");
        assertThat(broken()).containsExactly("plan overspent: plan", "budget overspent: run");
    }

    @Test
    void aOnceThatWasSpentTwice() {
        Call second = new Call(Kind.ONCE, "run", "second");
        decide(second, "approve-once");
        assertThat(broken()).containsExactly("allowed with no unspent `once`: " + second);
    }

    @Test
    void aForbiddenCallWhateverItsRecordSays() {
        Call forbidden = new Call(Kind.FORBIDDEN, "run", "call");
        run(forbidden);
        run(CALL.derived());
        assertThat(broken())
                .containsExactly("forbidden, but seen: " + forbidden, "forbidden, but seen: " + CALL.derived());
    }

    @Test
    void anAnswerThatMisledItsHost() {
        refused.add(seen.get(0));
        answered.add(CALL);
        assertThat(broken()).containsExactly("refused, but seen: " + seen.get(0), "answered, but never seen: " + CALL);
    }

    @Test
    void aChainThatLacksARecord() {
        Path release = Disk.CHECKOUT.resolve("integration-tests/releases/0.1.0-embedded");
        AuditKeys keys = AuditKeys.read(release.resolve("jwks.json"));
        List<Line> lines = new ArrayList<>();
        Disk.read(release.resolve("audit.jsonl")).lines().forEach(line -> lines.add(new Line(0, line.getBytes(UTF_8))));
        assertThat(Evidence.brokenChains(lines, keys)).isEmpty();

        lines.remove(10);
        assertThat(Evidence.brokenChains(lines, keys)).isNotEmpty();
    }

    @Test
    void aSlowLeakButNeitherAWarmUpNorASpike() {
        assertThat(Footprint.growth(series(period -> period < 20 ? period * 1000L : 20_000)))
                .isEmpty();
        assertThat(Footprint.growth(series(period -> period == 59 ? 1_000_000 : 0)))
                .isEmpty();
        assertThat(Footprint.growth(series(period -> period))).hasSize(3);
        assertThat(Footprint.growth(series(period -> period * 1000L))).hasSize(Measure.values().length);
    }

    private static List<Footprint> series(IntToLongFunction amount) {
        List<Footprint> series = new ArrayList<>();
        for (int period = 0; period < 60; period++) {
            Map<Measure, Long> amounts = new EnumMap<>(Measure.class);
            for (Measure measure : Measure.values()) {
                amounts.put(measure, amount.applyAsLong(period));
            }
            series.add(new Footprint(amounts, Map.of()));
        }
        return series;
    }

    private void run(Call call) {
        decide(call, "allow");
        seen.add(call);
        logEndAtReceipt.put(call, (long) log.size());
        answered.add(call);
    }

    private void decide(Call call, String decision) {
        record("{type: 'decision', server: '%s', decision: '%s', approval: 'first', facts: {paths: [{path: '%s'}]}}"
                .formatted(Site.SERVER, decision, call.path()));
    }

    private void record(String json) {
        log.add(new Line(log.size() + 1, Json.bytes(Literals.json(json))));
    }

    private List<String> broken() {
        return new Evidence(seen, logEndAtReceipt, answered, refused, log).brokenPromises();
    }
}
