package dev.plangate.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.audit.FreezeRecords;
import dev.plangate.audit.OutcomeStatus;
import dev.plangate.decision.Decision;
import dev.plangate.grant.Budget;
import dev.plangate.grant.Budget.Measure;
import dev.plangate.grant.Budget.Per;
import dev.plangate.grant.BudgetHolder;
import dev.plangate.grant.BudgetShare;
import dev.plangate.store.Admission.Admitted;
import dev.plangate.store.Freeze.Scope;
import dev.plangate.store.Freeze.Target;
import dev.plangate.store.Shortfall.OverLimit;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What every implementation of {@link Store} must do for budgets and freezes. */
public abstract class BoundsContract extends StoreSuite {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Target BUILDER = new Target(Scope.AGENT, "builder");

    private final FreezeRecords freezeRecords = new FreezeRecords(clock);

    protected abstract StateReader state();

    @Test
    void racingCallsGetExactlyTheLimitAndItOutlivesARestart() {
        BudgetShare call = share(budget(Measure.CALLS, "7", HOUR), "0");
        List<Admission> results = IntStream.range(0, 60).parallel().mapToObj(i -> submit(null, call)).toList().stream()
                .map(CompletableFuture::join)
                .toList();
        assertThat(results).filteredOn(Admitted.class::isInstance).hasSize(7);
        assertThat(Logs.records(log(), "decision")).hasSize(7);

        restart();
        assertThat(refused(call).used()).isEqualTo("7");
        assertThat(state().shortfalls(List.of(call), clock)).hasSize(1);
    }

    @Test
    void amountsAreExactAndTheRefusalSaysWhenEnoughReturns() {
        Budget budget = budget(Measure.AMOUNT, "0.3", HOUR);
        Instant start = clock.instant();
        assertThat(fits(share(budget, "0.1"))).isTrue();
        clock.advance(Duration.ofMinutes(10));
        assertThat(fits(share(budget, "0.2"))).isTrue();

        assertThat(refused(share(budget, "0.0000000000000000000001")).returns()).isEqualTo(start.plus(HOUR));
        assertThat(refused(share(budget, "0.15")).refusal().message())
                .contains("\"limit\"", "Used: 0.3; this call needs 0.15", "2027-01-01T01:10:00Z");
        assertThat(refused(share(budget, "0.31")).refusal().message()).contains("never fit");
        clock.advance(Duration.ofMinutes(50).minusMillis(1));
        assertThat(fits(share(budget, "0.1"))).isFalse();
        clock.advance(Duration.ofMillis(1));
        assertThat(fits(share(budget, "0.1"))).isTrue();
    }

    @Test
    void aRefusalSpendsNoOtherBudgetAndNoUseOfAPlan() {
        BudgetShare calls = share(
                new Budget("other", "rule", Set.of(Per.AGENT), HOUR, Map.of(Measure.CALLS, BigDecimal.ONE), 1), "0");
        Budget money = budget(Measure.AMOUNT, "5", HOUR);
        PlanUse once = new PlanUse(new PlanRef("board", "plan"), "pay", 1, List.of());

        CompletableFuture<Admission> tooMuch = submit(once, calls, share(money, "6"));
        CompletableFuture<Admission> twin = submit(once, calls, share(money, "4"));
        CompletableFuture<Admission> noUseLeft = submit(once, share(money, "1"));

        assertThat(tooMuch.join()).isInstanceOf(Admission.OverBudget.class);
        assertThat(twin.join()).isInstanceOf(Admitted.class);
        assertThat(noUseLeft.join()).isInstanceOf(Admission.Exhausted.class);
        assertThat(store.budgets().shortfalls(List.of(share(money, "1"))).join())
                .isEmpty();
        assertThat(fits(share(money, "1"))).isTrue();
    }

    @Test
    void resultBytesCountWithTheOutcomeAndRefuseOnceSpent() {
        BudgetShare read = share(budget(Measure.RESULT_BYTES, "100", HOUR), "0");
        for (long bytes : List.of(99, 1)) {
            assertThat(fits(read)).isTrue();
            store.calls()
                    .finish(records.outcome("id", OutcomeStatus.OK, Duration.ZERO, bytes), null, List.of(read), bytes)
                    .join();
        }
        assertThat(refused(read).used()).isEqualTo("100");
        clock.advance(HOUR);
        assertThat(fits(read)).isTrue();
    }

