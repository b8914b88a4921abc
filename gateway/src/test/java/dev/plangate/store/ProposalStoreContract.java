package dev.plangate.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.store.ProposalStore.Full;
import dev.plangate.store.ProposalStore.Sealed;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every implementation of {@link ProposalStore} must do. */
public abstract class ProposalStoreContract extends StoreSuite {
    private static final RunRef RUN = new RunRef("builder", null);
    private static final RunRef LABELLED = new RunRef("builder", "nightly");
    private static final RunRef OTHER = new RunRef("other", null);
    private static final Duration LIFE = Duration.ofMinutes(15);
    private static final ProposalStore.Bounds BOUNDS = new ProposalStore.Bounds(3, 4, 6, 2, 2);

    @Test
    void theSameKeyJoinsUntilThePlanIsDetachedRevokedOrExpired() {
        open("key", plan("a", RUN, PlanStatus.PENDING));
        assertThat(idOf(open("key", plan("b", RUN, PlanStatus.PENDING)))).isEqualTo("a");
        assertThat(Logs.records(log(), "login")).hasSize(1);
        store.proposals().detach("a").join();
        assertThat(idOf(open("key", plan("c", RUN, PlanStatus.PENDING)))).isEqualTo("c");
        revoke("c");
        assertThat(idOf(open("key", plan("d", RUN, PlanStatus.PENDING)))).isEqualTo("d");
        clock.advance(LIFE);
        assertThat(idOf(open("key", plan("e", RUN, PlanStatus.PENDING)))).isEqualTo("e");
    }

    @Test
    void ofRacingAnswersOneIsWrittenAndOutlivesARestart() {
        add("a", RUN, PlanStatus.PENDING);
        List<Boolean> taken = IntStream.range(0, 20)
                .parallel()
                .mapToObj(i -> settle("a", PlanStatus.APPROVED))
                .toList();
        assertThat(taken).containsOnlyOnce(true);
        assertThat(Logs.records(log(), "login")).hasSize(2);
        store.close();
        store = open();
        Sealed loaded = store.proposals().load("a").join().orElseThrow();
        assertThat(loaded.plan()).isEqualTo(plan("a", RUN, PlanStatus.APPROVED).plan());
        assertThat(loaded.content()).containsExactly(1);
        assertThat(loaded.token()).containsExactly(2);
    }

    @Test
    void onlyAPendingUnrevokedPlanTakesAnAnswerAndOnlyInTime() {
        add("infeasible", RUN, PlanStatus.INFEASIBLE);
        add("revoked", RUN, PlanStatus.PENDING);
        add("late", RUN, PlanStatus.PENDING);
        revoke("revoked");
        assertThat(settle("infeasible", PlanStatus.APPROVED)).isFalse();
        assertThat(settle("revoked", PlanStatus.APPROVED)).isFalse();
        clock.advance(LIFE);
        assertThat(settle("late", PlanStatus.APPROVED)).isFalse();
        assertThat(ids(store.proposals().overdue(10))).containsExactly("late");
        assertThat(settle("late", PlanStatus.EXPIRED)).isTrue();
        assertThat(ids(store.proposals().overdue(10))).isEmpty();
    }

    @Test
    void eachBoundHoldsForOneAgentAlone() {
        Stream.of("1", "2", "3").forEach(id -> add(id, RUN, PlanStatus.PENDING));
        assertThat(add("4", LABELLED, PlanStatus.PENDING)).isEqualTo(Full.WAITING);
        assertThat(idOf(add("4", RUN, PlanStatus.APPROVED))).isEqualTo("4");
        assertThat(add("5", RUN, PlanStatus.APPROVED)).isEqualTo(Full.RUN);
        Stream.of("5", "6").forEach(id -> add(id, LABELLED, PlanStatus.APPROVED));
        assertThat(add("7", LABELLED, PlanStatus.APPROVED)).isEqualTo(Full.AGENT);
        assertThat(idOf(add("7", OTHER, PlanStatus.PENDING))).isEqualTo("7");
        assertThat(ids(store.proposals().waiting(3))).containsExactly("1", "7", "2");
    }

