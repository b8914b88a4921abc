package dev.plangate.it;

import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static dev.plangate.it.Literals.each;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Identities, grants and contracts change under one gateway. Each test begins with the same settings. */
class ReloadRulesTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static final String TOOLS_CHANGED = "notifications/tools/list_changed";
    private static final String NEW_KEY = "a-new-key-0123456789abcdef";

    private static RecordingServer server;
    private static Gateway gateway;
    private static ConsoleApi lead;
    private static String usual;

    @BeforeAll
    static void start() {
        server = stage.httpServer("look", "save");
        usual = """
                agents:
                  builder: {key: '${BUILDER_KEY}', groups: [dev]}
                  tester: {key: '${TESTER_KEY}', groups: [dev, qa]}
                  guest: {key: '${GUEST_KEY}'}
                people:
                  lead: {key: '${LEAD_KEY}', roles: [admin, approver]}
                  reviewer: {key: '${REVIEWER_KEY}', roles: [approver]}
                servers:
                  notes:
                    {%s, attach: first_use, tools: {look: {consequence: read, arguments: {path: read_path}}}}
                approvals: {hold: 5m}
                policy:
                  plans: optional
                  grants: [{to: ['group:dev'], tools: ['notes/*'], paths: {read: ['/**']}, ask: [act]}]
                """.formatted(server.transport());
        gateway = stage.gateway(usual);
        lead = gateway.console("lead");
    }

    @BeforeEach
    void restore() {
        gateway.reload(usual);
    }

    @Test
    void aReplacedKeyStopsWorkingAndItsStreamsAndHeldCallsEnd() {
        Host builder = gateway.host("builder");
        Host tester = gateway.host("tester");
        Exchange builderStream = builder.listen();
        Exchange testerStream = tester.listen();
        Exchange held = builder.startCall("notes__save", "{tag: 'old key'}");
        lead.awaitItem("call", "old key");

        gateway.reload(usual.replace("${BUILDER_KEY}", NEW_KEY));

        builder.post(Host.callMessage("notes__look", "{tag: 'late'}")).send().expect(401);
        builderStream.await();
        held.await().answer().assertDenied("not_granted");
        Host.connect(gateway.url("mcp", "/mcp"), NEW_KEY, Host.NEWEST_REVISION)
                .call("notes__look", "{tag: 'new key'}")
                .assertRan();
        tester.call("notes__look", "{tag: 'same key'}").assertRan();
        assertThat(testerStream.hasEnded()).isFalse();
        assertThat(server.tags()).containsExactly("new key", "same key");
    }

    @Test
    void aHeldCallIsJudgedAsItsAgentNowIs() {
        Exchange demoted = gateway.host("builder").startCall("notes__save", "{tag: 'demoted'}");
        Exchange unchanged = gateway.host("tester").startCall("notes__save", "{tag: 'unchanged'}");
        List<String> ids = List.of(lead.awaitItem("call", "demoted"), lead.awaitItem("call", "unchanged"));

        gateway.reload(usual.replace("groups: [dev]", "groups: [visitors]"));
        ids.forEach(id -> lead.answer(id, "once"));

        demoted.await().answer().assertError(-32602);
        unchanged.await().answer().assertRan();
        assertThat(server.tags()).containsExactly("unchanged");
    }

    @Test
    void aRemovedGrantStopsAHeldCallAndOnlyItsUsersHearOfIt() {
        Host builder = gateway.host("builder");
        Exchange stream = builder.listen();
        Exchange guestStream = gateway.host("guest").listen();
        Exchange held = builder.startCall("notes__save", "{tag: 'ungranted'}");
        String id = lead.awaitItem("call", "ungranted");

        gateway.reload(usual.replace("notes/*", "notes/look"));
        lead.answer(id, "once");

        held.await().answer().assertError(-32602);
        stream.awaitNotifications(TOOLS_CHANGED);
        assertThat(builder.toolNames()).containsExactly("notes__look");
        builder.call("notes__look", "{tag: 'granted'}").assertRan();
        assertThat(guestStream.soFar().notifications(TOOLS_CHANGED)).isEmpty();
        assertThat(server.tags()).containsExactly("granted");
    }

    @Test
    void aHeldCallGoesToItsNewApprovers() {
        Exchange held = gateway.host("builder").startCall("notes__save", "{tag: 'reassigned'}");
        String first = lead.awaitItem("call", "reassigned");

        gateway.reload(usual.replace("ask: [act]", "ask: [act], approvers: ['person:reviewer']"));

        String second = Patience.until(() -> lead.awaitItem("call", "reassigned"), id -> !id.equals(first));
        assertThat(lead.tryAnswer(first, "once").status()).isNotEqualTo(200);
        lead.tryAnswer(second, "once").expect(403);
        assertThat(server.tags()).isEmpty();
        gateway.console("reviewer").answer(second, "once");
        held.await().answer().assertRan();
    }

    @Test
    void aSessionApprovalOutlivesAReloadButNotATierThatRose() {
        String asking = usual.replace("ask: [act]", "ask: [read, act]").replace("hold: 5m", "hold: 1ms");
        gateway.reload(asking);
        Host host = gateway.host("builder");
        lead.answer(host.call("notes__look", "{tag: 'asked'}").assertPending(), "session");
        String unanswered = gateway.host("tester")
                .call("notes__look", "{tag: 'shown as read'}")
                .assertPending();

        gateway.reload(asking + "public_url: https://console.example.com\n");
        host.call("notes__look", "{tag: 'same tier'}").assertRan();
        gateway.reload(
                asking.replace("consequence: read", "consequence: act") + "public_url: https://console.example.com\n");
        lead.answer(unanswered, "once");

        Answer risen = host.call("notes__look", "{tag: 'risen'}");
        risen.assertPending();
        assertThat(risen.text()).contains("https://console.example.com/approvals/");
        gateway.host("tester").call("notes__look", "{tag: 'shown as read'}").assertPending();
        assertThat(server.tags()).containsExactly("same tier");
    }

    @Test
    void aLoginEndsWithItsKeyAndStaysEnded() {
        Request reviewer = signedIn("reviewer");
        Request other = signedIn("lead");
        reviewer.send().expect(200);

        gateway.reload(usual.replace("${REVIEWER_KEY}", NEW_KEY));
        gateway.console("reviewer").get("/approvals").expect(401);
        gateway.reload(usual);

        reviewer.send().expect(401);
        other.send().expect(200);
    }

    @Test
    void aTokenThatWasAcceptedLapsesWithItsIssuerWhoseFileIsProtectedMeanwhile() {
        Issuer board = Issuer.create("board", "EdDSA");
        Path folder = stage.folder("board");
        String look = "{tag: '%s', path: '" + folder.resolve("board.jwks.json") + "'}";
        Host host = gateway.host("builder");
        Host planned = host.withPlan(
                board.sign("builder", "{id: 'a', title: 'Look', server: 'notes', tool: 'look', arguments: {}}"));

        gateway.reload(usual + "plans: {issuers: [%s]}\n".formatted(board.trust(folder)));
        planned.call("notes__look", "{tag: 'trusted'}").assertRan();
        host.call("notes__look", look.formatted("protected")).assertDenied("path_denied");
        gateway.reload(usual);

        planned.call("notes__look", "{tag: 'untrusted'}").assertDenied("plan_invalid");
        host.call("notes__look", look.formatted("ordinary")).assertRan();
        assertThat(server.tags()).containsExactly("trusted", "ordinary");
    }

    @Test
    void theModeAndTheEngineChange() {
        MockPeer opa = stage.own(new MockPeer());
        opa.on("", okJson("{}"));
        Host guest = gateway.host("guest");

        gateway.reload(usual + "  mode: observe\n");
        guest.call("notes__look", "{tag: 'observed'}").assertRan();
        gateway.reload(usual + "  opa: {url: '%s', timeout: 30s}\n".formatted(opa.url("")));
        gateway.host("builder").call("notes__look", "{tag: 'no verdict'}").assertDenied("policy_error");
        gateway.reload(usual);

        guest.call("notes__look", "{tag: 'enforced'}").assertError(-32602);
        gateway.host("builder").call("notes__look", "{tag: 'embedded'}").assertRan();
        assertThat(opa.received("input")).hasSize(1);
        assertThat(server.tags()).containsExactly("observed", "embedded");
    }

    /** Each of the two forbids the save. The contracts of one with the grants of the other would let it run. */
    @Test
    void callsThatRaceWithReloadsNeverMeetAMixOfRules() {
        String forbidding = usual.replace("ask: [act]", "ask: [], scopes: ['notes:read', 'GRANTED']")
                .replace("tools: {look", "tools: {save: {scopes: ['NEEDED']}, look");
        String one = forbidding.replace("GRANTED", "x:a").replace("NEEDED", "x:b");
        String other = forbidding.replace("GRANTED", "x:b").replace("NEEDED", "x:a");
        gateway.reload(one);
        AtomicBoolean over = new AtomicBoolean();
        List<CompletableFuture<Void>> callers = Stream.of("builder", "tester")
                .map(gateway::host)
                .map(host -> CompletableFuture.runAsync(
                        () -> {
                            do {
                                host.call("notes__save", "{tag: 'mixed'}").assertDenied("scope_denied");
                                host.call("notes__look", "{tag: 'read'}").assertRan();
                            } while (!over.get());
                        },
                        task -> new Thread(task).start()))
                .toList();

        try {
            for (int i = 0; i < 12; i++) {
                gateway.reload(i % 2 == 0 ? other : one);
            }
        } finally {
            over.set(true);
        }

        callers.forEach(CompletableFuture::join);
        assertThat(server.tags()).containsOnly("read");
        gateway.reload(forbidding.replace("GRANTED", "x:a").replace("NEEDED", "x:a"));
        gateway.host("builder").call("notes__save", "{tag: 'matching'}").assertRan();
    }

    @Test
    void aReloadIsOnRecordWithTheRevisionThatLaterDecisionsName() {
        gateway.reload(usual + "  deny: {tools: ['notes/save']}\n");
        gateway.host("builder").call("notes__look", "{}").assertRan();

        List<JsonNode> audit = gateway.audit();
        List<String> types = each(audit, "/type");
        JsonNode reload = audit.get(types.lastIndexOf("reload"));
        assertThat(reload.get("trigger").stringValue()).isEqualTo("signal");
        assertThat(reload.get("policy"))
                .isEqualTo(audit.get(types.lastIndexOf("decision")).get("policy"));
        assertThat(reload.get("servers_started")).isEmpty();
        assertThat(types.stream().filter("reload"::equals)).hasSize((int) gateway.logged("Reloaded "));
    }

    private static Request signedIn(String person) {
        Response login = Request.post(gateway.url("console", "/login"), "key=" + Gateway.key(person))
                .with("Content-Type", "application/x-www-form-urlencoded")
                .send();
        return Request.get(gateway.url("console", "/api/v1/approvals"))
                .with("Cookie", login.headers().get("Set-Cookie").split(";", 2)[0]);
    }
}
