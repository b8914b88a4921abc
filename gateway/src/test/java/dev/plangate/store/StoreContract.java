package dev.plangate.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.plangate.audit.ApprovalSubject;
import dev.plangate.audit.OutcomeStatus;
import dev.plangate.audit.ToolEvent;
import dev.plangate.store.Admission.Admitted;
import dev.plangate.store.Delivery.Fate;
import dev.plangate.store.PlanState.StepState;
import dev.plangate.store.StoredApproval.Reply;
import dev.plangate.store.StoredApproval.State;
import dev.plangate.store.StoredPins.Ruling;
import dev.plangate.store.StoredPins.Version;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every implementation of {@link Store} must do. */
public abstract class StoreContract extends StoreSuite {
    private static final PlanRef PLAN = new PlanRef("board", "release");
    private static final CallKey CALL = new CallKey("call");

    @Test
    void aRecordIsReadableOnceItsFutureCompletes() {
        AuditEntry entry = decision();
        store.append(entry).join();
        assertThat(decisionIds()).containsExactly(entry.id());
        assertThat(store.fault()).isEmpty();
    }

    @Test
    void closingWritesWhatIsQueuedInOrderAndRefusesTheRest() {
        List<AuditEntry> entries = Stream.generate(this::decision).limit(2_500).toList();
        List<CompletableFuture<Void>> writes =
                entries.stream().map(store::append).toList();
        store.close();
        assertThat(writes).allSatisfy(write -> assertThat(write).isCompleted());
        assertThat(decisionIds()).isEqualTo(entries.stream().map(AuditEntry::id).toList());
        assertThatThrownBy(() -> store.append(decision()).join()).hasCauseInstanceOf(StoreException.class);
        assertThatThrownBy(() -> store.plans().state(PLAN).join()).hasCauseInstanceOf(StoreException.class);
        assertThat(store.fault()).isPresent();
    }

    @Test
    void aQuietLogIsSignedWithoutClosing() {
        store.append(decision()).join();
        await().atMost(Duration.ofSeconds(3))
                .until(() -> Logs.verify(Logs.lines(log()), key).unsignedTail() == 0);
    }

    @Test
    void racingCallsGetExactlyTheUsesThereAre() {
        List<Admission> results = IntStream.range(0, 40)
                .parallel()
                .mapToObj(i -> store.calls().admit(decision(), use("write", 3), null, null))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
        assertThat(results).filteredOn(Admitted.class::isInstance).hasSize(3);
        assertThat(results).filteredOn(new Admission.Exhausted(3)::equals).hasSize(37);
        assertThat(decisionIds()).hasSize(3);
    }

    @Test
    void usesOutliveARestartAndBelongToOneIssuerPlanAndStep() {
        assertThat(admit(use("write", 1))).isInstanceOf(Admitted.class);
        restart();
        assertThat(admit(use("write", 1))).isEqualTo(new Admission.Exhausted(1));
        assertThat(admit(use("other", 1))).isInstanceOf(Admitted.class);
        assertThat(admit(new PlanUse(new PlanRef("other", "release"), "write", 1, List.of())))
                .isInstanceOf(Admitted.class);
        assertThat(admit(new PlanUse(new PlanRef("board", "other"), "write", 1, List.of())))
                .isInstanceOf(Admitted.class);
    }

    @Test
    void aStepWaitsUntilThoseBeforeItHaveFinished() {
        PlanUse read = use("read", PlanUse.UNLIMITED);
        PlanUse test = use("test", 1);
        PlanUse write = use("write", 1, "read", "test");
        admit(read);
        admit(test);
        finish(null);
        assertThat(admit(write)).isEqualTo(new Admission.OutOfOrder(List.of("read", "test")));
        finish(read);
        admit(read);
        restart();
        assertThat(store.plans().state(PLAN).join())
                .isEqualTo(
                        new PlanState(false, Map.of("read", new StepState(2, true), "test", new StepState(1, false))));
        assertThat(admit(write)).isEqualTo(new Admission.OutOfOrder(List.of("test")));
        finish(test);
        assertThat(admit(write)).isInstanceOf(Admitted.class);
    }

    @Test
    void revocationStopsAPlanInUseAndOneNeverSeen() {
        PlanRef unseen = new PlanRef("board", "unseen");
        admit(use("write", 5));
        assertThat(revoke(PLAN)).isTrue();
        assertThat(admit(use("write", 5))).isEqualTo(new Admission.Revoked());
        assertThat(revoke(PLAN)).isFalse();
        assertThat(revoke(unseen)).isTrue();
        restart();
        assertThat(store.plans().state(unseen).join().revoked()).isTrue();
        assertThat(admit(new PlanUse(unseen, "write", 1, List.of()))).isEqualTo(new Admission.Revoked());
        assertThat(admit(new PlanUse(new PlanRef("other", "unseen"), "write", 1, List.of())))
                .isInstanceOf(Admitted.class);
        assertThat(Logs.records(log(), "revocation"))
                .extracting(json -> json.get("person").asString())
                .containsExactly("lead", "lead", "lead");
    }

