package dev.plangate.gate.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import dev.plangate.store.TestClock;
import dev.plangate.testing.LocalGateway;
import dev.plangate.testing.RecordingServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The gateway, its server and its clock. Episodes share them, each under run labels of its own. */
final class Rig implements AutoCloseable {
    static final String PERSON = "lead";
    static final String FORWARDING = "allow,approve-once,approve-for-session";

    private static final String CONFIGURATION = """
            version: 1
            listen: {mcp: "127.0.0.1:0", console: "127.0.0.1:0", ops: "127.0.0.1:0"}
            store: {dir: ./state}
            agents: {ann: {key: %s}, bob: {key: %s}}
            people: {lead: {key: %s, roles: [admin, approver, auditor]}}
            servers:
              shop:
                url: %s
                protocol: sessions
                shared: true
                attach: first_use
                tools:
                  read: {consequence: read, arguments: {item: resource}}
                  write: {consequence: act, arguments: {item: resource}}
                  send: {consequence: act, arguments: {item: resource}}
                  remove: {consequence: delete, arguments: {item: resource}}
            approvals: {hold: %s, expire: 15m}
            policy:
              grants:
                - {to: ["agent:ann"], tools: ["shop/*"], plans: required, arguments: {item: {pattern: "item-.*"}}}
                - {to: ["agent:bob"], tools: ["shop/*"], plans: optional, arguments: {item: {pattern: "item-.*"}}}
            """;

    final TestClock clock = new TestClock();
    final RecordingServer server;
    final LocalGateway gateway;
    /** The decision that a host was told, by the id of its record. */
    final Map<String, String> told = new HashMap<>();

    private final Path folder = Files.createTempDirectory("plangate-model");
    private boolean holds;
    private int callsChecked;

    Rig() throws IOException {
        server = new RecordingServer(
                Stream.of(Reference.Tool.values()).map(Reference.Tool::wireName).toList());
        gateway = new LocalGateway(folder, configuration(), clock);
    }

    static String keyOf(String name) {
        return name + "-0123456789abcdefghijklmnopqrstuvwxyz";
    }

    /** Whether a call that asks is held until something happens, or is answered {@code pending} at once. */
    boolean holds() {
        return holds;
    }

    void switchHold() {
        holds = !holds;
        gateway.reload(configuration());
    }

    LocalGateway.Reply api(String path, @Nullable JsonNode body) {
        return gateway.api(keyOf(PERSON), path, body);
    }

    JsonNode newestDecision(Reference.Run run, String filter) {
        String query = "/audit?limit=1&type=decision&agent=" + run.agent() + "&run=" + run.label() + filter;
        LocalGateway.Reply reply = api(query, null);
        assertThat(reply.status()).isEqualTo(200);
        return reply.body().at("/items/0");
    }

    /** What the server has seen since the last {@link #serverSaw}. */
    List<String> newCalls() {
        return server.callsAfter(callsChecked).stream().map(Rig::describe).toList();
    }

    void serverSaw(List<String> expected) {
        assertThat(newCalls()).as("the calls that the server saw").containsExactlyInAnyOrderElementsOf(expected);
        callsChecked += expected.size();
    }

    /** The log verifies, allows just what the server saw, ends each such call once, and has every refusal. */
    void checkAuditLog() {
        gateway.audit("verify");
        List<String> allowed = new ArrayList<>();
        List<String> allowedIds = new ArrayList<>();
        List<String> endedIds = new ArrayList<>();
        Map<String, String> recorded = new HashMap<>();
        gateway.audit("export").lines().map(Json::parse).forEach(record -> {
            String decision = record.path("decision").asString("");
            recorded.put(record.path("id").asString(), decision);
            if (List.of(FORWARDING.split(",", -1)).contains(decision)) {
                allowed.add(record.path("tool").asString() + " " + itemIn(record.path("facts")));
                allowedIds.add(record.path("id").asString());
            } else if (record.has("decision_id")) {
                endedIds.add(record.path("decision_id").asString());
            }
        });
        assertThat(allowed.stream().sorted().toList())
                .isEqualTo(server.calls().stream().map(Rig::describe).sorted().toList());
        assertThat(endedIds.stream().sorted().toList())
                .isEqualTo(allowedIds.stream().sorted().toList());
        told.forEach((id, decision) -> assertThat(recorded.get(id)).as(id).isEqualTo(decision));
    }

    @Override
    public void close() throws IOException {
        gateway.close();
        server.close();
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }

    private static String describe(JsonNode params) {
        return params.path("name").asString() + " "
                + params.at("/arguments/item").asString();
    }

    private static String itemIn(JsonNode facts) {
        return facts.toString().replaceFirst(".*\"(item-\\w+)\".*", "$1");
    }

    private String configuration() {
        return CONFIGURATION.formatted(keyOf("ann"), keyOf("bob"), keyOf(PERSON), server.url(), holds ? "15m" : "0s");
    }
}