    @Test
    void inventedRunsAreRefusedPastTheirNumber() {
        Budget budget = new Budget("runs", "rule", Set.of(Per.RUN), HOUR, Map.of(Measure.CALLS, BigDecimal.TEN), 2);
        Function<String, BudgetShare> inRun =
                run -> new BudgetShare(budget, new BudgetHolder("builder", "", run, ""), BigDecimal.ZERO, null);
        Instant start = clock.instant();
        assertThat(fits(inRun.apply("a"))).isTrue();
        clock.advance(Duration.ofMinutes(5));
        assertThat(fits(inRun.apply("b"))).isTrue();

        BudgetShare third = inRun.apply("c");
        assertThat(submit(null, third).join())
                .isEqualTo(new Admission.OverBudget(List.of(new Shortfall.TooManyRuns(third, 2, start.plus(HOUR)))));
        assertThat(fits(inRun.apply("b"))).isTrue();
        assertThat(fits(new BudgetShare(budget, new BudgetHolder("tester", "", "c", ""), BigDecimal.ZERO, null)))
                .isTrue();
        assertThat(store.budgets().use(budget, 1).join().total()).isEqualTo(3);
        clock.advance(Duration.ofMinutes(55));
        assertThat(fits(third)).isTrue();
    }

    @Test
    void anEditedBudgetKeepsItsUse() {
        assertThat(fits(share(budget(Measure.CALLS, "1", HOUR), "0"))).isTrue();
        BudgetShare raised = share(budget(Measure.CALLS, "2", HOUR), "0");
        assertThat(fits(raised)).isTrue();
        clock.advance(Duration.ofMinutes(10));
        assertThat(fits(raised)).isFalse();
        assertThat(fits(share(budget(Measure.CALLS, "2", Duration.ofDays(1)), "0")))
                .isFalse();
        assertThat(fits(share(budget(Measure.CALLS, "2", Duration.ofMinutes(10)), "0")))
                .isTrue();
    }

    @Test
    void aClockSetBackReturnsNothingAndLocksOutForOneWindowOnly() {
        BudgetShare call = share(budget(Measure.CALLS, "1", HOUR), "0");
        assertThat(fits(call)).isTrue();
        clock.advance(Duration.ofDays(-365));

        assertThat(store.budgets().shortfalls(List.of(call)).join()).hasSize(1);
        clock.advance(HOUR.minusMillis(1));
        assertThat(fits(call)).isFalse();
        clock.advance(Duration.ofMillis(1));
        assertThat(fits(call)).isTrue();
    }

    @Test
    void aFreezeRefusesWhatIsQueuedBehindItAndOutlivesARestart() {
        BudgetShare call = share(budget(Measure.CALLS, "2", HOUR), "0");
        AtomicInteger heard = new AtomicInteger();
        store.freezes()
                .onFreeze(() -> heard.addAndGet(store.freezes().standing().size()));
        Freeze freeze = freezeRecords.order(BUILDER, "lead", "looping");

        CompletableFuture<Admission> before = submit(null, call);
        CompletableFuture<Boolean> frozen = store.freezes().freeze(freeze, freezeRecords.frozen(freeze));
        CompletableFuture<Admission> after = submit(null, call);

        assertThat(before.join()).isInstanceOf(Admitted.class);
        assertThat(frozen.join()).isTrue();
        assertThat(after.join()).isEqualTo(new Admission.Frozen(freeze));
        assertThat(heard).hasValue(1);
        restart();
        assertThat(store.freezes().standing()).containsExactly(freeze).isEqualTo(state().freezes());
        assertThat(fits(call)).isFalse();
        assertThat(lift(BUILDER)).isTrue();
        assertThat(lift(BUILDER)).isFalse();
        assertThat(fits(call)).isTrue();
        assertThat(Logs.records(log(), "freeze"))
                .extracting(json -> json.get("event").asString())
                .containsExactly("frozen", "lifted");
    }

    @ParameterizedTest
    @CsvSource({
        "AGENT, builder, false",
        "AGENT, files, true",
        "SERVER, files, false",
        "SERVER, builder, true",
        "ALL, '', false"
    })
    void aFreezeReachesOnlyItsTarget(Scope scope, String name, boolean passes) {
        Freeze freeze = freezeRecords.order(new Target(scope, name), "lead", null);
        store.freezes().freeze(freeze, freezeRecords.frozen(freeze)).join();
        assertThat(fits()).isEqualTo(passes);
    }

    private void restart() {
        store.close();
        store = open();
    }

    private boolean lift(Target target) {
        return store.freezes()
                .lift(target, freezeRecords.lifted(target, "lead"))
                .join();
    }

    private CompletableFuture<Admission> submit(PlanUse use, BudgetShare... shares) {
        AuditEntry decision = records.decision("builder", null, "session").build(Decision.ALLOW, List.of());
        return store.calls().admit(decision, use, null, null, new CallBounds("builder", "files", List.of(shares)));
    }

    protected boolean fits(BudgetShare... shares) {
        return submit(null, shares).join() instanceof Admitted;
    }

    private OverLimit refused(BudgetShare share) {
        return (OverLimit)
                ((Admission.OverBudget) submit(null, share).join()).shortfalls().get(0);
    }

    static Budget budget(Measure measure, String limit, Duration window) {
        return new Budget(
                "limit", "policy.budgets[0]", Set.of(Per.AGENT), window, Map.of(measure, new BigDecimal(limit)), 1);
    }

    static BudgetShare share(Budget budget, String amount) {
        return new BudgetShare(budget, new BudgetHolder("builder", "", "", ""), new BigDecimal(amount), null);
    }
}
