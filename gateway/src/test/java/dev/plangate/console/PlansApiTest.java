package dev.plangate.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.plangate.approval.Arrival;
import dev.plangate.approval.ItemKind;
import dev.plangate.approval.KeptPlan;
import dev.plangate.approval.Obstacle;
import dev.plangate.approval.Submission;
import dev.plangate.audit.AuditRecords;
import dev.plangate.catalog.Ruling;
import dev.plangate.document.Json;
import dev.plangate.plan.SignedPlan;
import dev.plangate.plan.Step;
import dev.plangate.store.Freeze;
import dev.plangate.store.PlanStatus;
import dev.plangate.store.RunRef;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Proposals as people meet them, over a real store and catalog. The test plays the agents. */
@Timeout(60)
class PlansApiTest {
    private static final RunRef RUN = new RunRef("builder", null);
    private static final String SETTINGS = """
            limits: {approvals: 3}
            policy:
              grants:
                - {to: ['*'], tools: [files/read, files/write], unattended: true}
                - {to: ['*'], tools: [files/publish], approvers: ['group:leads']}
            """;
    private static final String READ = "{'id': 'read', 'server': 'files', 'tool': 'read'}";
    private static final String WRITE = "{'id': 'write', 'server': 'files', 'tool': 'write', 'max_calls': 5}";
    private static final String PUBLISH = "{'id': 'publish', 'server': 'files', 'tool': 'publish'}";
    private static final String CHAT = "{'id': 'chat', 'need': 'post a note to the team'}";

    private RunningConsole console;
    private Visitor owner;

    @TempDir
    Path dir;

    @BeforeEach
    void start() throws IOException {
        console = new RunningConsole(dir, SETTINGS);
        offerApproved("First.");
        owner = console.bearer("owner");
    }

    @AfterEach
    void stop() {
        console.close();
    }

    @Test
    void aBareApprovalSignsTheCardThatWasShownAndKeepsItForTheRun() {
        assertThat(kept()).isEmpty();
        String id = propose("Write", READ, WRITE);
        JsonNode item = owner.get("/api/v1/approvals").is(200).json().at("/items/0");
        assertThat(item.path("kind").asString()).isEqualTo("plan");
        assertThat(item.path("goal").asString()).isEqualTo("Write");
        assertThat(kept()).isEmpty();

        owner.answer(id, "once").fails(400, "wrong_answer");
        owner.answer(id, "approve").is(200);

        SignedPlan signed = kept().get(0).plan();
        assertThat(signed.id()).isEqualTo(id);
        assertThat(signed.approver()).isEqualTo("owner");
        assertThat(signed.steps()).extracting(Step::id).containsExactly("read", "write");
        assertThat(console.plans
                        .kept()
                        .of(new RunRef("builder", "other"))
                        .join()
                        .all())
                .isEmpty();
        assertThat(console.records("approval").get(0).path("shown_digest")).isEqualTo(item.path("card_digest"));
        assertThat(owner.waitingIds()).isEmpty();
        String token = console.plans.token("builder", id).join().orElseThrow();
        assertThat(owner.get("/api/v1/plans/" + id).is(200).text()).doesNotContain(token);
    }

    @Test
    void editsAreSignedOnlyUnderTheDigestOfTheEditedCard() {
        String id = propose("Write", READ, WRITE);
        String edits = json("{'drop': ['read'], 'max_calls': {'write': 2}, 'expires_in': '10m'}");
        JsonNode whole = show(id).path("card_digest");
        JsonNode edited = owner.post("/api/v1/plans/" + id + "/preview", edits)
                .is(200)
                .json()
                .path("card_digest");
        owner.post("/api/v1/plans/" + id + "/preview", json("{'max_calls': {'write': 6}}"))
                .fails(400, "wrong_answer");

        approve(id, whole, edits).fails(409, "card_changed");
        approve(id, edited, "{}").fails(409, "card_changed");
        assertThat(kept()).isEmpty();
        approve(id, edited, edits).is(200);

        SignedPlan signed = kept().get(0).plan();
        assertThat(signed.steps()).extracting(Step::id).containsExactly("write");
        assertThat(signed.steps().get(0).maxCalls()).isEqualTo(2);
        assertThat(signed.expiry().getEpochSecond())
                .isEqualTo(console.clock.instant().getEpochSecond() + 600);
        assertThat(console.records("approval").get(0).path("shown_digest")).isEqualTo(edited);
        assertThat(show(id).path("card_digest")).isEqualTo(edited);
    }

