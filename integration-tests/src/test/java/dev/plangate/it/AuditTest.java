package dev.plangate.it;

import static dev.plangate.it.Literals.each;
import static dev.plangate.it.Literals.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** One short day's work, and what the log of the stopped gateway says about it. */
class AuditTest {
    @RegisterExtension
    static final Stage stage = new Stage();

    private static Gateway gateway;
    private static String session;
    private static String refusalId;
    private static String approvalId;
    private static String followed;
    private static Path publicKeys;
    private static List<String> lines;

    @BeforeAll
    static void work() {
        RecordingServer server = stage.httpServer("look", "save");
        gateway = stage.gateway("""
                servers:
                  notes: {%s, attach: first_use, tools: {look: {consequence: read, arguments: {path: read_path}}}}
                approvals: {hold: 0s}
                policy:
                  plans: optional
                  grants: [{to: ['group:dev'], tools: ['notes/*'], paths: {read: ['/srv/**']}}]
                """.formatted(server.transport()));
        Program tail = gateway.spawn("audit", "tail", "--follow");
        String token = gateway.sign("builder", "notes", """
                {goal: 'Look', steps: [{id: 'read', server: 'notes', tool: 'look', arguments: {path: {any: true}}}]}""");
        Host host = gateway.host("builder").with("Plangate-Run", "nightly");
        session = host.session();
        host.withPlan(token).call("notes__look", "{path: '/srv/a'}").assertRan();
        refusalId = host.call("notes__look", "{path: '/etc/a'}")
                .decision()
                .get("id")
                .stringValue();
        approvalId = host.call("notes__save", "{}").assertPending();
        gateway.console("reviewer").answer(approvalId, "once");
        host.call("notes__save", "{}").assertRan();
        gateway.console("lead").post("/plans/notes/revoke", "{}").expect(200);
        followed = Patience.until(tail::out, shown -> shown.contains("revocation"));
        tail.close();
        Response keys =
                Request.get(gateway.url("mcp", "/.well-known/jwks.json")).send();
        publicKeys = Disk.write(gateway.file("keys.json"), keys.expect(200).body());
        gateway.stop();
        lines = gateway.run("audit", "export").succeeded().lines().toList();
    }

    @Test
    void everyDecisionOutcomeAndActOfAPersonIsRecorded() {
        List<JsonNode> decisions = records("decision");
        assertThat(each(decisions, "/decision")).containsExactly("allow", "deny", "pending", "approve-once");
        assertHolds(decisions.get(0), """
                {agent: 'builder', run: 'nightly', server: 'notes', tool: 'look', consequence: 'read',
                 plan: 'notes', step: 'read', reasons: []}""");
        assertThat(decisions.get(0).get("facts").toString()).contains("/srv/a");
        assertThat(each(decisions, "/session")).containsOnly(session);
        for (String field : List.of("id", "time", "chain", "seq", "policy", "arguments_digest")) {
            assertThat(each(decisions, "/" + field)).as(field).doesNotContain("");
        }
        assertHolds(decisions.get(1), "{id: '%s'}".formatted(refusalId));
        assertThat(each(decisions.get(1).get("reasons"), "/code")).containsExactly("path_denied");
        assertHolds(decisions.get(3), "{approver: 'reviewer', approval: '%s'}".formatted(approvalId));
        assertThat(each(records("outcome"), "/decision_id"))
                .isEqualTo(each(List.of(decisions.get(0), decisions.get(3)), "/id"));
        assertHolds(records("approval").get(0), "{person: 'reviewer', answer: 'once'}");
        assertHolds(records("revocation").get(0), "{person: 'lead', plan: 'notes'}");
        assertHolds(Json.parse(lines.get(lines.size() - 1)), "{type: 'checkpoint', closing: true}");
    }

    @Test
    void tailShowsTheNewestRecordsAndFollowsARunningGateway() {
        String last = gateway.run("audit", "tail", "-n", "3", "--json").succeeded();

        assertThat(last.lines()).isEqualTo(lines.subList(lines.size() - 3, lines.size()));
        assertThat(followed).contains("builder", "look", "path_denied", "reviewer");
    }

    @Test
    void anUntouchedExportVerifiesWithThePublishedKeys() {
        assertThat(verify(lines).exit()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"edited", "removed", "reordered"})
    void verificationSaysWhereAnExportWasChanged(String change) {
        List<String> changed = new ArrayList<>(lines);
        int at = refusalIndex();
        switch (change) {
            case "edited" -> changed.set(at, lines.get(at).replace("\"deny\"", "\"allow\""));
            case "removed" -> changed.remove(at);
            default -> Collections.swap(changed, at, at + 1);
        }

        assertFailsAt(verify(changed), at);
    }

    @Test
    void verificationSaysWhereTheStoreWasChanged() throws SQLException {
        gateway.run("audit", "verify").succeeded();

        rewriteStore("/etc/a", "/etc/b");
        Program.Result result = gateway.run("audit", "verify");
        rewriteStore("/etc/b", "/etc/a");

        assertFailsAt(result, refusalIndex());
    }

    private static List<JsonNode> records(String type) {
        return lines.stream()
                .map(Json::parse)
                .filter(record -> record.get("type").stringValue().equals(type))
                .toList();
    }

    private static int refusalIndex() {
        return each(lines.stream().map(Json::parse).toList(), "/id").indexOf(refusalId);
    }

    private static Program.Result verify(List<String> export) {
        Path file = Disk.write(gateway.file("export.jsonl"), String.join("\n", export) + "\n");
        return gateway.run("audit", "verify", file.toString(), "--jwks", publicKeys.toString());
    }

    private static void rewriteStore(String from, String to) throws SQLException {
        try (Connection store = DriverManager.getConnection("jdbc:sqlite:" + gateway.file("state/plangate.db"));
                Statement statement = store.createStatement()) {
            statement.execute("UPDATE audit SET line = replace(line, '%s', '%s')".formatted(from, to));
        }
    }

    private static void assertFailsAt(Program.Result result, int index) {
        assertThat(result.exit()).as("%s", result).isEqualTo(1);
        assertThat(result.out()).startsWith("line " + (index + 1) + " ");
    }

    private static void assertHolds(JsonNode record, String fields) {
        assertThat(record.properties()).containsAll(object(fields).properties());
    }
}
