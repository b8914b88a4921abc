package dev.plangate.host;

import dev.plangate.document.BadInputException;
import dev.plangate.document.Field;
import dev.plangate.document.InvalidFieldException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** A host's configuration, and where each host keeps its servers in it. */
public final class HostFile {
    private static final Set<String> PROJECT_FOLDERS = Set.of(".vscode", ".cursor", ".gemini", ".codex");

    /**
     * @param project the folder that {@code ~/.claude.json} keeps it under, if any
     * @param switchedOff by a list outside the entry
     * @param repeated whether it, or a key in it, is given twice
     */
    record Entry(String name, JsonNode settings, @Nullable String project, boolean switchedOff, boolean repeated) {}

    private final Path path;
    private final HostText text;
    private final Host host;

    /** Without a {@code host}, it is told from the file. */
    public HostFile(Path path, @Nullable Host host) {
        this.path = path;
        this.text = HostText.read(path);
        this.host = host == null ? Host.of(path, text.root()) : host;
    }

    public Host host() {
        return host;
    }

    Path path() {
        return path;
    }

    /** Whether VS Code's servers are under {@code mcp}, as in its settings, and not at the top. */
    boolean isEditorSettings() {
        return text.root().has("mcp")
                || text.root().has("mcp.servers")
                || text.root().has("settings");
    }

    /** The folder of the project that the file belongs to; null for a file that holds for all of a user's projects. */
    @Nullable
    Path project(Path home) {
        Path folder = StarterFiles.folderOf(path);
        String name = String.valueOf(path.getFileName());
        if (name.equals(".mcp.json") || name.endsWith(".code-workspace")) {
            return folder;
        }
        boolean inProject = PROJECT_FOLDERS.contains(String.valueOf(folder.getFileName()));
        return inProject && !home.equals(folder.getParent()) ? folder.getParent() : null;
    }

    /** VS Code's definition of {@code ${input:id}}; missing if there is none. */
    JsonNode input(String id) {
        for (String pointer : List.of("/inputs", "/mcp/inputs", "/mcp.inputs", "/settings/mcp/inputs")) {
            for (JsonNode input : text.root().at(pointer)) {
                if (input.path("id").asString("").equals(id)) {
                    return input;
                }
            }
        }
        return MissingNode.getInstance();
    }

    List<Entry> entries() {
        Field root = Field.root(text.root());
        List<Entry> entries = new ArrayList<>();
        try {
            JsonNode mcp = text.root().path("mcp");
            Predicate<String> off = name -> lists(mcp.path("excluded"), name)
                    || (!mcp.path("allowed").isEmpty() && !lists(mcp.path("allowed"), name));
            for (String key : List.of("mcpServers", "mcp_servers", "servers", "mcp.servers")) {
                add(root.get(key), null, off, entries);
            }
            if (mcp.isObject()) {
                add(root.get("mcp").get("servers"), null, off, entries);
            }
            if (text.root().at("/settings/mcp").isObject()) {
                add(root.get("settings").get("mcp").get("servers"), null, off, entries);
            }
            root.get("projects").entries().forEach((folder, project) -> {
                JsonNode disabled = project.node().path("disabledMcpServers");
                add(project.get("mcpServers"), folder, name -> lists(disabled, name), entries);
            });
        } catch (InvalidFieldException e) {
            throw new BadInputException(path, e.getMessage());
        }
        return entries;
    }

    /** The projects of {@code ~/.claude.json} that switch off a server that the others have. */
    long projectsThatSwitchOff(String name) {
        return text.root()
                .path("projects")
                .valueStream()
                .filter(project -> lists(project.path("disabledMcpServers"), name))
                .count();
    }

    private void add(Field servers, @Nullable String project, Predicate<String> off, List<Entry> entries) {
        if (text.repeated().stream().anyMatch(pointer -> (servers.pointer() + "/").startsWith(pointer + "/"))) {
            throw servers.error("is given twice, and the host reads only the last; merge them or remove one");
        }
        if (servers.node().isArray() && servers.node().isEmpty()) {
            return;
        }
        servers.entries().forEach((name, entry) -> {
            boolean repeated =
                    text.repeated().stream().anyMatch(pointer -> (pointer + "/").startsWith(entry.pointer() + "/"));
            entries.add(new Entry(name, entry.node(), project, off.test(name), repeated));
        });
    }

    private static boolean lists(JsonNode names, String name) {
        return names.valueStream().anyMatch(listed -> listed.asString("").equals(name));
    }
}
