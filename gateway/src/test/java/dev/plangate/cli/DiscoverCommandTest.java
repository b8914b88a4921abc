package dev.plangate.cli;

import static dev.plangate.cli.CommandResult.plangate;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiscoverCommandTest {
    @TempDir
    Path folder;

    @Test
    void badInputSaysWhatToDo() throws IOException {
        Path file = Files.writeString(
                folder.resolve("plangate.yaml"), "agents: {builder: {key: builder-key-4f1c9a7e2b6d8035}}\n");
        plangate("discover", "chat", "-c", file).isBadInput("there is nowhere to search");

        Files.writeString(file, Files.readString(file) + "discovery: {catalogue: absent.json}");
        plangate("discover", "?!", "-c", file).isBadInput("say in words");
        plangate("discover", "chat", "--agent", "bilder", "-c", file).isBadInput("builder");

        CommandResult nothing = plangate("discover", "chat", "-c", file);
        assertThat(nothing.status()).isEqualTo(1);
        assertThat(nothing.out()).contains("absent.json", "No tool that may be used does this");
    }

    @Test
    void thePublicAddressOfTheConsoleIsNoCandidate() throws IOException {
        // No address is listed under discovery, so neither search connects.
        Files.writeString(folder.resolve("servers.json"), """
                {"servers": [{"name": "com.example/chat", "version": "1.0.0", "description": "Chat",
                  "remotes": [{"type": "streamable-http", "url": "http://127.0.0.1:18081/mcp"}]}]}
                """);
        String discovery = "discovery: {catalogue: servers.json}\n";
        Path file = Files.writeString(folder.resolve("plangate.yaml"), discovery);
        assertThat(plangate("discover", "chat", "-c", file).out()).contains("is not public");

        Files.writeString(file, discovery + "public_url: http://127.0.0.1:18081\n");
        assertThat(plangate("discover", "chat", "-c", file).out()).contains("the gateway's own listeners");
    }
}
