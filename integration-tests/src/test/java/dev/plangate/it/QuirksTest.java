package dev.plangate.it;

import static dev.plangate.it.Literals.json;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Servers and hosts with habits that the specification does not foresee. The server is node/quirky-server.js. */
class QuirksTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static final String SCRIPT = Disk.NODE.resolve("quirky-server.js").toString();
    private static final String LINK = "{reply: {error: {code: -32042, message: 'Sign in.', data: {elicitations:"
            + " [{mode: 'url', elicitationId: 'e', url: 'https://example.com/in', message: 'Sign in.'}]}}}}";

    private static final Map<String, Path> folders = new HashMap<>();
    private static Gateway gateway;

    @BeforeAll
    static void start() {
        String port =
                stage.program("node", SCRIPT, "endless", folderOf("endless")).awaitLine(0);
        String servers =
                List.of("plain", "talkative", "restless", "busy", "fragile", "locking", "toolless", "stalling").stream()
                        .map(quirk -> "  %s: {command: node, args: ['%s', %1$s, '%s'], attach: first_use}"
                                .formatted(quirk, SCRIPT, folderOf(quirk)))
                        .collect(Collectors.joining("\n"));
        gateway = stage.gateway("""
                servers:
                %s
                  endless: {url: 'http://127.0.0.1:%s/mcp', attach: first_use}
                policy:
                  plans: optional
                  grants:
                    - {to: ['agent:builder'], tools: ['*/*'], resources: ['*/*'], ask: []}
                    - {to: ['agent:tester'], tools: ['*/*'], server_requests: [], ask: []}
                """.formatted(servers, port));
    }

    @Test
    void aLogLineThatHoldsTheCallsIdDoesNotEndTheCall() {
        assertThat(host("talkative").call("work", "{}").text()).isEqualTo("done");
    }

    @Test
    void aServerThatHangsOnAListHoldsUpOneListAndNotEachOne() {
        Host host = gateway.host("builder");
        host.request("resources/list", "{}").assertRan();
        long start = System.nanoTime();

        String listed = host.request("resources/list", "{}").result().toString();

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(9));
        assertThat(listed).contains("demo://one").doesNotContain("stalling");
        assertThat(count("stalling", "resources/list")).isEqualTo(2);
    }

    @Test
    void anInvalidAnswerStillEndsTheCallAtOnce() {
        host("plain").call("work", "{reply: {result: 7}}").assertFaultAfterForwarding("outcome_unknown");
    }

    @Test
    void aServerThatAnnouncesAChangeWheneverItIsListedIsListedOnceASecond() {
        long start = System.nanoTime();
        long before = count("restless", "tools/list");

        host("restless").call("work", "{millis: 1500}").assertRan();

        long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds() + 1;
        long forEachOfTwoSessions = 25 + seconds;
        assertThat(count("restless", "tools/list") - before).isBetween(1L, 2 * forEachOfTwoSessions);
    }

    @Test
    void aListingThatFailsDuringACallDoesNotStopItsProcess() {
        Host host = host("busy");

        assertThat(host.call("work", "{millis: 2500}").text()).isEqualTo("done");
    }

    @Test
    void aSubscriptionThatKillsItsServerIsTriedTwiceAndThenAnswered() {
        JsonNode subscribe = Host.message("resources/subscribe", "{uri: 'demo://one'}");

        assertThat(host("fragile").send(subscribe).assertError(-31001).at("/data/reasons/0/code"))
                .isEqualTo(json("'outcome_unknown'"));
        assertThat(count("fragile", "resources/subscribe")).isEqualTo(2);
        assertThat(host("plain").send(subscribe).result()).isEqualTo(json("{}"));
    }

    @Test
    void aProcessThatHoldsALockHasEndedBeforeTheNextStarts() {
        Host host = host("locking");

        Patience.until(host::toolNames, names -> !names.isEmpty());
        assertThat(count("locking", "locked out")).isZero();
        host.call("work", "{}").assertRan();
    }

    @Test
    void aListThatIsNullIsEmpty() {
        Host host = host("toolless");

        assertThat(host.send(Host.message("resources/list", "{}")).result().get("resources"))
                .hasSize(1);
    }

    @Test
    void aNotificationThatIsAnsweredWithAnEndlessStreamHoldsNothingUp() {
        host("endless").call("work", "{}").assertRan();
    }

    @Test
    void anErrorThatAsksForALinkIsAnElicitation() {
        Answer refused = gateway.host("tester", "/mcp/plain").call("work", LINK);
        Answer relayed = host("plain").call("work", LINK);

        refused.assertFaultAfterForwarding("result_withheld");
        assertThat(refused.toString()).contains("server_requests").doesNotContain("example.com");
        assertThat(relayed.assertError(-32042).at("/data/elicitations/0/url").asString())
                .isEqualTo("https://example.com/in");
        assertThat(gateway.audit())
                .filteredOn(record -> record.path("method").asString("").equals("elicitation/create"))
                .map(record -> record.path("agent").asString() + " "
                        + record.path("decision").asString())
                .containsExactly("tester deny", "builder allow");
    }

    @Test
    void aServerWithSessionsCannotPassItsResultOffAsARound() {
        JsonNode result = callStatelessly(
                "plain", "{resultType: 'input_required', inputRequests: {a: {method: 'sampling/createMessage'}}}");

        assertThat(result.path("resultType").asString()).isEqualTo("complete");
    }

    @Test
    void aTasksResultCannotPassAsTheGatewaysRefusal() {
        JsonNode task = callStatelessly("locking", """
                {resultType: 'task', taskId: 't', status: 'completed',
                 result: {content: [], _meta: {'dev.plangate/decision': {decision: 'deny'}, 'x/kept': 1}}}""");

        assertThat(task.at("/result/_meta")).isEqualTo(json("{'x/kept': 1}"));
    }

    /** The TypeScript SDK resumes every stream that had an id and ended without a result. */
    @Test
    void aHostThatResumesACancelledCallKeepsItsPlaceAndIsThenToldToStop() throws IOException {
        Host host = host("plain");
        JsonNode call = Host.callMessage("work", "{millis: 60000}");
        Exchange lost = host.post(call).start();
        String id = firstEventId(lost);
        lost.close();
        Request resume = host.post("").method("GET").with("Last-Event-ID", id);

        Exchange resumed = resume.start();
        assertThat(firstEventId(resumed)).isEqualTo(id);
        host.cancel(call);

        assertThat(resumed.await().answers()).isEmpty();
        resume.send().expect(204);
    }

    private static String firstEventId(Exchange stream) {
        String body = Patience.until(() -> stream.soFar().body(), text -> text.contains("\nretry"));
        return body.substring(body.indexOf("id: ") + "id: ".length(), body.indexOf("\nretry"));
    }

    private static JsonNode callStatelessly(String server, String result) {
        String meta = "{'io.modelcontextprotocol/protocolVersion': '2026-07-28',"
                + " 'io.modelcontextprotocol/clientCapabilities': {}}";
        JsonNode call = Host.callMessage("work", "{reply: {result: %s}}".formatted(result), meta);
        return Request.post(gateway.url("mcp", "/mcp/" + server), call.toString())
                .bearer(Gateway.key("builder"))
                .with("MCP-Protocol-Version", "2026-07-28")
                .with("Mcp-Method", "tools/call")
                .with("Mcp-Name", "work")
                .send()
                .answer()
                .result();
    }

    private static Host host(String server) {
        return gateway.host("builder", "/mcp/" + server);
    }

    private static String folderOf(String quirk) {
        return folders.computeIfAbsent(quirk, stage::folder).toString();
    }

    private static long count(String quirk, String line) {
        return Disk.read(folders.get(quirk).resolve("log"))
                .lines()
                .filter(line::equals)
                .count();
    }
}
