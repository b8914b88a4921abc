package dev.plangate.cli;

import dev.plangate.config.HttpFields;
import dev.plangate.config.Route;
import dev.plangate.config.ServerSettings;
import dev.plangate.config.Transport;
import dev.plangate.document.BadInputException;
import dev.plangate.host.HostEntry;
import dev.plangate.host.StarterConfiguration;
import dev.plangate.host.StarterFiles;
import dev.plangate.host.StarterServer;
import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "init",
        description = "Write a starter configuration and its keys. Overwrites nothing.",
        showEndOfOptionsDelimiterInUsageHelp = true,
        footer = "%nWith neither --url nor a command, it fronts the reference filesystem server.")
final class InitCommand implements Callable<Integer> {
    private final Invocation invocation;

    @Option(
            names = "--root",
            paramLabel = "DIR",
            description = "The folder to grant (for the filesystem server, default: workspace).")
    private @Nullable Path root;

    @Option(names = "--name", paramLabel = "SERVER", description = "The server's name (default: files, or server).")
    private @Nullable String name;

    @Option(names = "--url", paramLabel = "URL", description = "Front this Streamable HTTP server.")
    private @Nullable String url;

    @Parameters(paramLabel = "COMMAND", description = "Front the stdio server that this command starts.")
    private List<String> command = new ArrayList<>();

    InitCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    /** @param root the one folder that is granted, if any */
    private record Fronted(
            String name, Transport transport, @Nullable Path root) {}

    @Override
    public Integer call() {
        Path file = invocation.configurationFile();
        Path folder = StarterFiles.folderOf(file);
        Fronted server = server(folder);
        StarterConfiguration starter = new StarterConfiguration(
                List.of(StarterServer.of(folder, server.name(), server.transport(), server.root())),
                StarterConfiguration.DEFAULT_PORT);
        StarterFiles files = new StarterFiles(file, starter, Map.of());
        files.write("init", server.transport() instanceof Transport.Stdio ? server.root() : null);
        report(server.name(), starter, files);
        return ExitCode.FINE;
    }

    private Fronted server(Path folder) {
        if (url != null && !command.isEmpty()) {
            throw new BadInputException("give either --url or a command, not both");
        }
        OptionValues.check("--name", name, field -> ServerSettings.checkName(field.text(), field));
        Path granted = root == null ? null : root.toAbsolutePath().normalize();
        if (url != null) {
            URI endpoint = OptionValues.read("--url", url, HttpFields::url);
            Transport http = new Transport.Http(endpoint, Map.of(), Route.direct(endpoint));
            return new Fronted(nameOr("server"), http, granted);
        }
        if (command.isEmpty()) {
            Path served = granted == null ? folder.resolve("workspace") : granted;
            return new Fronted(nameOr("files"), StarterServer.filesystem(folder, served), served);
        }
        if (command.get(0).isBlank()) {
            throw new BadInputException("the command is empty");
        }
        // The command was typed here, so its relative paths must keep starting here.
        Path here = Path.of("").toAbsolutePath();
        String program = command.get(0).contains("/") ? new File(command.get(0)).getAbsolutePath() : command.get(0);
        Transport stdio = new Transport.Stdio(program, command.subList(1, command.size()), Map.of(), here);
        if (command.stream().noneMatch(StarterServer::namesFilesystemServer)) {
            return new Fronted(nameOr("server"), stdio, granted);
        }
        return new Fronted(nameOr("files"), stdio, granted == null ? servedFolder() : granted);
    }

    /** The filesystem server resolves relative paths against the first folder that it is given. */
    private @Nullable Path servedFolder() {
        return command.stream()
                .dropWhile(word -> !StarterServer.namesFilesystemServer(word))
                .skip(1)
                .map(File::new)
                .filter(File::isDirectory)
                .map(served -> served.toPath().toAbsolutePath().normalize())
                .findFirst()
                .orElse(null);
    }

    private String nameOr(String fallback) {
        return name == null ? fallback : name;
    }

    private void report(String server, StarterConfiguration starter, StarterFiles files) {
        Path file = invocation.configurationFile();
        ObjectNode host = HostEntry.holdingKey(server, "http://" + starter.mcp() + "/mcp/" + server, files.agentKey());
        if (invocation.wantsJson()) {
            invocation.printJson(host.put("configuration", file.toString())
                    .put("agent_key_file", files.agentKeyFile().toString())
                    .put("admin_key_file", files.adminKeyFile().toString()));
            return;
        }
        String hostStep = "Give your MCP host this entry, in place of the server's own:\n"
                + HostEntry.pretty(host).indent(5);
        invocation.out().print("Wrote %s, %s and %s.\n\n".formatted(file, files.agentKeyFile(), files.adminKeyFile()));
        invocation.out().print(NextSteps.after(file, starter, files, hostStep));
    }
}
