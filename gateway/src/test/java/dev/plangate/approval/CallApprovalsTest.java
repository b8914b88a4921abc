package dev.plangate.approval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.plangate.approval.WaitResult.Denied;
import dev.plangate.approval.WaitResult.GrantedForSession;
import dev.plangate.approval.WaitResult.GrantedOnce;
import dev.plangate.approval.WaitResult.Pending;
import dev.plangate.audit.AuditRecords;
import dev.plangate.audit.SigningNotary;
import dev.plangate.contract.Consequence;
import dev.plangate.decision.Decision;
import dev.plangate.decision.Reason;
import dev.plangate.decision.ReasonCode;
import dev.plangate.io.BufferBudget;
import dev.plangate.key.SigningKey;
import dev.plangate.replica.Cluster;
import dev.plangate.replica.Wire;
import dev.plangate.store.Admission;
import dev.plangate.store.Answer;
import dev.plangate.store.AuditEntry;
import dev.plangate.store.CallKey;
import dev.plangate.store.Logs;
import dev.plangate.store.SessionGrant;
import dev.plangate.store.Store;
import dev.plangate.store.StoreException;
import dev.plangate.store.TestClock;
import dev.plangate.store.sqlite.SqliteAuditReader;
import dev.plangate.store.sqlite.SqliteStore;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@Timeout(30)
class CallApprovalsTest {
    private static final ApprovalLimits LIMITS = new ApprovalLimits(Duration.ofMinutes(1), Duration.ofMinutes(15), 3);
    private static final Reason ASK =
            ReasonCode.APPROVAL_REQUIRED.because("Ask.").under("policy.grants[0].ask");
    private static final AnswerResult DONE = new AnswerResult.Done();

    private final SigningKey key = SigningKey.generate();
    private final TestClock clock = new TestClock();
    private final ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();
    private Store store;
    private CallApprovals approvals;

    @TempDir
    Path dir;

    /** A question in the making. */
    private static final class Call {
        String name = "call";
        String agent = "builder";
        String session = "s1";
        String arguments = "{\"path\":\"/srv/notes.md\"}";
        Consequence consequence = Consequence.ACT;
        List<Reason> reasons = List.of(ASK);
    }

    @BeforeEach
    void start() {
        store = SqliteStore.open(dir, false, new SigningNotary(key, clock), clock);
        approvals = CallApprovals.start(store, key, LIMITS, clock, scheduler);
    }

    @AfterEach
    void stop() {
        approvals.close();
        store.close();
        scheduler.shutdownNow();
        assertThat(Logs.verify(Logs.lines(new SqliteAuditReader(dir)), key).problems())
                .isEmpty();
    }

    @Test
    void theSameCallsShareOneApprovalAndOneOfThemSpendsIt() {
        List<Wait> waits =
                Stream.generate(() -> approvals.ask(question())).limit(10).toList();
        String id = waits.get(0).approvalId().join();
        assertThat(waits)
                .allSatisfy(wait -> assertThat(wait.approvalId().join()).isEqualTo(id));
        WaitingCall item = only(waiting());
        assertThat(item.arguments()).isEqualTo("{\"path\":\"/srv/notes.md\"}");
        assertThat(item.prompt())
                .returns("lead", Prompt::owner)
                .returns(List.of("group:leads"), Prompt::approvers)
                .returns(List.of(ASK), Prompt::reasons);

        assertThat(answer(id, Answer.ONCE)).isEqualTo(DONE);
        assertThat(waits).allSatisfy(wait -> assertThat(wait.result().join()).isEqualTo(new GrantedOnce(id, "lead")));
        assertThat(waits.stream().map(wait -> spend(id)))
                .filteredOn(Admission.Admitted.class::isInstance)
                .hasSize(1);
        assertThat(pending(question())).isNotEqualTo(id);
        assertThat(answer(id, Answer.DENY)).isEqualTo(new AnswerResult.AlreadyAnswered(Answer.ONCE, "lead"));
        JsonNode record = only(approvalRecords());
        assertThat(record.get("shown_digest").asString())
                .isEqualTo(item.prompt().shownDigest());
        assertThat(record.get("person").asString()).isEqualTo("lead");
    }

