package dev.plangate.host;

import dev.plangate.config.PrivateFiles;
import dev.plangate.document.BadInputException;
import dev.plangate.identity.Keys;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A starter configuration with its keys and secrets, written all or not at all, and never over another file. */
public final class StarterFiles {
    static final String KEYS = "plangate.keys";
    static final String AGENT_KEY = KEYS + "/agent.key";
    public static final String ADMIN_KEY = KEYS + "/admin.key";

    private final Path file;
    private final String agentKey = Keys.generate();
    private final Map<Path, String> contents = new LinkedHashMap<>();

    /** Makes the keys. {@code secrets} has the text of each further file, by its path from the configuration's folder. */
    public StarterFiles(Path file, StarterConfiguration configuration, Map<String, String> secrets) {
        this.file = file;
        contents.put(file.resolveSibling(KEYS + "/.gitignore"), "*\n");
        contents.put(agentKeyFile(), agentKey + "\n");
        contents.put(adminKeyFile(), Keys.generate() + "\n");
        secrets.forEach((name, secret) -> contents.put(file.resolveSibling(name), secret + "\n"));
        // Last, so that even a killed process leaves no configuration that lacks its keys.
        contents.put(file, configuration.text());
    }

    public static Path folderOf(Path configuration) {
        return Objects.requireNonNullElse(configuration.toAbsolutePath().getParent(), configuration)
                .normalize();
    }

    public String agentKey() {
        return agentKey;
    }

    public Path agentKeyFile() {
        return file.resolveSibling(AGENT_KEY);
    }

    public Path adminKeyFile() {
        return file.resolveSibling(ADMIN_KEY);
    }

    /**
     * Throws {@link BadInputException} after removing whatever it made.
     *
     * @param command the one that is writing, for messages
     * @param workspace a folder to make too, if it is missing
     */
    public void write(String command, @Nullable Path workspace) {
        refuseExisting(file, command);
        refuseExisting(agentKeyFile(), command);
        contents.keySet().forEach(path -> refuseExisting(path, command));
        Deque<File> made = new ArrayDeque<>();
        try {
            if (workspace != null && !Files.isDirectory(workspace)) {
                noteMissing(workspace, made);
                createWorkspace(workspace);
            }
            contents.forEach((path, text) -> {
                noteMissing(folderOf(path), made);
                create(path, text);
                made.push(path.toFile());
            });
        } catch (RuntimeException e) {
            made.forEach(File::delete);
            throw e;
        }
    }

    private static void refuseExisting(Path path, String command) {
        if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            throw new BadInputException(path, "already exists, and " + command + " overwrites nothing");
        }
    }

    private static void noteMissing(@Nullable Path folder, Deque<File> made) {
        if (folder != null && Files.notExists(folder, LinkOption.NOFOLLOW_LINKS)) {
            noteMissing(folder.getParent(), made);
            made.push(folder.toFile());
        }
    }

    private static void createWorkspace(Path workspace) {
        try {
            Files.createDirectories(workspace);
        } catch (IOException e) {
            throw BadInputException.cannot("create the folder", workspace, e);
        }
    }

    private static void create(Path path, String text) {
        try {
            PrivateFiles.create(path, text);
        } catch (IOException e) {
            throw BadInputException.cannot("write", path, e);
        }
    }
}
