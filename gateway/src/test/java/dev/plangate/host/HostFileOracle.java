package dev.plangate.host;

import dev.plangate.document.BadInputException;
import dev.plangate.document.TextFile;
import dev.plangate.fuzz.Expect;
import dev.plangate.fuzz.Input;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Hosts' JSON and TOML files, the variables in them, and {@code .env} files. No path that they name is opened. */
public final class HostFileOracle {
    private static final HostVariables.Place PLACE = new HostVariables.Place(Path.of("/work"), Path.of("/home"), false);

    private static Path file;

    private HostFileOracle() {}

    public static synchronized void check(Input input) throws IOException {
        String text = input.text();
        // Secrecy's other methods ask the disk whether a text is a file.
        Expect.that(Secrecy.ofUrl(text) <= text.length(), "a secret starts inside its URL");
        if (file == null) {
            file = Files.createTempFile("plangate-fuzz", "");
            file.toFile().deleteOnExit();
        }
        Files.write(file, input.bytes());
        Expect.unless(BadInputException.class, () -> EnvFile.read(file));
        Expect.unless(BadInputException.class, () -> new HostFile(file, null)).ifPresent(host -> {
            HostVariables variables = new HostVariables(host);
            Expect.unless(BadInputException.class, host::entries)
                    .ifPresent(entries -> entries.forEach(entry -> readValues(entry.settings(), variables)));
            Expect.that(new HostToml(file, TextFile.MAX_BYTES).line("/mcp_servers/a") >= 1, "lines count from 1");
        });
    }

    private static void readValues(JsonNode value, HostVariables variables) {
        value.forEach(inner -> readValues(inner, variables));
        if (value.isString()) {
            String sample = variables
                    .parse(value.stringValue(), PLACE, Set.of(), note -> {})
                    .sample();
            Expect.that(value.stringValue().contains("$") || sample.equals(value.stringValue()), "text stays", sample);
        }
    }
}