    @Test
    void aToolThatChangedAfterTheProposalNeedsTheNewCardToBeRead() {
        String id = propose("Write", WRITE);
        JsonNode first = show(id).path("card_digest");
        offerApproved("Second.");

        owner.answer(id, "approve").fails(409, "card_changed");
        approve(id, first, "{}").fails(409, "card_changed");
        assertThat(kept()).isEmpty();
        approve(id, show(id).path("card_digest"), "{}").is(200);
        assertThat(kept()).hasSize(1);
    }

    @Test
    void aPlanThatIsOrHasBecomeInfeasibleTakesNoApproval() {
        String never = propose("Chat", WRITE, CHAT);
        String later = propose("Write", WRITE);
        assertThat(owner.waitingIds()).containsExactly(later);
        JsonNode digest = show(later).path("card_digest");
        console.offer("Changed, and not approved.", "read", "write", "publish");

        assertThat(owner.answer(never, "approve").fails(409, "infeasible")).contains("chat");
        approve(never, show(never).path("card_digest"), json("{'drop': ['chat']}"))
                .fails(409, "infeasible");
        approve(later, digest, "{}").fails(409, "infeasible");
        assertThat(owner.get("/api/v1/approvals/" + never).is(200).json().path("answers"))
                .isEmpty();
        assertThat(status(later)).isEqualTo(PlanStatus.INFEASIBLE);
        assertThat(kept()).isEmpty();
        assertThat(owner.waitingIds()).isEmpty();
    }

    @Test
    void onlyAPersonWhomEveryInvolvedGrantAcceptsMayAnswer() {
        String leads = propose("Publish", PUBLISH);
        String both = propose("Both", WRITE, PUBLISH);
        String usual = propose("Write", WRITE);
        Visitor lead = console.bearer("lead");

        for (String person : List.of("owner", "approver", "admin", "auditor")) {
            console.bearer(person).answer(leads, "approve").fails(403, "forbidden");
            console.bearer(person).answer(both, "approve").fails(403, "forbidden");
        }
        lead.answer(both, "approve").fails(403, "forbidden");
        lead.answer(usual, "deny").fails(403, "forbidden");
        lead.get("/api/v1/plans/" + usual).fails(403, "forbidden");
        lead.post("/api/v1/plans/" + usual + "/revoke", "").fails(403, "forbidden");
        lead.post("/api/v1/plans?agent=builder", plan("Mine", WRITE)).fails(403, "forbidden");
        console.bearer("builder").answer(usual, "approve").fails(401, "unauthorized");
        assertThat(lead.get("/api/v1/plans").json().findValuesAsString("id")).containsExactly(leads);
        assertThat(console.bearer("auditor").waitingIds()).containsExactly(leads, both, usual);
        assertThat(kept()).isEmpty();

        lead.answer(leads, "approve").is(200);
        assertThat(kept()).hasSize(1);
        lead.post("/api/v1/plans/" + leads + "/revoke", "").is(200);
        assertThat(kept().get(0).revoked()).isTrue();
        assertThat(console.plans.token("builder", leads).join()).isEmpty();
    }

    @Test
    void ofTwoAnswersAtOnceOneStandsAndTheOtherIsToldWhoseAndWhat() {
        for (int round = 0; round < 5; round++) {
            String path = "/api/v1/approvals/" + propose("Round " + round, WRITE);
            var approving = owner.start("POST", path, json("{'answer': 'approve'}"));
            var denying = console.bearer("approver").start("POST", path, json("{'answer': 'deny'}"));
            boolean approved = approving.join().status() == 200;
            Visitor.Reply loser = approved ? denying.join() : approving.join();
            (approved ? approving : denying).join().is(200);
            loser.fails(409, "already_answered");
            assertThat(loser.json().path("answered_by").asString()).isEqualTo(approved ? "owner" : "approver");
            assertThat(loser.json().path("answer").asString()).isEqualTo(approved ? "approve" : "deny");
        }
        assertThat(console.records("approval")).hasSize(5);
    }

