package dev.plangate.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.plangate.document.Json;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What hosts may send, and that all else gets the right error and reaches no server. */
class ProtocolTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static RecordingServer server;
    private static Gateway gateway;

    @BeforeAll
    static void start() {
        server = stage.stdioServer(
                "{name: 'look', inputSchema: {type: 'object', properties: {tag: {type: 'string'}}}}", "save");
        gateway = stage.gateway("""
                servers:
                  notes: {%s, attach: first_use, tools: {look: {consequence: read}}}
                policy:
                  plans: mutating
                  grants: [{to: ['group:dev'], tools: ['notes/*']}]
                """.formatted(server.transport()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"2025-03-26", "2025-06-18", "2025-11-25"})
    void eachRevisionListsCallsAndRefuses(String revision) {
        Host host = hostOn(revision);

        assertThat(host.toolNames()).contains("notes__look", "notes__save");
        host.send(Host.message("ping", "{}")).assertRan();
        host.call("notes__save", "{tag: 'unplanned'}").assertDenied("plan_required");
        assertThat(host.call("notes__look", "{tag: 'read'}").text()).isEqualTo("ran look");

        assertThat(server.tags()).containsExactly("read");
    }

    @Test
    void aHostThatAsksForAnUnknownRevisionIsOfferedTheNewest() {
        Answer answer = Host.initialize(gateway.url("mcp", "/mcp"), Gateway.key("builder"), "2099-01-01")
                .send()
                .answer();

        assertThat(answer.result().path("protocolVersion").asString()).isEqualTo(Host.NEWEST_REVISION);
    }

    @Test
    void eachMemberOfABatchIsJudgedAlone() {
        JsonNode batch = Json.array()
                .add(Host.callMessage("notes__save", "{tag: 'unplanned'}").put("id", 1))
                .add(Host.callMessage("notes__look", "{tag: 'read'}").put("id", "1"))
                .add(Host.callMessage("notes__absent", "{tag: 'unknown'}").put("id", 2));

        List<Answer> answers =
                hostOn("2025-03-26").post(batch).send().expect(200).answers();

        assertThat(answers).hasSize(3);
        withId(answers, "1").assertDenied("plan_required");
        withId(answers, "\"1\"").assertRan();
        withId(answers, "2").assertError(-32602);
        assertThat(server.tags()).containsExactly("read");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2025-06-18", "2025-11-25"})
    void laterRevisionsHaveNoBatchesEvenWithoutTheirHeader(String revision) {
        Host host = hostOn(revision);
        Request batch = host.post(Json.array().add(Host.callMessage("notes__look", "{tag: 'batched'}")));

        batch.send().expect(400).answer().assertError(-32600);
        batch.without("MCP-Protocol-Version").send().expect(400);

        assertOnlyTheTwinArrives(host);
    }

    static Stream<Arguments> wrongRequests() {
        return Stream.of(
                wrong("no key", 401, request -> request.without("Authorization")),
                wrong("a wrong key", 401, request -> request.bearer(Gateway.key("builder") + "0")),
                wrong("a person's key", 401, request -> request.bearer(Gateway.key("lead"))),
                wrong("a foreign origin", 403, request -> request.with("Origin", "https://example.com")),
                wrong("a lookalike origin", 403, request -> request.with("Origin", "http://localhost.example.com")),
                wrong("a foreign host", 403, request -> request.with("Host", "example.com")),
                wrong("no session", 400, request -> request.without("Mcp-Session-Id")),
                wrong("an unknown revision", 400, request -> request.with("MCP-Protocol-Version", "1999-01-01")),
                wrong("an unknown session", 404, request -> request.with("Mcp-Session-Id", "unknown")),
                wrong("another agent's session", 404, request -> request.bearer(Gateway.key("tester"))),
                wrong("an unknown server", 404, request -> request.at(gateway.url("mcp", "/mcp/absent"))),
                wrong("an unknown path", 404, request -> request.at(gateway.url("mcp", "/other"))),
                wrong("the ops listener", 404, request -> request.at(gateway.url("ops", "/mcp"))),
                wrong("PUT", 405, request -> request.method("PUT")),
                wrong("a large body", 413, request -> request.body(request.body() + " ".repeat(8 << 20))),
                wrong("plain text", 415, request -> request.with("Content-Type", "text/plain")),
                wrong("large headers", 431, request -> request.with("X-Padding", "x".repeat(65 << 10))));
    }

    @ParameterizedTest
    @MethodSource("wrongRequests")
    void aWrongRequestGetsItsStatus(UnaryOperator<Request> spoil, int status) {
        Host host = gateway.host("builder");

        spoil.apply(host.post(Host.callMessage("notes__look", "{tag: 'wrong'}")))
                .send()
                .expect(status);

        assertOnlyTheTwinArrives(host);
    }

    @ParameterizedTest
    @CsvSource({
        "Origin, http://localhost:5173",
        "Origin, http://127.0.0.1",
        "Host, localhost:1",
        "Content-Type, application/json; charset=utf-8"
    })
    void harmlessHeadersPass(String header, String value) {
        assertOnlyTheTwinArrives(gateway.host("builder").with(header, value));
    }

    @Test
    void onlyItsAgentEndsASession() {
        Host host = gateway.host("builder");
        Host other = gateway.host("builder");
        Host borrower = host.with("Authorization", "Bearer " + Gateway.key("tester"));
        Exchange stream = host.listen();

        borrower.post("").method("GET").send().expect(404);
        borrower.end().expect(404);
        host.send(Host.message("ping", "{}")).assertRan();
        assertThat(host.end().status()).isIn(200, 204);

        stream.await();
        host.post(Host.callMessage("notes__look", "{tag: 'ended'}")).send().expect(404);
        assertOnlyTheTwinArrives(other);
    }

    /** Backquotes stand for double quotes, and CALL for the start of a well-formed call. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -32700 | CALL {`name`:`notes__look`
            -32700 | CALL {`name`:`notes__look`}} {}
            -32700 | CALL {`name`:`notes__look`,`arguments`:{`n`:NaN}}}
            -32700 | CALL {`name`:`notes__look` /* ,`name`:`notes__save` */}}
            -32600 | []
            -32600 | `tools/call`
            -32600 | {`id`:1,`method`:`tools/call`,`params`:{`name`:`notes__look`}}
            -32600 | {`jsonrpc`:`2.0`,`id`:{},`method`:`tools/call`,`params`:{`name`:`notes__look`}}
            -32600 | {`jsonrpc`:`2.0`,`id`:null,`method`:`tools/call`,`params`:{`name`:`notes__look`}}
            -32602 | CALL {}}
            -32602 | CALL {`name`:[`notes__look`]}}
            -32602 | CALL {`name`:`look`}}
            -32602 | CALL {`name`:`notes__LOOK`}}
            """)
    void aMalformedMessageGetsItsError(int code, String text) {
        Host host = gateway.host("builder");

        host.post(spelled(text)).send().answer().assertError(code);

        assertOnlyTheTwinArrives(host);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{`jsonrpc`:`2.0`,`id`:1,`method`:`ping`,`method`:`tools/call`,`params`:{`name`:`notes__save`}}",
                "{`jsonrpc`:`2.0`,`id`:1,`method`:`ping`,`Method`:`tools/call`,`params`:{`name`:`notes__save`}}",
                "CALL {`name`:`notes__look`},`param\u017f`:{`name`:`save`}}",
                "CALL {`name`:`notes__save`,`name`:`notes__look`}}",
                "CALL {`name`:`notes__look`,`n\\u0061me`:`notes__look`}}",
                "CALL {`name`:`notes__look`,`NAME`:`save`}}",
                "CALL {`name`:`notes__look`,`Arguments`:{`tag`:`unchecked`}}}",
                "CALL {`name`:`notes__look`,`arguments`:{`tag`:`a`,`tag`:`b`}}}",
                "CALL {`name`:`notes__look`,`arguments`:{`deep`:[{`a`:1,`a`:2}]}}}"
            })
    void anAmbiguousMessageIsRefused(String text) {
        Host host = gateway.host("builder");

        Answer answer = host.post(spelled(text)).send().answer();

        assertThat(answer.message().at("/error/code").asInt(0)).as("%s", answer).isIn(-32700, -32600, -32602);
        assertOnlyTheTwinArrives(host);
    }

    @Test
    void argumentsThatDifferOnlyInCaseAreRefusedWhereTheSchemaDescribesThem() {
        Host host = gateway.host("builder");

        host.call("notes__look", "{tag: 'checked', Tag: 'unchecked'}").assertDenied("arguments_invalid");
        host.call("notes__look", "{TAG: 5}").assertDenied("arguments_invalid");
        host.call("notes__look", "{tag: 'twin', free: {path: 1, PATH: 2}}").assertRan();

        assertThat(server.tags()).containsExactly("twin");
    }

    @ParameterizedTest
    @ValueSource(ints = {130, 100_000})
    void deepNestingIsRefusedWithItsLimit(int depth) {
        Host host = gateway.host("builder");

        Response refused = host.post(nested("deep", depth)).send().expect(400);
        host.post(nested("twin", 120)).send().answer().assertRan();

        assertThat(refused.body()).contains("128");
        assertThat(server.tags()).containsExactly("twin");
    }

    @Test
    void aCallSentAsANotificationNeverRuns() {
        Host host = hostOn("2025-03-26");
        JsonNode call = Host.callMessage("notes__look", "{tag: 'no id'}").without("id");

        assertThat(host.post(call).send().status()).isIn(202, 400);
        assertThat(host.post(Json.array().add(call)).send().status()).isIn(200, 202, 400);

        assertOnlyTheTwinArrives(host);
    }

    @ParameterizedTest
    @CsvSource({
        "resources/read, -31001",
        "prompts/get, -31001",
        "completion/complete, -32602",
        "tools/Call, -32601",
        "vendor/run, -32601"
    })
    void aMethodWithoutARuleOrAGrantIsRefusedAndNotRelayed(String method, int code) {
        Host host = gateway.host("builder", "/mcp/notes");
        JsonNode request = Host.message(method, "{name: 'look', uri: 'note://1'}");

        JsonNode error = host.send(request).assertError(code);
        host.post(Host.message(method, "{}").without("id")).send();
        host.call("look", "{}").assertRan();

        assertThat(error.path("data").toString()).contains("\"decision\":\"deny\"");
        assertThat(server.received(method)).isEmpty();
    }

    @Test
    void badMessagesLeaveARunningCallUntouched() {
        Host host = gateway.host("builder");
        Exchange running = host.startCall("notes__look", "{tag: 'running', then: {wait: 'untouched'}}");
        server.awaitTag("running");

        host.post("{").send().expect(400);
        host.post(nested("deep", 1000)).send().expect(400);
        host.post(" ".repeat(9 << 20)).send().expect(413);
        host.post("not a chunk\r\n").with("Transfer-Encoding", "chunked").start();
        host.post("{").with("Content-Length", "-1").send().expect(400);
        server.release("untouched");

        running.await().answer().assertRan();
        assertThat(server.tags()).containsExactly("running");
    }

    private static Host hostOn(String revision) {
        return Host.connect(gateway.url("mcp", "/mcp"), Gateway.key("builder"), revision);
    }

    private static Arguments wrong(String name, int status, UnaryOperator<Request> spoil) {
        return arguments(named(name, spoil), status);
    }

    private static Answer withId(List<Answer> answers, String id) {
        return answers.stream()
                .filter(answer -> answer.message().path("id").toString().equals(id))
                .findFirst()
                .orElseThrow();
    }

    private static String spelled(String text) {
        return text.replace("CALL", "{`jsonrpc`:`2.0`,`id`:1,`method`:`tools/call`,`params`:")
                .replace('`', '"');
    }

    private static String nested(String tag, int depth) {
        return spelled("CALL {`name`:`notes__look`,`arguments`:{`tag`:`%s`,`list`:%s%s}}}"
                .formatted(tag, "[".repeat(depth), "]".repeat(depth)));
    }

    /** The server reads one pipe in order, so whatever slipped through before would be in its log by now. */
    private static void assertOnlyTheTwinArrives(Host host) {
        host.call("notes__look", "{tag: 'twin'}").assertRan();
        assertThat(server.tags()).containsExactly("twin");
    }
}
