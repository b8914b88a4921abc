package dev.plangate.config;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Reads a configuration again and again, and tells when its files have changed since. Contents are compared, so it
 * does not matter how a file was replaced. It blocks, and is for one thread at a time.
 */
public final class ConfigurationSource {
    private final Path file;
    private final ConfigurationReader reader;
    /** Each digest is taken before its file is read, so a change during the reading shows afterwards. */
    private final Map<Path, String> whenRead = new HashMap<>();

    private Map<Path, String> atLastLook = Map.of();

    public ConfigurationSource(Path file, Map<String, String> environment) {
        this.file = file;
        this.reader = new ConfigurationReader(environment);
    }

    /** Throws {@link BadInputException}; the files that were met on the way are then watched for the mend. */
    public Configuration read() {
        whenRead.clear();
        atLastLook = Map.of();
        note(file);
        Configuration configuration = reader.read(file, this::note);
        // A gateway makes this one itself at its first start, which is no change.
        whenRead.remove(configuration.signingKey().path());
        return configuration;
    }

    /** Whether the files are no longer what was last read. */
    public boolean hasChanged() {
        return !look().equals(whenRead);
    }

    /** The same, and they are as they were when this was last asked, so that their writer has probably finished. */
    public boolean hasChangedAndSettled() {
        Map<Path, String> now = look();
        boolean settled = now.equals(atLastLook);
        atLastLook = now;
        return settled && !now.equals(whenRead);
    }

    private void note(Path named) {
        whenRead.computeIfAbsent(named, FileDigest::of);
    }

    private Map<Path, String> look() {
        return whenRead.keySet().stream().collect(Collectors.toMap(path -> path, FileDigest::of));
    }
}