    @Test
    void onlyAnUnspentUnexpiredOnceIsAdmitted() {
        for (String id : List.of("waiting", "denied", "once", "late")) {
            openApproval(id);
        }
        answer("denied", Answer.DENY, null);
        answer("once", Answer.ONCE, null);
        answer("late", Answer.ONCE, null);
        assertThat(spend("once", null)).isInstanceOf(Admitted.class);
        for (String id : List.of("unknown", "waiting", "denied", "once")) {
            assertThat(spend(id, null)).as(id).isEqualTo(new Admission.ApprovalGone());
        }
        clock.advance(Duration.ofMinutes(15));
        assertThat(spend("late", null)).isEqualTo(new Admission.ApprovalGone());
        assertThat(decisionIds()).hasSize(1);
    }

    @Test
    void aRefusalSpendsNeitherTheUseNorTheApproval() {
        openApproval("once");
        answer("once", Answer.ONCE, null);
        assertThat(spend("gone", use("write", 1))).isEqualTo(new Admission.ApprovalGone());
        assertThat(spend("once", use("write", 1, "read"))).isInstanceOf(Admission.OutOfOrder.class);
        assertThat(spend("once", use("write", 1))).isInstanceOf(Admitted.class);
    }

    @Test
    void heldArgumentsGoWhenTheWaitEnds() {
        openApproval("answered");
        openApproval("expired");
        assertThat(store.approvals().sealedArguments("answered").join()).contains(new byte[] {1, 2, 3});
        answer("answered", Answer.ONCE, null);
        assertThat(store.approvals().expire("expired", decision()).join()).isTrue();
        assertThat(store.approvals().expire("answered", decision()).join()).isFalse();
        assertThat(store.approvals().sealedArguments("answered").join()).isEmpty();
        assertThat(store.approvals().sealedArguments("expired").join()).isEmpty();
    }

