package dev.plangate.host;

import dev.plangate.config.ConfigurationReader;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Document;
import dev.plangate.document.TextFile;
import dev.plangate.identity.Keys;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads a configuration with the gateway's own reader, before any of it is written. */
final class Rehearsal {
    private Rehearsal() {}

    /** @param variables those that must be set. Their values are not known, so with any only the syntax is tried. */
    static Optional<String> fault(
            StarterConfiguration starter, Map<String, String> secrets, Set<String> variables, Path folder, Path home) {
        Path file = folder.resolve("plangate.yaml");
        Map<Path, String> texts = new HashMap<>();
        secrets.forEach((name, secret) -> texts.put(folder.resolve(name), secret + "\n"));
        texts.put(folder.resolve(StarterFiles.AGENT_KEY), Keys.generate());
        texts.put(folder.resolve(StarterFiles.ADMIN_KEY), Keys.generate());
        texts.put(file, starter.text());
        try {
            texts.forEach((path, text) -> TextFile.asIfWritten(path, text));
            if (variables.isEmpty()) {
                var unused = new ConfigurationReader(Map.of("HOME", home.toString())).rehearse(file, texts);
            } else {
                var unused = Document.parse(file, starter.text());
            }
            return Optional.empty();
        } catch (BadInputException e) {
            return Optional.of(e.withoutPlace());
        }
    }
}
