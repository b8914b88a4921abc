package dev.plangate.cli;

import static dev.plangate.console.RunningConsole.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.approval.Wait;
import dev.plangate.approval.WaitResult;
import dev.plangate.catalog.ToolStatus;
import dev.plangate.console.ConsoleClient;
import dev.plangate.console.RunningConsole;
import dev.plangate.contract.Consequence;
import dev.plangate.document.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

@Timeout(30)
class PersonCommandsTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private RunningConsole console;

    @TempDir
    Path dir;

    @BeforeEach
    void start() throws IOException {
        console = new RunningConsole(dir, "");
        console.offer("Does things.", "read", "read_all", "write");
    }

    @AfterEach
    void stop() {
        console.close();
    }

    @Test
    void aCallIsListedSafelyAndAnswered() {
        console.offer("Does things.\u001b[2J", "read", "read_all", "write");
        assertThat(as("owner", "approvals", "list").succeeded().out()).contains("Nothing is waiting");
        Wait wait = console.ask("{\"path\": \"a\\u001b[2J\\u009b\\u202e\", \"n\": 1.10}", Consequence.ACT);
        String id = wait.approvalId().join();

        assertThat(as("admin", "approvals", "list").succeeded().out())
                .contains(id + "  builder wants to call files/write (act)", "\\u009b\\u202e", "1.10", "Does things.")
                .doesNotContain("\u001b", "\u009b", "\u202e");
        assertThat(as("owner", "approvals", "list", "--json")
                        .json()
                        .at("/items/0/arguments/path")
                        .asString())
                .isEqualTo("a\u001b[2J\u009b\u202e");

        as("owner", "approvals", "answer", id, "maybe").isBadInput("not one of once, session, approve, deny");
        as("owner", "approvals", "answer", id, "deny", "--note", "No").succeeded();
        assertThat(wait.result().join()).isEqualTo(new WaitResult.Denied(id, "owner", "No"));
        assertRefused(as("approver", "approvals", "answer", id, "once"), "already denied by owner");
    }

    @Test
    void anAdminIsToldOfAPatternThatIsNotEnforced() {
        console.offerWithPattern("write", "^(?!a)");
        assertThat(as("admin", "approvals", "list").succeeded().out()).contains("Schema: the pattern", "is skipped");
        assertThat(as("admin", "tools", "list").succeeded().out()).contains("Schema of files/write: the pattern");

        console.offerWithPattern("write", "^a");
        assertThat(as("admin", "tools", "list").succeeded().out()).doesNotContain("Schema of");
    }

    @Test
    void whatIsMissingIsSaidPlainly() {
        CommandResult.plangate("approvals", "list").isBadInput("set PLANGATE_KEY");
        CommandResult.plangate("tools", "list").isBadInput("plangate.keys/admin.key");
        CommandResult.of(Map.of("PLANGATE_KEY", "a\nb"), "tools", "list").isBadInput("no key has");
        CommandResult.of(Map.of("PLANGATE_KEY", "k"), "tools", "list", "--url", "here")
                .isBadInput("--url");
        assertRefused(as("builder", "approvals", "list"), "not a person's key");
        console.stopListening();
        assertRefused(as("owner", "approvals", "list"), "The gateway is not running");
        assertRefused(as("owner", "approvals", "watch"), "The gateway is not running");
    }

    @Test
    void theConsoleIsFoundFromTheConfiguration(@TempDir Path otherDir) throws IOException {
        Path file = Files.writeString(
                dir.resolve("remote.yaml"),
                "listen: {console: '0.0.0.0:" + console.url().getPort() + "'}");
        Map<String, String> environment = Map.of("PLANGATE_KEY", key("owner"));
        CommandResult.of(environment, "-c", file, "approvals", "list").succeeded();

        Files.writeString(file, "listen: {console: '127.0.0.1:0'}");
        CommandResult.of(environment, "-c", file, "approvals", "list").isBadInput("--url");

        try (RunningConsole stopped = new RunningConsole(otherDir, "")) {
            stopped.stopListening();
            Files.writeString(
                    file, "listen: {console: '" + stopped.url().getAuthority() + "'}\npublic_url: " + console.url());
            CommandResult.of(environment, "-c", file, "approvals", "list").succeeded();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "files/read, read",
        "files write, write",
        "files/read files/write, read write",
        "files/read*, read read_all",
        "*/write, write",
        "files, read read_all write",
    })
    void toolsAreApprovedByNameGlobOrServer(String words, String approved) {
        String printed = as("admin", ("tools approve " + words).split(" ", -1))
                .succeeded()
                .out();

        assertThat(approvedTools()).containsExactly(approved.split(" ", -1));
        assertThat(printed.lines()).hasSameSizeAs(approvedTools()).allMatch(line -> line.startsWith("Approved files/"));
    }

    @Test
    void aSlipApprovesNothingAndAGlobLeavesDeniedToolsDenied() {
        assertRefused(as("admin", "tools", "approve", "files/read", "files/wrote"), "did you mean \"files/write\"");
        assertRefused(as("admin", "tools", "approve", "file"), "no server \"file\"");
        assertRefused(as("approver", "tools", "approve", "files"), "Only an admin");
        assertThat(approvedTools()).isEmpty();

        as("admin", "approvals", "answer", console.tool("write").id(), "deny").succeeded();
        assertThat(as("admin", "tools", "approve", "files", "--json").json().findValuesAsString("tool"))
                .containsExactly("read", "read_all");
        assertThat(as("owner", "tools", "list", "files").succeeded().out())
                .contains("files/read      approved  read  ", "files/write     denied    act  ");
        as("admin", "tools", "approve", "files/write").succeeded();
        assertThat(approvedTools()).hasSize(3);
    }

    @Test
    void aPlanIsRevoked() {
        assertThat(as("approver", "plan", "revoke", "a/b +c").succeeded().out()).contains("from plangate is revoked");
        assertThat(as("approver", "plan", "revoke", "a/b +c").succeeded().out()).contains("already revoked");
        assertThat(as("approver", "plan", "revoke", "p", "--issuer", "a&b")
                        .succeeded()
                        .err())
                .contains("No issuer named \"a&b\"");
        assertRefused(as("owner", "plan", "revoke", "p"), "Only an admin or an approver");
        assertThat(console.records("revocation").get(0).path("plan").asString()).isEqualTo("a/b +c");
    }

    @Test
    void watchPrintsEachItemOnceAndSitsOutAnOutage() throws IOException {
        Watcher watcher = watcher(null, "--json");
        String first = console.hold("{}");
        assertThat(watcher.look()).isTrue();
        console.stopListening();
        assertThat(watcher.look()).isTrue();
        String second = console.hold("{}");
        console.listenAgain();
        assertThat(watcher.look()).isTrue();

        assertThat(out.toString(StandardCharsets.UTF_8).lines())
                .map(line -> Json.parse(line).path("id").asString())
                .containsExactly(first, second);
        assertThat(err.toString(StandardCharsets.UTF_8)).containsSubsequence("Lost the gateway", "is back");
    }

    @Test
    void watchTakesOnlyAnAllowedAnswerFromTheKeyboard() {
        Wait denied = console.ask("{}", Consequence.DELETE);
        String id = denied.approvalId().join();
        console.clock.advance(Duration.ofSeconds(1));
        Wait skipped = console.ask("{}", Consequence.ACT);
        skipped.approvalId().join();
        Queue<String> typed = new ArrayDeque<>(List.of("y", "session", "deny Not that one", ""));
        Watcher watcher = watcher(prompt -> typed.poll());

        assertThat(watcher.look()).isTrue();
        assertThat(denied.result().join()).isEqualTo(new WaitResult.Denied(id, "owner", "Not that one"));
        assertThat(skipped.result()).isNotDone();

        console.hold("{}");
        assertThat(watcher.look()).as("goes on after input has ended").isFalse();
    }

    private Watcher watcher(Watcher.Keyboard keyboard, String... options) {
        Invocation invocation = CommandLine.populateCommand(new Invocation(Map.of(), out, err), options);
        return new Watcher(new ConsoleClient(console.url(), key("owner")), invocation, keyboard);
    }

    private List<String> approvedTools() {
        return console.catalog
                .snapshot()
                .entries()
                .filter(entry -> entry.status() == ToolStatus.APPROVED)
                .map(entry -> entry.tool().name())
                .toList();
    }

    private CommandResult as(String identity, String... words) {
        return CommandResult.of(
                Map.of("PLANGATE_KEY", key(identity)),
                Stream.concat(Stream.of(words), Stream.of("--url", console.url().toString()))
                        .toArray());
    }

    private static void assertRefused(CommandResult result, String why) {
        assertThat(result.status()).as(result.err()).isEqualTo(1);
        assertThat(result.err()).contains(why).hasLineCount(1);
    }
}