    @Test
    void aFailingWriteLeavesTheOthersUnharmed() {
        store.sessions().create(session("taken", "builder"), 9).join();
        List<CompletableFuture<Admission>> good = new ArrayList<>();
        List<CompletableFuture<?>> bad = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            good.add(store.calls().admit(decision(), use("write", 20), null, null));
            bad.add(store.sessions().create(session("taken", "builder"), 9));
        }
        assertThat(good).allSatisfy(write -> assertThat(write.join()).isInstanceOf(Admitted.class));
        assertThat(bad).allSatisfy(write -> assertThatThrownBy(write::join).hasCauseInstanceOf(StoreException.class));
        assertThat(store.plans().state(PLAN).join().step("write").uses()).isEqualTo(20);
        assertThat(decisionIds()).hasSize(20);
        assertThat(store.fault()).isEmpty();
    }

    @Test
    void anUndeliveredCallIsKnownUntilARepeatIsDelivered() {
        track(store, CALL).settle(Fate.UNDELIVERED);
        assertThat(store.calls().isUndelivered(CALL)).isTrue();
        assertThat(store.calls().isUndelivered(new CallKey("other"))).isFalse();
        track(store, CALL).settle(Fate.NEVER_SENT);
        restart();
        assertThat(store.calls().isUndelivered(CALL)).isTrue();
        track(store, CALL).settle(Fate.DELIVERED);
        assertThat(store.calls().isUndelivered(CALL)).isFalse();
        restart();
        assertThat(store.calls().isUndelivered(CALL)).isFalse();
    }

    @Test
    void identicalCallsSideBySideAreNoRepeats() {
        Delivery first = track(store, CALL);
        Delivery second = track(store, CALL);
        assertThat(store.calls().isUndelivered(CALL)).isFalse();
        first.settle(Fate.UNDELIVERED);
        second.settle(Fate.DELIVERED);
        assertThat(store.calls().isUndelivered(CALL)).isTrue();
    }

    @Test
    void onlyTheFirstWordOnADeliveryCounts() {
        Delivery delivery = track(store, CALL);
        delivery.settle(Fate.DELIVERED);
        delivery.settle(Fate.UNDELIVERED);
        assertThat(store.calls().isUndelivered(CALL)).isFalse();
    }

    @Test
    void aCallInFlightIsUndeliveredForAnHourAfterARestart() {
        track(store, CALL);
        clock.advance(Duration.ofDays(1));
        restart();
        clock.advance(Duration.ofMinutes(59));
        restart();
        assertThat(store.calls().isUndelivered(CALL)).isTrue();
        clock.advance(Duration.ofMinutes(1));
        assertThat(store.calls().isUndelivered(CALL)).isFalse();
    }

    @Test
    void sessionsAreLimitedForEachAgent() {
        SessionStore sessions = store.sessions();
        assertThat(sessions.create(session("a", "builder"), 1).join()).isTrue();
        assertThat(sessions.create(session("b", "builder"), 1).join()).isFalse();
        assertThat(sessions.find("b").join()).isEmpty();
        assertThat(sessions.create(session("c", "tester"), 1).join()).isTrue();
        assertThat(sessions.end("a").join()).isTrue();
        assertThat(sessions.end("a").join()).isFalse();
        assertThat(sessions.create(session("b", "builder"), 1).join()).isTrue();
        restart();
        assertThat(store.sessions().find("b").join()).contains(session("b", "builder"));
    }

    @Test
    void aSessionFromAClockThatRanAheadStillExpires() {
        store.sessions().create(session("ahead", "builder"), 9).join();
        clock.advance(Duration.ofDays(-365));
        assertThat(store.sessions().expireIdle(Duration.ofMinutes(30)).join()).isEmpty();

        clock.advance(Duration.ofMinutes(31));

        assertThat(store.sessions().expireIdle(Duration.ofMinutes(30)).join()).containsExactly("ahead");
    }

    @Test
    void aTouchKeepsASessionAndItsGrantsFromExpiring() {
        List<String> heard = new CopyOnWriteArrayList<>();
        store.sessions().onEnded(heard::add);
        for (String id : List.of("idle", "busy")) {
            store.sessions().create(session(id, "builder"), 9).join();
            openApproval(id);
            answer(
                    id,
                    Answer.SESSION,
                    new SessionGrant(
                            id,
                            "builder",
                            id,
                            "files",
                            "digest",
                            List.of(),
                            "lead",
                            clock.instant().plusSeconds(9_999)));
        }
        clock.advance(Duration.ofMinutes(31));
        store.sessions().touch("busy");
        assertThat(store.sessions().find("busy").join().orElseThrow().lastSeen())
                .isEqualTo(clock.instant());
        assertThat(store.sessions().expireIdle(Duration.ofMinutes(30)).join()).containsExactly("idle");
        assertThat(heard).containsExactly("idle");
        assertThat(store.approvals().grants().join())
                .extracting(SessionGrant::session)
                .containsExactly("busy");
        clock.advance(Duration.ofMinutes(1));
        store.sessions().touch("busy");
        restart();
        assertThat(store.sessions().find("busy").join().orElseThrow().lastSeen())
                .isEqualTo(clock.instant());
    }

    @Test
    void pinsKeepEachVersionAndOneApproval() {
        Instant first = clock.instant();
        pin(new PinChange.Listed("files"), new PinChange.Listed("empty"), seen("v1"), approved("v1"));
        clock.advance(Duration.ofDays(1));
        Instant second = clock.instant();
        pin(seen("v1"), seen("v2"), seen("v3"), approved("v2"), new PinChange.Denied("files", "write", "v3", "lead"));
        restart();
        StoredPins pins = store.pins().load().join();
        assertThat(pins.listedServers()).containsExactlyInAnyOrder("files", "empty");
        assertThat(pins.pins())
                .containsExactly(new StoredPins.Pin(
                        "files",
                        "write",
                        List.of(
                                new Version("v1", "{}", first, null, null, null, null),
                                new Version("v2", "{}", second, new Ruling("lead", second, null), null, null, null),
                                new Version("v3", "{}", second, null, new Ruling("lead", second, null), null, null))));
        assertThat(Logs.records(log(), "tool")).hasSize(2);
    }

    @Test
    void pinsAreWrittenWhollyOrNotAtAll() {
        assertThatThrownBy(() -> pin(new PinChange.Listed("files"), seen("v1"), approved("v2")))
                .hasMessageContaining("never seen");
        assertThat(store.pins().load().join()).isEqualTo(new StoredPins(Set.of(), List.of()));
        assertThat(Logs.records(log(), "tool")).isEmpty();
    }

    @Test
    void aToolThatKeepsChangingCannotPushOutItsApprovedVersion() {
        pin(seen("good"), approved("good"));
        pin(IntStream.range(0, 200).mapToObj(i -> seen("v" + i)).toArray(PinChange[]::new));
        StoredPins.Pin pin = store.pins().load().join().pins().get(0);
        assertThat(pin.approved()).extracting(StoredPins.Version::digest).containsExactly("good");
        assertThat(pin.versions())
                .hasSize(PinStore.VERSIONS_KEPT + 1)
                .last()
                .extracting(Version::digest)
                .isEqualTo("v199");
    }

    @Test
    void noVersionThatWasRuledOnIsEverPushedOut() {
        pin(seen("replaced"), approved("replaced"), seen("good"), approved("good"), seen("bad"), seen("half"));
        pin(new PinChange.Denied("files", "write", "bad", "lead"), endorsed("half"), seen("ignored"));
        pin(IntStream.range(0, 200).mapToObj(i -> seen("v" + i)).toArray(PinChange[]::new));
        assertThat(versions())
                .extracting(Version::digest)
                .hasSize(PinStore.VERSIONS_KEPT + 4)
                .startsWith("replaced", "good", "bad", "half", "v" + (200 - PinStore.VERSIONS_KEPT));
    }

    @Test
    void anEndorsementLastsUntilTheVersionIsRuledOn() {
        pin(seen("v1"), endorsed("v1"), seen("v2"), endorsed("v2"));
        restart();
        assertThat(versions()).extracting(Version::endorsed).containsOnly(new StoredPins.Endorsement("first", "c1"));
        pin(approved("v1"), new PinChange.Denied("files", "write", "v2", "lead"));
        assertThat(versions()).extracting(Version::endorsed).containsOnlyNulls();
        assertThatThrownBy(() -> pin(endorsed("v3"))).hasMessageContaining("never seen");
    }

    @Test
    void aVersionsTermsOutlastItsApprovalAndItsReasonDoesNot() {
        StoredPins.Terms terms = new StoredPins.Terms("{\"b\":1,\"a\":1.0}", "rulebook");
        pin(
                seen("v1"),
                new PinChange.Approved("files", "write", "v1", "lead", Set.of(), "It quotes an attack."),
                new PinChange.Accepted("files", "write", "v1", terms));
        restart();
        assertThat(versions().get(0).approved()).isEqualTo(new Ruling("lead", clock.instant(), "It quotes an attack."));
        pin(seen("v2"), approved("v2"));
        assertThat(versions().get(0).terms()).isEqualTo(terms);
        pin(approved("v1"));
        assertThat(versions().get(0).approved()).isEqualTo(new Ruling("lead", clock.instant(), null));
    }

    private List<Version> versions() {
        return store.pins().load().join().pins().get(0).versions();
    }

    private static PinChange endorsed(String digest) {
        return new PinChange.Endorsed("files", "write", digest, "first", "c1");
    }

    private void restart() {
        store.close();
        store = open();
    }

    private static PlanUse use(String step, long maxCalls, String... after) {
        return new PlanUse(PLAN, step, maxCalls, List.of(after));
    }

    private Admission admit(PlanUse use) {
        return spend(null, use);
    }

    private Admission spend(String approval, PlanUse use) {
        return store.calls().admit(decision(), use, approval, null).join();
    }

    private void finish(PlanUse finished) {
        store.calls()
                .finish(records.outcome("id", OutcomeStatus.OK, Duration.ZERO, 0), finished)
                .join();
    }

    private boolean revoke(PlanRef plan) {
        return store.plans()
                .revoke(plan, "lead", records.revocation(plan, "lead"))
                .join();
    }

    private void openApproval(String id) {
        Instant now = clock.instant();
        StoredApproval approval = new StoredApproval(
                id,
                new CallKey(id),
                "builder",
                "session",
                "{}",
                3,
                now,
                now.plus(Duration.ofMinutes(15)),
                State.WAITING,
                null);
        assertThat(store.approvals()
                        .openOrJoin(approval, new byte[] {1, 2, 3}, 9)
                        .join())
                .contains(approval);
    }

    private void answer(String id, Answer answer, SessionGrant grant) {
        Reply reply = new Reply(answer, "lead", null);
        AuditEntry entry = records.approvalAnswered(
                new ApprovalSubject(id, "builder", null, "session", "files", "write", "shown"), reply);
        assertThat(store.approvals().answer(id, reply, grant, entry).join()).isPresent();
    }

    private StoredSession session(String id, String agent) {
        return new StoredSession(id, agent, "/mcp", "2025-11-25", "{\"roots\":{}}", clock.instant(), clock.instant());
    }

    private static PinChange seen(String digest) {
        return new PinChange.Seen("files", "write", digest, "{}");
    }

    private static PinChange approved(String digest) {
        return new PinChange.Approved("files", "write", digest, "lead", Set.of(), null);
    }

    private void pin(PinChange... changes) {
        store.pins()
                .write(
                        List.of(changes),
                        List.of(records.tool(
                                ToolEvent.APPROVED,
                                "files",
                                "write",
                                "v1",
                                null,
                                "lead",
                                new ToolEvent.Details(null, List.of(), null, null))))
                .join();
    }
}