    @Test
    void aHeldCallGoesOnOnlyOnAReplicaWhoseMemoryIsCurrent() {
        Wire wire = new Wire("a");
        approvals.follow(Cluster.join(wire, key, new BufferBudget(1 << 20, 1, 1), scheduler)
                .memory());
        Wait wait = approvals.ask(question());
        String id = wait.approvalId().join();

        wire.down = true;
        answer(id, Answer.ONCE);

        assertThatThrownBy(wait.result()::join).hasCauseInstanceOf(StoreException.class);
        wire.comeBack();
        assertThat(now(question())).isEqualTo(new GrantedOnce(id, "lead"));
    }

    @Test
    void anAnswerIsKeptAcrossRestartsForThatCallAlone() {
        String id = pending(question());
        restart();
        assertThat(only(waiting()).arguments()).contains("notes.md");
        answer(id, Answer.ONCE);
        restart();
        assertThat(waiting()).isEmpty();
        assertThat(pending(question(call -> call.name = "other"))).isNotEqualTo(id);
        assertThat(now(question(call -> call.session = "reconnected"))).isEqualTo(new GrantedOnce(id, "lead"));
    }

    @Test
    void aCancelledWaitUsesUpNothingAndADenialIsHeardOnce() {
        Wait wait = approvals.ask(question());
        String id = wait.approvalId().join();
        assertThat(wait.result().cancel(false)).isTrue();
        approvals.answer(id, Answer.DENY, "lead", "Not today.").join();
        assertThat(now(question())).isEqualTo(new Denied(id, "lead", "Not today."));
        assertThat(pending(question())).isNotEqualTo(id);
    }

    @Test
    void aHeldCallHearsADenial() {
        Wait wait = approvals.ask(question());
        String id = wait.approvalId().join();
        answer(id, Answer.DENY);
        assertThat(wait.result().join()).isEqualTo(new Denied(id, "lead", null));
        assertThat(spend(id)).isEqualTo(new Admission.ApprovalGone());
    }

    @Test
    void anAnswerThatRacesWithAJoinIsNeverMissed() {
        for (int i = 0; i < 100; i++) {
            String id = pending(question());
            Wait wait = approvals.ask(question());
            answer(id, Answer.ONCE);
            assertThat(wait.result().join()).isEqualTo(new GrantedOnce(id, "lead"));
            spend(id);
        }
    }

    @Test
    void peopleAnsweringAtOnceGiveOneAnswer() {
        List<Answer> answers = List.of(Answer.values());
        String id = pending(question());
        List<AnswerResult> results = IntStream.range(0, 12)
                .mapToObj(i -> approvals.answer(id, answers.get(i % 3), "approver" + i, null))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
        assertThat(results).containsOnlyOnce(DONE);
        int winner = results.indexOf(DONE);
        assertThat(results)
                .containsOnly(DONE, new AnswerResult.AlreadyAnswered(answers.get(winner % 3), "approver" + winner));
        assertThat(approvalRecords()).hasSize(1);
        assertThat(answer("unknown", Answer.ONCE)).isEqualTo(new AnswerResult.Unknown());
    }

    @Test
    void anApprovalDoesNotCoverAReasonThatWasNotShown() {
        String id = pending(question());
        answer(id, Answer.ONCE);
        assertThat(pending(question(call -> call.reasons = List.of(ASK, host("a.example")))))
                .isNotEqualTo(id);
        assertThat(only(waiting()).prompt().reasons()).hasSize(2);
    }

