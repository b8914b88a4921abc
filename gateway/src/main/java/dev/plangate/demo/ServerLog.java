package dev.plangate.demo;

import dev.plangate.document.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** The server's own record of every call that it received, as JSON Lines. The gateway has no hand in it. */
record ServerLog(Path file) {
    void append(ToolUse use) throws IOException {
        Files.writeString(file, Json.text(use.toJson()) + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    List<ToolUse> read() throws IOException {
        return Files.readAllLines(file).stream()
                .map(line -> ToolUse.fromJson(Json.parse(line)))
                .toList();
    }
}