    @Test
    void aRepeatJoinsItsPlanUntilADenialHasBeenHeard() {
        String id = propose("Write", WRITE);
        assertThat(propose("Write", WRITE)).isEqualTo(id);
        owner.answer(id, "deny").is(200);
        assertThat(propose("Write", WRITE)).isEqualTo(id);
        assertThat(status(id)).isEqualTo(PlanStatus.DENIED);

        String again = propose("Write", WRITE);
        assertThat(again).isNotEqualTo(id);
        owner.answer(again, "approve").is(200);
        assertThat(propose("Write", WRITE)).isEqualTo(again);
    }

    @Test
    void aWaiterHearsTheAnswerAndAnotherAgentHearsNothing() {
        String id = propose("Write", WRITE);
        var waiting = console.plans.await("builder", id, Duration.ofMinutes(1), new CompletableFuture<>());
        assertThatThrownBy(() -> console.plans
                        .await("other", id, Duration.ofMinutes(1), new CompletableFuture<>())
                        .join())
                .hasCauseInstanceOf(Obstacle.class);
        assertThat(waiting).isNotDone();
        owner.post("/api/v1/approvals/" + id, json("{'answer': 'approve', 'note': 'Be brief.'}"))
                .is(200);
        assertThat(waiting.join().stored().ruling().note()).isEqualTo("Be brief.");
        assertThatThrownBy(() -> console.plans.token("other", id).join()).hasCauseInstanceOf(Obstacle.class);
    }

    @Test
    void plansExpireByTheClockWhetherAnsweredOrNot() {
        String unanswered = propose("Late", WRITE);
        String approved = propose("In time", WRITE);
        owner.answer(approved, "approve").is(200);
        console.clock.advance(RunningConsole.EXPIRY);
        owner.answer(unanswered, "approve").fails(409, "expired");
        assertThat(status(unanswered)).isEqualTo(PlanStatus.EXPIRED);
        assertThat(status(approved)).isEqualTo(PlanStatus.APPROVED);
        await().until(() -> console.records("approval").stream()
                .anyMatch(record -> record.path("answer").asString().equals("expired")));

        console.clock.advance(Duration.ofMinutes(45));
        assertThat(status(approved)).isEqualTo(PlanStatus.EXPIRED);
        assertThat(kept().get(0).isInForceAt(console.clock.instant())).isFalse();
    }

    @Test
    void anAmendmentShowsAndSignsOnlyWhatItAdds() {
        owner.answer(propose("Write", WRITE), "approve").is(200);
        String id = propose("Write and read", WRITE, READ);
        assertThat(show(id).path("amendment").asBoolean()).isTrue();
        assertThat(show(id).path("progress").findValuesAsString("step")).containsExactly("read");
    }

    @Test
    void approvingOnePlanChangesTheCardOfAnotherThatWaitsButNotItsSteps() {
        String first = propose("First", READ, WRITE);
        String second = propose("Second", READ, WRITE.replace("5", "1"));
        JsonNode shown = show(second);
        owner.answer(first, "approve").is(200);
        approve(second, shown.path("card_digest"), "{}").is(409);
        assertThat(show(second).at("/card/steps")).isEqualTo(shown.at("/card/steps"));
        approve(second, show(second).path("card_digest"), "{}").is(200);
        assertThat(kept()).extracting(plan -> plan.plan().id()).containsExactly(first, second);
    }

    @Test
    void aFloodIsBoundedAndSoIsWhatIsKeptOfInfeasiblePlans() {
        List<Submission> flood = IntStream.range(0, 10)
                .mapToObj(i -> console.plans.propose(RUN, null, Json.parse(plan("Flood " + i, WRITE))))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
        assertThat(flood).filteredOn(Submission.Taken.class::isInstance).hasSize(3);
        assertThat(((Submission.Refused) flood.get(9)).reason().message()).contains("limits.approvals allows (3)");
        IntStream.range(0, 105).forEach(i -> propose("Chat " + i, CHAT));
        assertThat(owner.get("/api/v1/plans?status=infeasible&limit=1000")
                        .json()
                        .path("items"))
                .hasSize(100);
        assertThat(owner.waitingIds()).hasSize(3);
    }