    @Test
    void expiryEndsWaitsAnswersAndTheChanceToAnswer() {
        String answered = pending(question(call -> call.name = "answered"));
        Wait wait = approvals.ask(question());
        String id = wait.approvalId().join();
        clock.advance(LIMITS.expire().minusMillis(1));
        assertThat(answer(answered, Answer.ONCE)).isEqualTo(DONE);
        clock.advance(Duration.ofMillis(1));
        assertThat(waiting()).isEmpty();
        assertThat(answer(id, Answer.ONCE)).isEqualTo(new AnswerResult.Expired());
        assertThat(pending(question(call -> call.name = "answered"))).isNotEqualTo(answered);
        approvals.sweep().join();
        approvals.sweep().join();
        assertThat(wait.result().join()).isEqualTo(new WaitResult.Expired(id));
        assertThat(answer(id, Answer.ONCE)).isEqualTo(new AnswerResult.Expired());
        assertThat(approvalRecords()).map(json -> json.get("answer").asString()).containsExactly("once", "expired");
    }

    @Test
    void aHoldEndsEarlyWhenTheApprovalExpires() {
        String id = pending(question());
        clock.advance(LIMITS.expire().minusMillis(5));
        assertThat(approvals.ask(question()).result().join()).isEqualTo(new WaitResult.Expired(id));
    }

    @Test
    void eachAgentHasALimitThatJoiningDoesNotCount() {
        List<String> ids = Stream.of("a", "b", "c")
                .map(name -> pending(question(call -> call.name = name)))
                .toList();
        assertThat(now(question())).isEqualTo(new WaitResult.OverLimit(3));
        assertThat(pending(question(call -> call.name = "a"))).isEqualTo(ids.get(0));
        pending(question(call -> {
            call.name = "d";
            call.agent = "tester";
        }));
        answer(ids.get(0), Answer.DENY);
        assertThat(now(question())).isInstanceOf(Pending.class);
        assertThat(approvals.waiting(prompt -> prompt.agent().equals("tester")).join())
                .hasSize(1);
    }

    @Test
    void aSessionApprovalCoversOnlyWhatWasShown() {
        Wait wait = approvals.ask(question(call -> call.reasons = List.of(ASK, host("a.example"))));
        String id = wait.approvalId().join();
        assertThat(only(waiting()).prompt().sessionReach())
                .contains("builder", "files/write_file", "only for \"a.example\"", "8 hours");
        answer(id, Answer.SESSION);
        assertThat(wait.result().join()).isEqualTo(new GrantedForSession(id, "lead"));
        restart();
        assertThat(covering(ASK).orElseThrow().approver()).isEqualTo("lead");
        assertThat(covering(ASK, host("a.example"))).isPresent();
        assertThat(covering(ASK, host("b.example"))).isEmpty();
        assertThat(covering(ASK.under("policy.grants[1].ask"))).isEmpty();
        assertThat(covering()).isEmpty();
        assertThat(approvals.sessionApproval("tester", "s1", "files", "digest", Consequence.ACT, List.of(ASK)))
                .isEmpty();
        assertThat(approvals.sessionApproval("builder", "s2", "files", "digest", Consequence.ACT, List.of(ASK)))
                .isEmpty();
        assertThat(approvals.sessionApproval("builder", "s1", "other", "digest", Consequence.ACT, List.of(ASK)))
                .isEmpty();
        assertThat(approvals.sessionApproval("builder", "s1", "files", "changed", Consequence.ACT, List.of(ASK)))
                .isEmpty();
        assertThat(now(question(call -> call.session = "s2"))).isInstanceOf(Pending.class);
    }

    @Test
    void sessionApprovalsAddUpAndLastEightHours() {
        answer(pending(question(call -> call.reasons = List.of(host("a.example")))), Answer.SESSION);
        answer(pending(question(call -> call.reasons = List.of(host("b.example")))), Answer.SESSION);
        clock.advance(Duration.ofHours(8).minusMillis(1));
        assertThat(covering(host("a.example"), host("b.example"))).isPresent();
        clock.advance(Duration.ofMillis(1));
        assertThat(covering(host("a.example"))).isEmpty();
    }

