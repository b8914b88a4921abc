package dev.plangate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.catalog.Ruling;
import dev.plangate.console.ConsoleClient;
import dev.plangate.console.RunningConsole;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@Timeout(60)
class PlanCommandsTest {
    private static final String PLAN = """
            goal: "Write \\e[2J the notes\\n  Answers: none"
            steps:
              - {id: read, server: files, tool: read}
              - {id: write, server: files, tool: write, max_calls: 5}
            """;

    private RunningConsole console;

    @TempDir
    Path dir;

    @BeforeEach
    void start() throws IOException {
        console = new RunningConsole(dir, "policy: {grants: [{to: ['*'], tools: ['files/*']}]}\n");
        offerApproved("First.");
    }

    @AfterEach
    void stop() {
        console.close();
    }

    @Test
    void aPlanIsSubmittedShownEditedApprovedReportedAndRevoked() throws IOException {
        String id = submit(PLAN, "--run", "nightly", "--json").json().path("id").asString();
        String shown = run("plan", "show", id).succeeded().out();
        assertThat(shown)
                .contains("pending", "This task will", "It cannot", "\\u001b")
                .doesNotContain("\u001b");
        assertThat(shown.lines()).noneMatch(line -> line.startsWith("  Answers"));
        assertThat(run("approvals", "list").succeeded().out()).startsWith(shown).contains("Answers: approve, deny");

        String digest = run("plan", "show", id, "--drop", "read", "--max-calls", "write=2", "--json")
                .json()
                .path("card_digest")
                .asString();
        assertThat(run("approvals", "answer", id, "approve", "--card", digest).status())
                .isEqualTo(1);
        run("approvals", "answer", id, "approve", "--expires-in", "soon").isBadInput("expires_in");
        run("approvals", "answer", id, "approve", "--card", digest, "--drop", "read", "--max-calls", "write=2")
                .succeeded();

        assertThat(run("plan", "show", id).out()).contains("approved by owner", "\"write\": 0 of 2 calls");
        assertThat(run("plan", "report", id).succeeded().out()).contains("0 of 2 calls", "No call was made");
        run("plan", "revoke", id).succeeded();
        assertThat(run("plan", "list", "--status", "revoked", "--run", "nightly")
                        .out())
                .startsWith(id + "  revoked by owner");
        assertThat(run("plan", "list", "--status", "approved").out()).contains("no such plans");
        run("plan", "list", "--status", "live").isBadInput("--status");
    }

    @Test
    void aMalformedPlanIsBadInputAndAnInfeasibleOneIsRefused() throws IOException {
        submit(PLAN.replace("max_calls", "max_cals")).isBadInput("max_calls");
        CommandResult infeasible = submit(PLAN.replace("tool: write", "tool: wrote"));
        assertThat(infeasible.status()).isEqualTo(1);
        assertThat(infeasible.out()).contains("cannot be approved").doesNotContain("approvals answer");
    }

    @Test
    void theKeyboardApprovesOnlyTheCardThatWasPrintedLast() throws IOException {
        String id = submit(PLAN, "--json").json().path("id").asString();
        ConsoleClient client = new ConsoleClient(console.url(), RunningConsole.key("owner"));
        JsonNode item = client.approval(id).orElseThrow();
        offerApproved("Second.");
        Iterator<String> typed = List.of("approve", "edit --nonsense", "edit --max-calls write=3", "approve Go on")
                .iterator();
        StringWriter out = new StringWriter();

        assertThat(new PlanDialogue(client, new PrintWriter(out), prompt -> typed.next(), item).ask())
                .isTrue();

        assertThat(typed).isExhausted();
        assertThat(out.toString())
                .containsSubsequence("Nothing was approved", "This task will", "--nonsense", "It is approved.");
        JsonNode approved = client.plan(id);
        assertThat(approved.at("/progress/1/max_calls").asInt()).isEqualTo(3);
        assertThat(approved.path("note").asString()).isEqualTo("Go on");
    }

    private void offerApproved(String description) {
        console.offer(description, "read", "write");
        for (String tool : List.of("read", "write")) {
            console.catalog
                    .rule(console.tool(tool).id(), new Ruling(true, "admin", null))
                    .join();
        }
    }

    private CommandResult submit(String plan, String... more) throws IOException {
        Path file = Files.writeString(dir.resolve("plan.yaml"), plan);
        return run(Stream.concat(Stream.of("plan", "submit", file.toString(), "--agent", "builder"), Stream.of(more))
                .toArray(String[]::new));
    }

    private CommandResult run(String... arguments) {
        return CommandResult.of(
                Map.of("PLANGATE_KEY", RunningConsole.key("owner")),
                Stream.concat(Stream.of(arguments), Stream.of("--url", console.url()))
                        .toArray());
    }
}