    @Test
    void aFrozenAgentProposesNothingAndAnotherFreezeDoesNotStopIt() {
        freeze(Freeze.Scope.AGENT, "other");
        String id = propose("Before", WRITE);
        freeze(Freeze.Scope.AGENT, "builder");
        owner.post("/api/v1/plans?agent=builder", plan("After", WRITE)).fails(403, "frozen");
        assertThat(owner.waitingIds()).containsExactly(id);
    }

    @Test
    void eachNewCallPlanAndToolIsAnnouncedOnce() {
        List<Arrival> heard = new CopyOnWriteArrayList<>();
        console.arrivals().listen(heard::add);
        String plan = propose("Write", WRITE);
        propose("Write", WRITE);
        propose("Chat", CHAT);
        String call = console.hold("{}");
        console.offer("First.", "read", "write", "publish", "fresh");
        assertThat(heard)
                .extracting(Arrival::id)
                .containsExactly(plan, call, console.tool("fresh").id());
        assertThat(heard).extracting(Arrival::kind).containsExactly(ItemKind.PLAN, ItemKind.CALL, ItemKind.TOOL);
    }

    @Test
    void badInputIsNamedAndStoresNothing() {
        Visitor.Reply malformed =
                owner.post("/api/v1/plans?agent=builder", plan("Typo", WRITE.replace("max_calls", "max_cals")));
        assertThat(malformed.fails(400, "malformed_plan")).contains("\"write\"", "max_cals", "max_calls");
        owner.post("/api/v1/plans?agent=builder", "{").fails(400, "bad_request");
        owner.post("/api/v1/plans", plan("Whose?", WRITE)).fails(400, "bad_request");
        assertThat(console.bearer("admin")
                        .post("/api/v1/plans?agent=bilder", plan("Typo", WRITE))
                        .fails(404, "not_found"))
                .contains("builder");
        owner.get("/api/v1/plans?status=waiting").fails(400, "bad_request");
        owner.get("/api/v1/plans?limit=0").fails(400, "bad_request");
        owner.get("/api/v1/plans/plan-none").fails(404, "not_found");
        approve(console.hold("{}"), Json.parse("\"digest\""), "{}").fails(400, "wrong_answer");
        assertThat(owner.get("/api/v1/plans").json().path("items")).isEmpty();
    }

    private void freeze(Freeze.Scope scope, String name) {
        Freeze freeze = new Freeze(new Freeze.Target(scope, name), "admin", null, console.clock.instant());
        console.store
                .freezes()
                .freeze(freeze, new AuditRecords(console.clock).login("admin", true, "127.0.0.1"))
                .join();
    }

    private void offerApproved(String description) {
        console.offer(description, "read", "write", "publish");
        for (String tool : List.of("read", "write", "publish")) {
            console.catalog
                    .rule(console.tool(tool).id(), new Ruling(true, "admin", null))
                    .join();
        }
    }

    private String propose(String goal, String... steps) {
        return console.propose(plan(goal, steps));
    }

    private JsonNode show(String id) {
        return owner.get("/api/v1/plans/" + id).is(200).json();
    }

    private Visitor.Reply approve(String id, JsonNode digest, String edits) {
        return owner.post(
                "/api/v1/approvals/" + id,
                json("{'answer': 'approve', 'card_digest': %s, 'edits': %s}").formatted(digest, edits));
    }

    private PlanStatus status(String id) {
        return console.plans
                .await("builder", id, Duration.ZERO, new CompletableFuture<>())
                .join()
                .status();
    }

    private List<KeptPlan> kept() {
        return console.plans.kept().of(RUN).join().all();
    }

    private static String plan(String goal, String... steps) {
        return json("{'goal': '" + goal + "', 'steps': [" + String.join(", ", steps) + "]}");
    }

    private static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }
}