    @Test
    void aSessionApprovalEndsWithItsSessionAndStaysEnded() {
        answer(pending(question()), Answer.SESSION);
        store.sessions().end("s2").join();
        assertThat(covering(ASK)).isPresent();
        store.sessions().end("s1").join();
        assertThat(covering(ASK)).isEmpty();
        answer(pending(question()), Answer.SESSION);
        store.sessions().end("s1").join();
        restart();
        assertThat(covering(ASK)).isEmpty();
    }

    @Test
    void sessionGoesToTheSessionThatAskedLastAndAnotherAsksAgain() {
        Wait earlier = approvals.ask(question(call -> call.session = "s0"));
        String id = earlier.approvalId().join();
        Wait later = approvals.ask(question());
        later.approvalId().join();
        answer(id, Answer.SESSION);
        assertThat(later.result().join()).isEqualTo(new GrantedForSession(id, "lead"));
        assertThat(earlier.result().join()).isEqualTo(new WaitResult.JudgeAgain());
        assertThat(pending(question(call -> call.session = "s0"))).isNotEqualTo(id);
        assertThat(only(waiting()).session()).isEqualTo("s0");
    }

    @Test
    void theOldestSessionApprovalMakesRoom() {
        SessionGrants grants = new SessionGrants(2);
        Function<String, SessionGrant> grant = session ->
                new SessionGrant(session, "builder", session, "files", "digest", List.of(ASK), "lead", Instant.MAX);
        assertThat(grants.add(grant.apply("a"))).isEmpty();
        assertThat(grants.add(grant.apply("b"))).isEmpty();
        assertThat(grants.add(grant.apply("c"))).contains(grant.apply("a"));
        assertThat(List.of("a", "b", "c"))
                .filteredOn(
                        session -> grants.covering("builder", session, "files", "digest", List.of(ASK), clock.instant())
                                .isPresent())
                .containsExactly("b", "c");
    }

    @Test
    void anIrreversibleCallCannotBeApprovedForTheSession() {
        String id = pending(question(call -> call.consequence = Consequence.DELETE));
        assertThat(only(waiting()).prompt().sessionReach()).contains("asks every time");
        assertThat(answer(id, Answer.SESSION)).isEqualTo(new AnswerResult.SessionNotAllowed());
        assertThat(answer(id, Answer.ONCE)).isEqualTo(DONE);
    }

    @Test
    void heldArgumentsAreNeverOnDiskInTheClearAndAreErased() throws IOException {
        String id =
                pending(question(call -> call.arguments = "{\"content\":\"" + "plain-marker ".repeat(5_000) + "\"}"));
        String sealed =
                new String(store.approvals().sealedArguments(id).join().orElseThrow(), StandardCharsets.ISO_8859_1);
        List<String> pieces = IntStream.range(0, sealed.length() / 1000)
                .mapToObj(i -> sealed.substring(i * 1000, i * 1000 + 24))
                .toList();
        String held = everyByteOnDisk();
        assertThat(held.contains("plain-marker")).isFalse();
        assertThat(pieces).anyMatch(held::contains);
        answer(id, Answer.ONCE);
        await().atMost(Duration.ofSeconds(5)).until(() -> pieces.stream().noneMatch(everyByteOnDisk()::contains));
        assertThat(everyByteOnDisk().contains("plain-marker")).isFalse();
    }

    @Test
    void sealedArgumentsOpenOnlyUnderTheirOwnKeyAndApproval() {
        byte[] sealed = new ArgumentSeal(key).seal("a", "{}".getBytes(StandardCharsets.UTF_8));
        assertThat(new ArgumentSeal(key).open("a", sealed)).contains("{}");
        assertThat(new ArgumentSeal(key).open("b", sealed)).isEmpty();
        assertThat(new ArgumentSeal(key).open("a", new byte[3])).isEmpty();
        assertThat(new ArgumentSeal(SigningKey.generate()).open("a", sealed)).isEmpty();
    }

