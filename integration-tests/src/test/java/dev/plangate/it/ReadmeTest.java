package dev.plangate.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plangate.document.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Follows the README from an empty folder, running its own text through the launcher. */
class ReadmeTest {
    @RegisterExtension
    static final Stage STAGE = new Stage();

    private static final String README = Disk.read(Disk.CHECKOUT.resolve("README.md"));

    private Path folder;

    @Test
    void itsFirstCommandsAreTheDemoAndWhatCiRuns() throws IOException {
        List<String> first = blocks("sh").get(0).lines().toList();
        newFolder();

        assertThat(shell(first.get(0)).awaitExit().succeeded()).contains("path_denied");
        assertThat(Disk.read(Disk.CHECKOUT.resolve(".ci/run")))
                .contains(first.get(1).replaceAll(" *#.*", ""));
    }

    @Test
    void itsFiveStepsPutAHostAndTheFilesystemServerBehindTheGateway() throws IOException {
        List<String> steps = blocks("sh");
        assertThat(steps).hasSize(5);
        newFolder();

        String printed = shell(steps.get(1)).awaitExit().succeeded();
        String key = Disk.read(folder.resolve("plangate.keys/agent.key")).strip();
        String entry = blocks("json").get(0).replace("AGENT_KEY", key);
        assertThat(printed.replaceAll("\\s", "")).contains(entry.replaceAll("\\s", ""));

        // The one departure from the README: its ports may be taken on the machine that runs the tests.
        int port = moveToFreePorts();
        shell("exec " + steps.get(2)).awaitLine(0);
        JsonNode server = Json.parse(entry.replace(":8080", ":" + port)).at("/mcpServers/files");
        Host host = Host.connect(URI.create(server.get("url").stringValue()), key, Host.NEWEST_REVISION);
        Patience.until(host::toolNames, names -> names.contains("write_file"));

        Exchange writing = host.startCall("write_file", "{path: 'hello.txt', content: 'hello'}");
        String list = steps.get(3).substring(0, steps.get(3).indexOf("./plangate approvals answer"));
        String waiting =
                Patience.until(() -> shell(list).awaitExit().succeeded(), shown -> shown.contains("hello.txt"));
        assertThat(folder.resolve("workspace/hello.txt")).doesNotExist();
        Matcher id = Pattern.compile("\\b[0-9A-Z]{26}\\b").matcher(waiting);
        assertThat(id.find()).as(waiting).isTrue();

        String afterwards = shell(steps.get(3).replace(" ID ", " " + id.group() + " ") + steps.get(4))
                .awaitExit()
                .succeeded();
        writing.await();
        // On a slow machine the hold ends first, and the agent is told to call again.
        if (Files.notExists(folder.resolve("workspace/hello.txt"))) {
            host.call("write_file", "{path: 'hello.txt', content: 'hello'}");
        }
        assertThat(folder.resolve("workspace/hello.txt")).hasContent("hello");
        assertThat(afterwards).contains("read_text_file", "files/write_file", "OK: verified");
    }

    private static List<String> blocks(String language) {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(README)
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    /** With the pinned server beside it, npx fetches nothing. */
    private void newFolder() throws IOException {
        folder = STAGE.folder("readme");
        Files.createSymbolicLink(folder.resolve("plangate"), Disk.CHECKOUT.resolve("plangate"));
        Files.createSymbolicLink(
                folder.resolve("node_modules"), Disk.CHECKOUT.resolve("integration-tests/node/node_modules"));
    }

    private Program shell(String commands) {
        Path scratch = STAGE.folder("scratch");
        Map<String, String> environment =
                Map.of("PLANGATE_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + scratch);
        return STAGE.own(new Program(scratch, folder, environment, List.of("bash", "-e", "-c", commands)));
    }

    private int moveToFreePorts() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket mcp = new ServerSocket(0, 1, loopback);
                ServerSocket console = new ServerSocket(0, 1, loopback)) {
            Path file = folder.resolve("plangate.yaml");
            Disk.write(
                    file,
                    Disk.read(file)
                            .replace(":8080", ":" + mcp.getLocalPort())
                            .replace(":8081", ":" + console.getLocalPort())
                            .replace(":8082", ":0"));
            return mcp.getLocalPort();
        }
    }
}
