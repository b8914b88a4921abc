package dev.plangate.it;

import static dev.plangate.it.Literals.each;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** A person answers while the call is still held. The hold is longer than any test. */
class HeldCallTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static final Issuer BOARD = Issuer.create("board", "EdDSA");
    private static final String PROGRESS = "notifications/progress";

    private static RecordingServer server;
    private static Gateway gateway;
    private static ConsoleApi lead;

    @BeforeAll
    static void start() {
        server = stage.stdioServer("look", "save", "remove");
        gateway = stage.gateway("""
                servers:
                  notes: {%s, attach: first_use, tools: {look: {consequence: read}, remove: {consequence: delete}}}
                approvals: {hold: 5m}
                plans: {issuers: [%s]}
                policy:
                  plans: optional
                  grants: [{to: ['group:dev'], tools: ['notes/*']}]
                """.formatted(server.transport(), BOARD.trust(stage.folder("board"))));
        lead = gateway.console("lead");
    }

    @Test
    void aHeldCallRunsWhenApprovedAndHoldsUpNoOther() {
        Host host = gateway.host("builder");
        Exchange held = host.startCall("notes__save", "{tag: 'held'}");
        String id = lead.awaitItem("call", "\"held\"");
        host.call("notes__look", "{tag: 'meanwhile'}").assertRan();

        lead.answer(id, "once");

        held.await().answer().assertRan();
        assertThat(server.tags()).containsExactly("meanwhile", "held");
        assertThat(each(lead.waiting("call"), "/id")).doesNotContain(id);
    }

    @Test
    void aDeniedCallNeverRuns() {
        Host host = gateway.host("builder");
        Exchange held = host.startCall("notes__save", "{tag: 'unwanted'}");
        String id = lead.awaitItem("call", "unwanted");

        lead.answer(id, "deny");
        lead.tryAnswer(id, "once").expect(409);

        held.await().answer().assertDenied("approval_denied");
        assertNothingRan(host);
    }

    @Test
    void onceIsSpentByExactlyOneOfSeveralHeldCalls() {
        Host host = gateway.host("builder");
        List<Exchange> held = Stream.generate(() -> holdWithProgress(host, saveWithProgress("{tag: 'several'}")))
                .limit(5)
                .toList();
        String id = lead.awaitItem("call", "several");
        assertThat(lead.waiting("call"))
                .filteredOn(item -> item.toString().contains("several"))
                .hasSize(1);

        lead.answer(id, "once");
        server.awaitTag("several");
        Patience.eventually(() -> {
            lead.waiting("call").forEach(item -> lead.tryAnswer(item.get("id").stringValue(), "deny"));
            assertThat(held).allMatch(Exchange::hasEnded);
        });

        assertThat(held).filteredOn(call -> call.await().answer().ran()).hasSize(1);
        assertThat(server.tags()).containsExactly("several");
    }

    @Test
    void progressKeepsIncreasingFromTheHoldIntoTheCall() {
        Exchange held =
                holdWithProgress(gateway.host("builder"), saveWithProgress("{tag: 'slow', then: {progress: 3}}"));

        lead.answer(lead.awaitItem("call", "slow"), "once");

        Response response = held.await();
        response.answer().assertRan();
        assertThat(each(response.notifications(PROGRESS), "/params/progressToken"))
                .containsOnly("mine");
        assertThat(response.notifications(PROGRESS))
                .map(progress -> progress.at("/params/progress").decimalValue().doubleValue())
                .hasSizeGreaterThanOrEqualTo(4)
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @Test
    void anApprovalNeverRunsACancelledCall() {
        Host host = gateway.host("builder");
        JsonNode call = Host.callMessage("notes__save", "{tag: 'cancelled'}");
        Exchange held = host.post(call).start();
        String id = lead.awaitItem("call", "cancelled");

        host.cancel(call);
        assertThat(held.await().answers()).noneMatch(Answer::ran);
        lead.answer(id, "once");

        assertNothingRan(host);
        host.call("notes__save", "{tag: 'cancelled'}").assertRan();
    }

    @Test
    void anApprovalNeverRunsADisconnectedCall() throws IOException {
        Host host = gateway.host("builder");
        Exchange held = host.startCall("notes__save", "{tag: 'disconnected'}");
        String id = lead.awaitItem("call", "disconnected");

        held.hangUp();
        host.send(Host.message("ping", "{}")).assertRan();
        lead.answer(id, "once");

        assertNothingRan(host);
        host.call("notes__save", "{tag: 'disconnected'}").assertRan();
    }

    @Test
    void anApprovalNeverRunsACallWhoseSessionHasEnded() {
        Host host = gateway.host("builder");
        Exchange held = host.startCall("notes__save", "{tag: 'orphan'}");
        String id = lead.awaitItem("call", "orphan");

        host.end();
        lead.tryAnswer(id, "once");

        assertThat(held.await().answers()).noneMatch(Answer::ran);
        assertNothingRan(gateway.host("builder"));
    }

    @Test
    void anApprovalDoesNotLiftARevocationThatCameDuringTheHold() {
        JsonNode claims = BOARD.claims("builder", "{id: 's', server: 'notes', tool: 'remove', other_arguments: 'any'}")
                .put("jti", "short-lived");
        Host host = gateway.host("builder");
        Exchange held = host.withPlan(BOARD.sign(claims)).startCall("notes__remove", "{tag: 'revoked'}");
        String id = lead.awaitItem("call", "revoked");

        lead.post("/plans/short-lived/revoke?issuer=board", "{}").expect(200);
        lead.answer(id, "once");

        held.await().answer().assertDenied("plan_invalid");
        assertNothingRan(host);
    }

    @Test
    void theCommandLineWatchesListsAndAnswers() {
        Program watch = stage.own(gateway.spawnAs("reviewer", "approvals", "watch"));
        Exchange held = gateway.host("builder").startCall("notes__save", "{tag: 'by command'}");
        String id = lead.awaitItem("call", "by command");

        Patience.until(watch::out, shown -> shown.contains(id));
        assertThat(gateway.runAs("reviewer", "approvals", "list").succeeded()).contains(id, "builder", "save");
        Program.Result asAgent = gateway.runAs("builder", "approvals", "answer", id, "once");
        assertThat(asAgent.exit()).as("%s", asAgent).isEqualTo(1);
        assertThat(server.calls()).isEmpty();
        gateway.runAs("reviewer", "approvals", "answer", id, "once").succeeded();

        held.await().answer().assertRan();
    }

    private static JsonNode saveWithProgress(String arguments) {
        return Host.callMessage("notes__save", arguments, "{progressToken: 'mine'}");
    }

    private static Exchange holdWithProgress(Host host, JsonNode call) {
        Exchange held = host.post(call).start();
        held.awaitNotifications(PROGRESS);
        return held;
    }

    private static void assertNothingRan(Host host) {
        host.call("notes__look", "{tag: 'later'}").assertRan();
        assertThat(server.tags()).containsExactly("later");
    }
}
