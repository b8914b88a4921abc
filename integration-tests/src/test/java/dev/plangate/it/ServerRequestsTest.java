package dev.plangate.it;

import static dev.plangate.it.Literals.each;
import static dev.plangate.it.Literals.json;
import static dev.plangate.it.Literals.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Sampling, elicitation and roots need a grant, and reach only the host whose call caused them. */
class ServerRequestsTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static final String SAMPLE = "{method: 'sampling/createMessage', params: {messages: [], maxTokens: 9}}";
    private static final String ROOTS = "{method: 'roots/list'}";
    private static final Map<String, String> ANSWERS = Map.of(
            Dialogue.ELICIT,
            Dialogue.ACCEPT,
            SAMPLE,
            "{role: 'assistant', model: 'm', content: {type: 'text', text: 'sampled'}}",
            ROOTS,
            "{roots: [{uri: 'file:///srv'}]}");

    private static Fleet fleet;
    private static RecordingServer sharedHttp;
    private static RecordingServer sharedStdio;
    private static Gateway gateway;

    @BeforeAll
    static void start() {
        fleet = new Fleet(stage, "{}", "look");
        sharedHttp = stage.scriptedServer(Dialect.SESSIONS_HTTP, "{}", "look");
        sharedStdio = stage.scriptedServer(Dialect.SESSIONS_STDIO, "{}", "look");
        String reads = "tools: {look: {consequence: read}}";
        gateway = stage.gateway(
                """
                servers: {%s,
                  shared-http: {%s, attach: first_use, shared: true, %4$s},
                  shared-stdio: {%s, attach: first_use, shared: true, %4$s}}
                policy:
                  plans: optional
                  grants:
                    - {to: ['agent:builder'], tools: ['*/*'], server_requests: [elicitation, sampling, roots]}
                    - {to: ['agent:tester'], tools: ['*/*']}
                    - {to: ['agent:guest'], tools: ['*/*'], server_requests: []}
                """.formatted(fleet.entries(reads), sharedHttp.transport(), sharedStdio.transport(), reads));
    }

    @ParameterizedTest
    @MethodSource(Fleet.PAIRINGS)
    void aGrantedRequestNamesItsServerAndItsAnswerComesBack(Era era, Dialect dialect) {
        Host host = host(era, "builder");
        ANSWERS.forEach((request, answer) -> {
            Dialogue dialogue = asking(host, dialect.server(), request);

            JsonNode question = dialogue.question();
            assertThat(question.get("method")).isEqualTo(json(request).get("method"));
            assertThat(question.at("/params/_meta/dev.plangate~1server").asString())
                    .isEqualTo(dialect.server());
            if (request.equals(Dialogue.ELICIT)) {
                assertThat(question.at("/params/message").asString())
                        .isEqualTo("[%s] Which?".formatted(dialect.server()));
            }
            assertThat(Json.parse(dialogue.answer(answer).end().text())).isEqualTo(json(answer));
        });
    }

    @ParameterizedTest
    @MethodSource(Fleet.PAIRINGS)
    void byDefaultOnlyElicitationIsGranted(Era era, Dialect dialect) {
        Host host = host(era, "tester");

        for (String request : List.of(SAMPLE, ROOTS)) {
            assertThat(asking(host, dialect.server(), request).end().text()).contains("server_requests");
        }
        asking(host, dialect.server(), Dialogue.ELICIT)
                .answer(Dialogue.ACCEPT)
                .end()
                .assertRan();

        assertThat(fleet.get(dialect).rawMessages())
                .filteredOn(message -> message.contains("tools/call"))
                .noneMatch(message -> message.contains("\"sampling\":"));
    }

    @ParameterizedTest
    @EnumSource
    void aHostIsNotAskedWhatIsWithheldUndeclaredOrUnknown(Era era) {
        assertThat(asking(host(era, "guest"), "sessions-http", Dialogue.ELICIT)
                        .end()
                        .text())
                .contains("server_requests");
        assertThat(asking(gateway.host(era, "builder"), "sessions-http", Dialogue.ELICIT)
                        .end()
                        .text())
                .contains("not declared");
        assertThat(asking(host(era, "builder"), "sessions-http", "{method: 'acme/ask'}")
                        .end()
                        .text())
                .contains("no rule");
    }

    @ParameterizedTest
    @CsvSource({
        "sessions-stdio, builder",
        "sessions-stdio, tester",
        "sse-http, builder",
        "sessions-http, builder",
        "stateless-stdio, builder",
        "shared-http, builder",
        "shared-http, tester"
    })
    void onlyTheHostThatCalledIsAskedAndOnlyItsAnswerCounts(String server, String otherAgent) throws IOException {
        Host caller = host(Era.SESSIONS, "builder");
        Host other = host(Era.SESSIONS, otherAgent);
        try (Exchange othersStream = other.listen()) {
            Dialogue others = asking(other, server, Dialogue.ELICIT.replace("Which?", "For the other"));
            others.question();
            Dialogue callers = asking(caller, server, Dialogue.ELICIT);

            other.post(object("{jsonrpc: '2.0', result: {action: 'cancel'}}")
                            .set("id", callers.question().get("id")))
                    .send()
                    .expect(202);

            assertThat(callers.answer(Dialogue.ACCEPT).end().text()).contains("this one");
            assertThat(others.answer("{action: 'decline'}").end().text()).contains("decline");
            assertThat(othersStream.soFar().body()).doesNotContain("Which?");
        }
    }

    @Test
    void aSharedProcessAsksNobodyWhileItWorksForSeveralHosts() {
        Dialogue bystander =
                new Dialogue(host(Era.SESSIONS, "tester"), "shared-stdio__look", "{tag: 'by', then: {wait: 'by'}}");
        sharedStdio.awaitTag("by");
        Host caller = host(Era.SESSIONS, "builder");

        assertThat(asking(caller, "shared-stdio", Dialogue.ELICIT).end().text()).contains("several hosts");

        sharedStdio.release("by");
        bystander.end().assertRan();
        asking(caller, "shared-stdio", Dialogue.ELICIT)
                .answer(Dialogue.ACCEPT)
                .end()
                .assertRan();
    }

    @Test
    void aSharedProcessesLateRequestForACancelledCallReachesNoOtherHost() {
        Host leaver = host(Era.SESSIONS, "builder");
        ObjectNode left = Host.callMessage(
                "shared-stdio__look", "{tag: 'left', then: {wait: 'left', ask: %s}}".formatted(Dialogue.ELICIT));
        Exchange leaving = leaver.post(left).start();
        sharedStdio.awaitTag("left");
        leaver.cancel(left);
        leaving.await();
        Dialogue bystander =
                new Dialogue(host(Era.SESSIONS, "tester"), "shared-stdio__look", "{tag: 'next', then: {wait: 'next'}}");
        sharedStdio.awaitTag("next");

        sharedStdio.release("left");

        Patience.until(
                sharedStdio::rawMessages, all -> all.stream().anyMatch(message -> message.contains("several hosts")));
        sharedStdio.release("next");
        bystander.end().assertRan();
    }

    @Test
    void anAnswerOfAKindThatIsNotGrantedNeverReachesTheServer() {
        host(Era.STATELESS, "tester")
                .request(
                        "tools/call",
                        "{name: 'stateless-http__look', inputResponses: {a: %s, b: %s}}"
                                .formatted(ANSWERS.get(ROOTS), Dialogue.ACCEPT))
                .assertRan();

        assertThat(fleet.get(Dialect.STATELESS_HTTP)
                        .calls()
                        .get(0)
                        .at("/params/inputResponses")
                        .propertyNames())
                .containsExactly("b");
    }

    @Test
    void changedRootsAreAnnouncedOnlyUnderTheirGrant() {
        RecordingServer server = fleet.get(Dialect.SESSIONS_STDIO);
        for (String agent : List.of("tester", "builder")) {
            Host host = host(Era.SESSIONS, agent);
            host.call("sessions-stdio__look", "{}").assertRan();
            host.sendNotification("notifications/roots/list_changed", "{}");
            host.call("sessions-stdio__look", "{}").assertRan();

            assertThat(server.received("notifications/roots/list_changed")).hasSize(agent.equals("builder") ? 1 : 0);
        }
    }

    @Test
    void eachRequestAndEachRoundIsOnTheRecord() {
        Host host = host(Era.SESSIONS, "tester").with("Plangate-Run", "audited");
        asking(host, "sessions-http", SAMPLE).end();
        asking(host, "stateless-http", Dialogue.ELICIT)
                .answer(Dialogue.ACCEPT)
                .end()
                .assertRan();

        List<JsonNode> decisions = gateway.audit().stream()
                .filter(record -> record.path("run").asString("").equals("audited") && record.has("decision"))
                .toList();

        assertThat(decisions)
                .map(record -> String.join(
                        " ",
                        record.path("server").asString(),
                        record.path("method").asString("call"),
                        record.path("decision").asString()))
                .containsExactly(
                        "sessions-http call allow",
                        "sessions-http sampling/createMessage deny",
                        "stateless-http call allow",
                        "stateless-http elicitation/create allow",
                        "stateless-http call allow");
        assertThat(each(decisions, "/id")).doesNotHaveDuplicates();
        assertThat(decisions.toString()).doesNotContain("this one");
    }

    private static Host host(Era era, String agent) {
        return gateway.host(era, agent, Dialogue.CAPABLE);
    }

    private static Dialogue asking(Host host, String server, String request) {
        return new Dialogue(host, server + "__look", "{then: {ask: %s}}".formatted(request));
    }
}
