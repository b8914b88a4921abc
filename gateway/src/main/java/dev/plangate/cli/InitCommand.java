package dev.plangate.cli;

import dev.plangate.config.HttpFields;
import dev.plangate.config.Listeners;
import dev.plangate.config.PrivateFiles;
import dev.plangate.config.Route;
import dev.plangate.config.ServerSettings;
import dev.plangate.config.Transport;
import dev.plangate.document.BadInputException;
import dev.plangate.identity.Keys;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

    @Override
    public Integer call() {
        Path file = invocation.configurationFile();
        Path folder = Objects.requireNonNullElse(file.toAbsolutePath().getParent(), file);
        StarterConfiguration starter = starter(folder.normalize());
        Path agentKey = file.resolveSibling(StarterConfiguration.AGENT_KEY);
        Path adminKey = file.resolveSibling(StarterConfiguration.ADMIN_KEY);
        Map<Path, String> contents = new LinkedHashMap<>();
        String key = Keys.generate();
        contents.put(file, starter.text());
        contents.put(agentKey, key + "\n");
        contents.put(adminKey, Keys.generate() + "\n");
        contents.put(agentKey.resolveSibling(".gitignore"), "*\n");
        write(contents, starter);
        report(starter.name(), agentKey, adminKey, key);
        return ExitCode.FINE;
    }

    private StarterConfiguration starter(Path folder) {
        if (url != null && !command.isEmpty()) {
            throw new BadInputException("give either --url or a command, not both");
        }
        OptionValues.check("--name", name, field -> ServerSettings.checkName(field.text(), field));
        Path granted = root == null ? null : root.toAbsolutePath().normalize();
        if (url != null) {
            URI endpoint = OptionValues.read("--url", url, HttpFields::url);
            Transport http = new Transport.Http(endpoint, Map.of(), Route.direct(endpoint));
            return new StarterConfiguration(folder, nameOr("server"), http, granted);
        }
        if (command.isEmpty()) {
            return StarterConfiguration.forFilesystem(
                    folder, nameOr("files"), granted == null ? folder.resolve("workspace") : granted);
        }
        if (command.get(0).isBlank()) {
            throw new BadInputException("the command is empty");
        }
        // The command was typed here, so its relative paths must keep starting here.
        Path here = Path.of("").toAbsolutePath();
        String program = command.get(0).contains("/") ? new File(command.get(0)).getAbsolutePath() : command.get(0);
        Transport stdio = new Transport.Stdio(program, command.subList(1, command.size()), Map.of(), here);
        if (command.stream().noneMatch(StarterConfiguration::namesFilesystemServer)) {
            return new StarterConfiguration(folder, nameOr("server"), stdio, granted);
        }
        return new StarterConfiguration(folder, nameOr("files"), stdio, granted == null ? servedFolder() : granted);
    }

    /** The filesystem server resolves relative paths against the first folder that it is given. */
    private @Nullable Path servedFolder() {
        return command.stream()
                .dropWhile(word -> !StarterConfiguration.namesFilesystemServer(word))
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

    private static void write(Map<Path, String> contents, StarterConfiguration starter) {
        for (Path file : contents.keySet()) {
            if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
                throw new BadInputException(file, "already exists, and init overwrites nothing");
            }
        }
        Path root = starter.root();
        if (root != null && starter.transport() instanceof Transport.Stdio && !Files.isDirectory(root)) {
            try {
                Files.createDirectories(root);
            } catch (IOException e) {
                throw BadInputException.cannot("create the folder", root, e);
            }
        }
        contents.forEach((file, text) -> {
            try {
                PrivateFiles.create(file, text);
            } catch (IOException e) {
                throw BadInputException.cannot("write", file, e);
            }
        });
    }

    private void report(String server, Path agentKey, Path adminKey, String key) {
        Path file = invocation.configurationFile();
        ObjectNode host = HostEntry.of(server, "http://" + Listeners.DEFAULT.mcp() + "/mcp/" + server, key);
        if (invocation.wantsJson()) {
            invocation.printJson(host.put("configuration", file.toString())
                    .put("agent_key_file", agentKey.toString())
                    .put("admin_key_file", adminKey.toString()));
            return;
        }
        String option = file.equals(Invocation.DEFAULT_CONFIGURATION) ? "" : " -c " + shellWord(file);
        invocation.out().print("""
                Wrote %s, %s and %s.

                1. Start the gateway:
                     plangate serve%s

                2. Give your MCP host this entry, in place of the server's own:
                %s
                3. Answer the calls that wait for you, at http://%s with the key in %s, or with:
                     PLANGATE_KEY=$(cat %s) plangate approvals watch%s
                """.formatted(
                        file,
                        agentKey,
                        adminKey,
                        option,
                        HostEntry.text(host).indent(5),
                        Listeners.DEFAULT.console(),
                        adminKey,
                        shellWord(adminKey),
                        option));
    }

    static String shellWord(Path path) {
        String text = path.toString();
        return text.chars().allMatch(c -> Character.isLetterOrDigit(c) || "./_-".indexOf(c) >= 0)
                ? text
                : "'" + text.replace("'", "'\\''") + "'";
    }
}