    @Test
    void aListSkipsArgumentsItHasNoRoomForButHidesNoItem() {
        String large = "\"" + "x".repeat(16 << 20) + "\"";
        String id = pending(question(call -> call.arguments = large));
        pending(question(call -> call.name = "small"));
        assertThat(waiting()).map(item -> item.arguments() != null).containsExactly(false, true);
        assertThat(large.equals(approvals.find(id).join().orElseThrow().arguments()))
                .isTrue();
    }

    @Test
    void aListOfHugeReasonsIsCutUntilSomeAreAnswered() {
        List<Reason> huge = List.of(host("x".repeat(5 << 20)));
        List<String> ids = Stream.of("a", "b", "c")
                .map(name -> pending(question(call -> {
                    call.name = name;
                    call.reasons = huge;
                })))
                .toList();
        assertThat(waiting()).map(WaitingCall::id).isEqualTo(ids.subList(0, 2));
        answer(ids.get(0), Answer.DENY);
        assertThat(waiting()).map(WaitingCall::id).isEqualTo(ids.subList(1, 3));
    }

    @Test
    void closingHandsHeldCallsBackAndAFailedStoreFailsTheWait() {
        Wait wait = approvals.ask(question());
        String id = wait.approvalId().join();
        approvals.close();
        assertThat(wait.result().join())
                .isEqualTo(new Pending(id, clock.instant().plus(LIMITS.expire())));
        store.close();
        assertThatThrownBy(() -> now(question())).hasCauseInstanceOf(StoreException.class);
    }

    private void restart() {
        approvals.close();
        store.close();
        start();
    }

    private static Question question() {
        return question(call -> {});
    }

    private static Question question(Consumer<Call> change) {
        Call call = new Call();
        change.accept(call);
        return new Question(
                new CallKey(call.name),
                call.agent,
                "lead",
                null,
                call.session,
                "files",
                "write_file",
                "digest",
                call.consequence,
                call.arguments.getBytes(StandardCharsets.UTF_8),
                call.reasons,
                true,
                List.of("group:leads"));
    }

    private static Reason host(String host) {
        return new Reason("egress_denied", "url", "Ask about " + host + ".", "policy.grants[0].egress", host);
    }

    private WaitResult now(Question question) {
        return approvals.ask(question, Duration.ZERO).result().join();
    }

    private String pending(Question question) {
        return ((Pending) now(question)).approvalId();
    }

    private AnswerResult answer(String id, Answer answer) {
        return approvals.answer(id, answer, "lead", null).join();
    }

    private Admission spend(String id) {
        AuditEntry decision =
                new AuditRecords(clock).decision("builder", null, "s1").build(Decision.APPROVE_ONCE, List.of());
        return store.calls().admit(decision, null, id, null).join();
    }

    private Optional<SessionGrant> covering(Reason... reasons) {
        return approvals.sessionApproval("builder", "s1", "files", "digest", Consequence.ACT, List.of(reasons));
    }

    private List<WaitingCall> waiting() {
        return approvals.waiting(prompt -> true).join();
    }

    private List<JsonNode> approvalRecords() {
        return Logs.records(new SqliteAuditReader(dir), "approval");
    }

    private static <T> T only(List<T> items) {
        assertThat(items).hasSize(1);
        return items.get(0);
    }

    private String everyByteOnDisk() throws IOException {
        StringBuilder all = new StringBuilder();
        try (Stream<Path> files = Files.list(dir)) {
            for (Path file : files.toList()) {
                all.append(Files.readString(file, StandardCharsets.ISO_8859_1));
            }
        }
        return all.toString();
    }
}