    @Test
    void pruningKeepsWhatIsLiveAndTheNewestOfEachKindOfEnding() {
        add("live", RUN, PlanStatus.APPROVED);
        add("theirs", OTHER, PlanStatus.INFEASIBLE);
        Stream.of("d1", "d2", "d3").forEach(id -> add(id, RUN, PlanStatus.DENIED));
        Stream.of("i1", "i2", "i3").forEach(id -> add(id, RUN, PlanStatus.INFEASIBLE));
        assertThat(list(null, null, null, null)).containsExactly("i3", "i2", "d3", "d2", "theirs", "live");
    }

    @Test
    void aListSelectsByAgentRunStatusAndPlace() {
        add("old", RUN, PlanStatus.APPROVED);
        clock.advance(LIFE);
        add("revoked", LABELLED, PlanStatus.APPROVED);
        add("theirs", OTHER, PlanStatus.APPROVED);
        revoke("revoked");
        assertThat(list("builder", null, null, null)).containsExactly("revoked", "old");
        assertThat(list(null, "nightly", null, null)).containsExactly("revoked");
        assertThat(list(null, null, PlanStatus.EXPIRED, null)).containsExactly("old");
        assertThat(list(null, null, PlanStatus.REVOKED, null)).containsExactly("revoked");
        assertThat(list(null, null, PlanStatus.APPROVED, null)).containsExactly("theirs");
        assertThat(list(null, null, null, "revoked")).containsExactly("old");
    }

    @Test
    void aRunKeepsItsOwnApprovedPlansInTheOrderOfApproval() {
        add("second", RUN, PlanStatus.PENDING);
        add("first", RUN, PlanStatus.APPROVED);
        add("waiting", RUN, PlanStatus.PENDING);
        add("labelled", LABELLED, PlanStatus.APPROVED);
        add("theirs", OTHER, PlanStatus.APPROVED);
        clock.advance(Duration.ofSeconds(1));
        settle("second", PlanStatus.APPROVED);
        assertThat(store.proposals().kept(RUN, clock.instant()).join())
                .extracting(kept -> kept.plan().id())
                .containsExactly("first", "second");
        assertThat(store.proposals().kept(RUN, clock.instant().plus(LIFE)).join())
                .isEmpty();
    }

    private Sealed plan(String id, RunRef run, PlanStatus state) {
        Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        boolean approved = state == PlanStatus.APPROVED;
        StoredPlan.Ruling ruling = approved ? new StoredPlan.Ruling("lead", now, "Go on.") : null;
        return new Sealed(
                new StoredPlan(new PlanRef("plangate", id), run, "{}", state, now, now.plus(LIFE), ruling, null),
                new byte[] {1},
                approved ? new byte[] {2} : null);
    }

    private ProposalStore.Opening add(String id, RunRef run, PlanStatus state) {
        return open(id, plan(id, run, state));
    }

    private ProposalStore.Opening open(String joinKey, Sealed plan) {
        return store.proposals()
                .openOrJoin(joinKey, plan, BOUNDS, List.of(anyRecord()))
                .join();
    }

    private boolean settle(String id, PlanStatus state) {
        return store.proposals().settle(plan(id, RUN, state), anyRecord()).join();
    }

    private void revoke(String id) {
        PlanRef plan = new PlanRef("plangate", id);
        store.plans().revoke(plan, "lead", records.revocation(plan, "lead")).join();
    }

    private AuditEntry anyRecord() {
        return records.login("lead", true, "127.0.0.1");
    }

    private List<String> list(String agent, String run, PlanStatus status, String before) {
        return ids(store.proposals().list(new ProposalStore.Query(agent, run, status, before, 100)));
    }

    private static List<String> ids(CompletableFuture<List<StoredPlan>> plans) {
        return plans.join().stream().map(StoredPlan::id).toList();
    }

    private static String idOf(ProposalStore.Opening opening) {
        return ((ProposalStore.Opened) opening).plan().id();
    }
}
