package dev.plangate.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** A person answers after the call was answered {@code pending}, and the host calls again. */
class PendingCallTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static final Issuer BOARD = Issuer.create("board", "EdDSA");
    private static final String SETTINGS = """
            servers:
              notes:
                <<: {%s, attach: first_use}
                tools:
                  look: {consequence: read}
                  save: {consequence: act, arguments: {path: write_path}}
                  remove: {consequence: delete}
                  pay: {consequence: spend}
                  publish: {consequence: act, requires_human_gate: true}
            plans: {issuers: [%s]}
            approvals: {%s}
            policy:
              plans: optional
              grants: [{to: ['group:dev'], tools: ['notes/*'], paths: {write: ['/srv/**']}}]
            """;

    private static RecordingServer server;
    private static Gateway gateway;

    @BeforeAll
    static void start() {
        server = stage.httpServer("look", "save", "send", "remove", "pay", "publish");
        gateway = start("hold: 50ms");
    }

    @Test
    void onceWaitsForTheSameCallAndServesItOnce() {
        Host host = gateway.host("builder");
        Answer pending = host.call("notes__save", "{tag: 'retried', n: 1}");
        String id = pending.assertPending();
        assertThat(pending.text()).contains(gateway.url("console", "").toString(), id);
        assertThat(host.call("notes__save", "{n: 1, tag: 'retried'}").assertPending())
                .isEqualTo(id);

        answer(id, "once");

        host.call("notes__save", "{tag: 'retried', n: 2}").assertPending();
        host.call("notes__send", "{tag: 'retried', n: 1}").assertPending();
        host.with("Plangate-Run", "other")
                .call("notes__save", "{tag: 'retried', n: 1}")
                .assertPending();
        gateway.host("tester").call("notes__save", "{tag: 'retried', n: 1}").assertPending();
        assertThat(server.calls()).isEmpty();
        host.call("notes__save", "{tag: 'retried', n: 1}").assertRan();
        assertThat(host.call("notes__save", "{tag: 'retried', n: 1}").assertPending())
                .isNotEqualTo(id);
        assertThat(server.tags()).containsExactly("retried");
    }

    @Test
    void onceIsSpentByExactlyOneOfManyRacingRetries() {
        Host host = gateway.host("builder");
        answer(host.call("notes__save", "{tag: 'raced'}").assertPending(), "once");

        List<Exchange> racing = Stream.generate(() -> host.startCall("notes__save", "{tag: 'raced'}"))
                .limit(20)
                .toList();

        assertThat(racing)
                .map(call -> call.await().answer())
                .filteredOn(answer -> !answer.ran())
                .hasSize(19)
                .allSatisfy(Answer::assertPending);
        assertThat(server.tags()).containsExactly("raced");
    }

    @Test
    void aDenialWaitsForTheSameCall() {
        Host host = gateway.host("builder");

        answer(host.call("notes__save", "{tag: 'unwanted'}").assertPending(), "deny");

        host.call("notes__save", "{tag: 'unwanted'}").assertDenied("approval_denied");
        host.call("notes__save", "{tag: 'reworded'}").assertPending();
        assertThat(server.calls()).isEmpty();
    }

    @Test
    void sessionCoversThatToolInThatSessionAndLiftsNoDenial() {
        Host host = gateway.host("builder");

        answer(host.call("notes__save", "{tag: 'asked', path: '/srv/a'}").assertPending(), "session");

        host.call("notes__save", "{tag: 'second', path: '/srv/b'}").assertRan();
        host.call("notes__save", "{tag: 'third', path: '/srv/c'}").assertRan();
        host.call("notes__save", "{tag: 'outside', path: '/etc/a'}").assertDenied("path_denied");
        host.call("notes__send", "{tag: 'another tool'}").assertPending();
        gateway.host("builder").call("notes__save", "{tag: 'another session'}").assertPending();
        assertThat(server.tags()).containsExactly("second", "third");
    }

    @ParameterizedTest
    @ValueSource(strings = {"remove", "pay", "publish"})
    void anIrreversibleCallAsksEveryTimeUnlessItsStepFixesEveryArgument(String tool) {
        Host host = gateway.host("builder", "/mcp/notes");
        String step = "{id: 's', server: 'notes', tool: '%s', arguments: {tag: {%s}}}";
        String id = host.call(tool, "{tag: 'asked'}").assertPending();

        gateway.console("lead").tryAnswer(id, "session").expect(400);
        answer(id, "once");

        host.call(tool, "{tag: 'asked'}").assertRan();
        host.call(tool, "{tag: 'asked'}").assertPending();
        host.withPlan(BOARD.sign("builder", step.formatted(tool, "any: true")))
                .call(tool, "{tag: 'open'}")
                .assertPending();
        host.withPlan(BOARD.sign("builder", step.formatted(tool, "equals: 'fixed'")))
                .call(tool, "{tag: 'fixed'}")
                .assertRan();
        assertThat(server.tags()).containsExactly("asked", "fixed");
    }

    @Test
    void onlyAnApproverAnswers() {
        Host host = gateway.host("builder");
        String id = host.call("notes__save", "{tag: 'self-approved'}").assertPending();

        gateway.console("builder").get("/approvals").expect(401);
        gateway.console("builder").tryAnswer(id, "once").expect(401);
        assertThat(gateway.console("auditor").tryAnswer(id, "once").status()).isIn(403, 404);
        new ConsoleApi(gateway.url("mcp", ""), Gateway.key("builder"))
                .tryAnswer(id, "once")
                .expect(404);
        host.call("notes__save", "{tag: 'self-approved'}").assertPending();
        assertThat(server.calls()).isEmpty();

        gateway.console("reviewer").answer(id, "once");
        host.call("notes__save", "{tag: 'self-approved'}").assertRan();
    }

    @Test
    void aRepeatOfAMutatingCallWhoseAnswerWasLostAsks() throws IOException {
        Host host = planned();
        String lost = "{tag: 'lost', then: {wait: 'lost'}}";
        host.call("notes__send", "{tag: 'delivered'}").assertRan();
        host.call("notes__send", "{tag: 'delivered'}").assertRan();
        for (String tool : List.of("notes__look", "notes__send")) {
            int before = server.calls().size();
            Exchange call = host.startCall(tool, lost);
            Patience.until(server::calls, calls -> calls.size() > before);
            call.hangUp();
        }
        server.release("lost");

        host.call("notes__look", lost).assertRan();
        String id = host.call("notes__send", lost).assertPending();
        assertThat(server.calls()).hasSize(5);
        answer(id, "once");
        host.call("notes__send", lost).assertRan();
    }

    @Test
    void aRepeatAsksWhileTheCallThatLostItsHostStillRuns() throws IOException {
        Host host = planned();
        String slow = "{tag: 'slow', then: {wait: 'slow'}}";
        Exchange first = host.startCall("notes__send", slow);
        server.awaitTag("slow");

        first.hangUp();
        Exchange repeat = host.startCall("notes__send", slow);
        Patience.until(() -> repeat.hasEnded() || server.calls().size() > 1, settled -> settled);
        server.release("slow");

        repeat.await().answer().assertPending();
        assertThat(server.tags()).containsExactly("slow");
    }

    @Test
    void aKillLosesNoQuestionAndMakesARepeatOfTheCallInFlightAsk() {
        String inFlight = "{tag: 'in flight', then: {wait: 'killed'}}";
        String id =
                gateway.host("builder").call("notes__save", "{tag: 'outlives'}").assertPending();
        planned().startCall("notes__send", inFlight);
        server.awaitTag("in flight");

        gateway.kill();
        server.release("killed");
        gateway.start();

        answer(id, "once");
        gateway.host("builder").call("notes__save", "{tag: 'outlives'}").assertRan();
        planned().call("notes__send", inFlight).assertPending();
        assertThat(server.tags()).containsExactly("in flight", "outlives");
    }

    @Test
    void questionsAndUnusedAnswersExpire() {
        Gateway hasty = start("hold: 1m, expire: 5s");
        ConsoleApi lead = hasty.console("lead");
        Host host = hasty.host("builder");
        host.call("notes__look", "{tag: 'ready'}").assertRan();
        JsonNode abandoned = Host.callMessage("notes__save", "{tag: 'abandoned'}");
        Exchange first = host.post(abandoned).start();
        String answered = lead.awaitItem("call", "abandoned");
        host.cancel(abandoned);
        first.await();
        lead.answer(answered, "once");

        Exchange ignored = host.startCall("notes__save", "{tag: 'ignored'}");
        String unanswered = lead.awaitItem("call", "ignored");
        ignored.await().answer().assertDenied("approval_expired");

        lead.tryAnswer(unanswered, "once").expect(409);
        host.startCall("notes__save", "{tag: 'abandoned'}");
        assertThat(lead.awaitItem("call", "abandoned")).isNotEqualTo(answered);
        assertThat(server.tags()).containsExactly("ready");
    }

    private static Gateway start(String approvals) {
        return stage.gateway(SETTINGS.formatted(server.transport(), BOARD.trust(stage.folder("board")), approvals));
    }

    private static Host planned() {
        String step = "{id: 's', server: 'notes', tool: ['look', 'send'], other_arguments: 'any', max_calls: 99}";
        return gateway.host("builder").withPlan(BOARD.sign("builder", step));
    }

    private static void answer(String id, String answer) {
        gateway.console("lead").answer(id, answer);
    }
}
