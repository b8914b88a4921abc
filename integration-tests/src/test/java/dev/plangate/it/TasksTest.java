package dev.plangate.it;

import static dev.plangate.it.Literals.each;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A task belongs to the agent that began it, and finishes its step only with its result. */
class TasksTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static final Issuer BOARD = Issuer.create("board", "EdDSA");
    private static final String CAPABLE = "{extensions: {'io.modelcontextprotocol/tasks': {}}}";

    private static final Map<String, RecordingServer> servers = new LinkedHashMap<>();
    private static Gateway gateway;

    @BeforeAll
    static void start() {
        for (Dialect dialect : List.of(
                Dialect.SESSIONS_HTTP, Dialect.SESSIONS_STDIO, Dialect.STATELESS_HTTP, Dialect.STATELESS_STDIO)) {
            servers.put(dialect.server(), stage.scriptedServer(dialect, "{}", "look", "next", """
                    {name: 'long', inputSchema: {type: 'object'}, execution: {taskSupport: 'required'}}"""));
        }
        // Shared, so that nothing but the gateway keeps one agent from another's task.
        String entries = servers.entrySet().stream()
                .map(server -> "%s: {%s, attach: first_use, shared: true, tools: {'*': {consequence: read}}}"
                        .formatted(server.getKey(), server.getValue().transport()))
                .collect(Collectors.joining(", "));
        gateway = stage.gateway("""
                servers: {%s}
                plans: {issuers: [%s]}
                policy:
                  plans: optional
                  grants: [{to: ['*'], tools: ['*/*']}]
                """.formatted(entries, BOARD.trust(stage.folder("board"))));
    }

    @ParameterizedTest
    @EnumSource
    void aTaskExistsOnlyForItsAgent(Era era) {
        RecordingServer server = servers.get(server(era, "http"));
        String id = begin(host(era, "builder"), server(era, "http") + "__look", "{task: 'own'}");
        Host stranger = host(era, "tester");

        for (String method :
                List.of("tasks/get", "tasks/cancel", era == Era.SESSIONS ? "tasks/result" : "tasks/update")) {
            about(stranger, method, id).assertError(-32602);
            assertThat(server.received(method)).isEmpty();
        }
        Host owner = host(era, "builder");
        assertThat(about(owner, "tasks/get", id).result().path("taskId").asString())
                .isEqualTo(id);
        about(owner, "tasks/cancel", id).assertRan();

        assertThat(each(server.received("tasks/cancel"), "/params/taskId")).containsExactly("own");
    }

    @Test
    void anAgentListsAndHearsOfOnlyItsOwnTasks() throws IOException {
        Host builder = gateway.host("builder");
        Host tester = gateway.host("tester");
        try (Exchange builders = builder.listen();
                Exchange testers = tester.listen()) {
            String first = begin(builder, "sessions-stdio__look", "{task: 'builders'}");
            String second = begin(tester, "sessions-stdio__look", "{task: 'testers'}");

            builder.call("sessions-stdio__look", """
                    {then: {announce: [{method: 'notifications/tasks/status', params: {taskId: 'builders'}},
                                       {method: 'notifications/tasks/status', params: {taskId: 'testers'}}]}}""");

            assertThat(each(testers.awaitNotifications("notifications/tasks/status"), "/params/taskId"))
                    .containsExactly(second);
            assertThat(each(builders.awaitNotifications("notifications/tasks/status"), "/params/taskId"))
                    .containsExactly(first);
            assertThat(each(builder.request("tasks/list", "{}").result().get("tasks"), "/taskId"))
                    .contains(first)
                    .doesNotContain(second);
        }
    }

    @Test
    void anIdThatARestartedServerGivesAgainIsNoLongerItsFormerOwners() {
        Host builder = gateway.host("builder");
        Host tester = gateway.host("tester");
        String id = begin(builder, "sessions-stdio__look", "{task: 'reused'}");
        builder.call("sessions-stdio__look", "{then: {crash: true}}").assertFaultAfterForwarding("outcome_unknown");

        begin(tester, "sessions-stdio__look", "{task: 'reused'}");

        assertThat(each(builder.request("tasks/list", "{}").result().get("tasks"), "/taskId"))
                .doesNotContain(id);
        about(builder, "tasks/get", id).assertError(-32602);
        assertThat(each(tester.request("tasks/list", "{}").result().get("tasks"), "/taskId"))
                .contains(id);
    }

    @Test
    void aSharedProcessPutsATasksQuestionOnlyToItsAgent() {
        RecordingServer server = servers.get("sessions-stdio");
        String asking = """
                {then: {ask: {method: 'elicitation/create', params: {message: 'Which?',
                              _meta: {'io.modelcontextprotocol/related-task': {taskId: 'asking'}}}}}}""";
        Host owner = gateway.host(Era.SESSIONS, "builder", Dialogue.CAPABLE);
        String id = begin(owner, "sessions-stdio__look", "{task: 'asking'}");

        new Dialogue(gateway.host(Era.SESSIONS, "tester", Dialogue.CAPABLE), "sessions-stdio__look", asking).end();
        assertThat(server.rawMessages()).anyMatch(message -> message.contains("did not relay"));

        Dialogue own = new Dialogue(owner, "sessions-stdio__look", asking);
        assertThat(own.question()
                        .at("/params/_meta/io.modelcontextprotocol~1related-task/taskId")
                        .asString())
                .isEqualTo(id);
        own.answer(Dialogue.ACCEPT).end().assertRan();
    }

    @ParameterizedTest
    @EnumSource
    void twoServersMayUseOneId(Era era) {
        Host host = host(era, "builder");
        String first = begin(host, server(era, "http") + "__look", "{task: 'same', bytes: 1}");
        String second = begin(host, server(era, "stdio") + "__look", "{task: 'same', bytes: 2}");

        servers.get(server(era, "http")).release("same");
        servers.get(server(era, "stdio")).release("same");

        assertThat(result(host, first).at("/content/0/text").asString()).isEqualTo("x");
        assertThat(result(host, second).at("/content/0/text").asString()).isEqualTo("xx");
    }

    @ParameterizedTest
    @CsvSource({"SESSIONS, false", "SESSIONS, true", "STATELESS, false", "STATELESS, true"})
    void afterWaitsForATasksSuccessfulResult(Era era, boolean fails) {
        String server = server(era, "http");
        Host host = host(era, "builder").withPlan(BOARD.sign("builder", """
                {id: 'look', server: '%s', tool: 'look'}, {id: 'next', server: '%1$s', tool: 'next', after: ['look']}""".formatted(server)));
        String id = begin(host, server + "__look", "{task: 'step-%s', fail: %1$s}".formatted(fails));
        about(host, "tasks/get", id).assertRan();
        host.call(server + "__next", "{}").assertDenied("plan_order");

        servers.get(server).release("step-" + fails);
        result(host, id);

        assertThat(host.call(server + "__next", "{}").codes()).isEqualTo(fails ? List.of("plan_order") : List.of());
        assertThat(servers.get(server).calls()).hasSize(fails ? 1 : 2);
    }

    @Test
    void aRefusedCallIsAFailedTaskWhoseResultIsTheVerdict() {
        Host host = gateway.host("builder")
                .withPlan(BOARD.sign("builder", "{id: 'look', server: 'sessions-http', tool: 'look'}"));

        String id = begin(host, "sessions-http__next", "{task: 'refused'}");

        assertThat(about(host, "tasks/get", id).result().path("status").asString())
                .isEqualTo("failed");
        about(host, "tasks/result", id).assertDenied("plan_tool");
        about(gateway.host("tester"), "tasks/result", id).assertError(-32602);
        assertThat(servers.get("sessions-http").calls()).isEmpty();
        assertThat(servers.get("sessions-http").received("tasks/result")).isEmpty();
    }

    @Test
    void aTaskOfTheOtherEraIsSaidToHaveNoFaithfulForm() {
        Host stateless = host(Era.STATELESS, "builder");

        stateless.call("sessions-http__long", "{tag: 'task only'}").assertError(-31002);
        stateless.call("sessions-http__look", "{tag: 'plain'}").assertRan();
        Answer withheld = gateway.host("builder").call("stateless-http__look", "{then: {task: 'unasked'}}");

        assertThat(servers.get("sessions-http").tags()).containsExactly("plain");
        withheld.assertFaultAfterForwarding("result_withheld");
        assertThat(withheld.text()).contains("no faithful form");
    }

    private static String server(Era era, String transport) {
        return era.name().toLowerCase(Locale.ROOT) + "-" + transport;
    }

    private static Host host(Era era, String agent) {
        return gateway.host(era, agent, era == Era.STATELESS ? CAPABLE : "{}");
    }

    /** Gives the task's id. */
    private static String begin(Host host, String tool, String then) {
        ObjectNode call = Host.callMessage(tool, "{then: %s}".formatted(then));
        if (!host.isStateless()) {
            call.withObject("/params/task");
        }
        return host.send(call)
                .result()
                .requiredAt(host.isStateless() ? "/taskId" : "/task/taskId")
                .stringValue();
    }

    private static Answer about(Host host, String method, String id) {
        return host.request(method, "{taskId: '%s'}".formatted(id));
    }

    private static JsonNode result(Host host, String id) {
        return host.isStateless()
                ? Patience.until(() -> about(host, "tasks/get", id).result(), task -> task.has("result"))
                        .get("result")
                : about(host, "tasks/result", id).result();
    }
}
