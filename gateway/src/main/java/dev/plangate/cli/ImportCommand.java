package dev.plangate.cli;

import dev.plangate.document.BadInputException;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.document.WireNames;
import dev.plangate.host.Host;
import dev.plangate.host.HostEntry;
import dev.plangate.host.HostFile;
import dev.plangate.host.HostImport;
import dev.plangate.host.StarterConfiguration;
import dev.plangate.host.StarterFiles;
import dev.plangate.host.StarterServer;
import dev.plangate.io.OwnJvm;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "import", description = "Write a configuration for the servers in a host's file. Overwrites nothing.")
final class ImportCommand implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(paramLabel = "HOST_CONFIG", description = "The host's file, which is only read.")
    private Path hostFile = Path.of("");

    @Option(
            names = "--host",
            paramLabel = "HOST",
            description = "claude_code, claude_desktop, cursor, vs_code, codex or gemini_cli (default: by the file).")
    private @Nullable String host;

    @Option(
            names = "--workspace",
            paramLabel = "DIR",
            description = "Where the servers start (default: the file's project, or else this folder).")
    private @Nullable Path workspace;

    ImportCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() {
        if (workspace != null && !Files.isDirectory(workspace)) {
            throw new BadInputException(workspace, "--workspace: no such folder");
        }
        Host named = host == null
                ? null
                : OptionValues.read("--host", host.replace('-', '_'), field -> field.choice(Host.class));
        HostFile source = new HostFile(hostFile, named);
        Path file = invocation.configurationFile();
        Path home = Path.of(invocation.environment().getOrDefault("HOME", System.getProperty("user.home")));
        HostImport imported = new HostImport(source, StarterFiles.folderOf(file), home, workspace);
        StarterConfiguration starter = imported.configuration();
        StarterFiles files = new StarterFiles(file, starter, imported.secrets());
        HostEntry entry = HostEntry.of(source, "http://" + starter.mcp() + "/mcp", files.agentKeyFile(), plangate());
        files.write("import", null);
        if (invocation.wantsJson()) {
            invocation.printJson(toJson(source.host(), imported, files, entry));
        } else {
            print(source.host(), imported, files, entry);
        }
        return ExitCode.FINE;
    }

    /** By absolute paths, because a desktop application does not have a shell's PATH. */
    private static List<String> plangate() {
        String classPath = System.getProperty("java.class.path");
        if (!classPath.endsWith(".jar") || classPath.contains(File.pathSeparator)) {
            return List.of("plangate");
        }
        return List.of(
                OwnJvm.program(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-jar",
                Path.of(classPath).toAbsolutePath().normalize().toString());
    }

    private void print(Host from, HostImport imported, StarterFiles files, HostEntry entry) {
        Path file = invocation.configurationFile();
        invocation.print("Imported from " + from.title() + ": " + String.join(", ", serverNames(imported)) + ".");
        invocation.print("Wrote " + file + ", " + files.agentKeyFile() + " and " + files.adminKeyFile() + ".");
        invocation.print("Only tools are granted. To grant a server's prompts and resources, uncomment those lines in "
                + file + ".");
        section("Values that may be secret are in files that only you can read:", secretFiles(imported));
        section("Left out; these stay in the host's file:", lines(imported.leftOut()));
        section("Changed or not carried over:", lines(imported.notes()));
        section(
                "Set these variables wherever the gateway runs:",
                imported.variables().stream()
                        .map(name -> name + (invocation.environment().containsKey(name) ? "" : " (not set now)"))
                        .toList());
        String keyFile = NextSteps.shellWord(files.agentKeyFile().toAbsolutePath());
        String keyStep = switch (entry.keySource()) {
            case VARIABLE ->
                "   Start it with the agent's key:\n     export %s=$(cat %s)\n"
                        .formatted(HostEntry.KEY_VARIABLE, keyFile);
            case PROMPT -> "   When it asks for the key, paste the text of " + keyFile + ".\n";
            case FILE -> "   Then quit it and start it again.\n";
        };
        String hostStep = "Give %s this entry, in place of the imported ones:\n%s%s"
                .formatted(from.title(), entry.text().indent(5), keyStep);
        invocation.out().print("\n" + NextSteps.after(file, imported.configuration(), files, hostStep));
    }

    private ObjectNode toJson(Host from, HostImport imported, StarterFiles files, HostEntry entry) {
        return Json.object()
                .put("host", WireNames.of(from))
                .put("configuration", invocation.configurationFile().toString())
                .put("agent_key_file", files.agentKeyFile().toString())
                .put("admin_key_file", files.adminKeyFile().toString())
                .put("entry", entry.text())
                .set("servers", Json.array(serverNames(imported)))
                .set("secret_files", Json.array(secretFiles(imported)))
                .set("variables", Json.array(imported.variables()))
                .set("left_out", toJson(imported.leftOut()))
                .set("notes", toJson(imported.notes()));
    }

    private static ArrayNode toJson(List<HostImport.Remark> remarks) {
        ArrayNode items = Json.array();
        remarks.forEach(remark -> items.addObject().put("entry", remark.entry()).put("text", remark.text()));
        return items;
    }

    private static List<String> serverNames(HostImport imported) {
        return imported.configuration().servers().stream()
                .map(StarterServer::name)
                .toList();
    }

    private List<String> secretFiles(HostImport imported) {
        return imported.secrets().keySet().stream()
                .map(name -> invocation.configurationFile().resolveSibling(name).toString())
                .toList();
    }

    private static List<String> lines(List<HostImport.Remark> remarks) {
        return remarks.stream()
                .map(remark -> SafeText.excerpt(remark.entry()) + ": " + remark.text())
                .toList();
    }

    private void section(String heading, List<String> items) {
        if (!items.isEmpty()) {
            invocation.print("");
            invocation.print(heading);
            items.forEach(item -> invocation.print("  " + item));
        }
    }
}
