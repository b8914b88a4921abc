package dev.plangate.host;

import dev.plangate.config.ListenAddress;
import dev.plangate.config.Transport;
import dev.plangate.config.Yaml;
import dev.plangate.document.BadInputException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One server of a {@link StarterConfiguration}, with its grant. Every value here is {@link Yaml spelled}. */
public final class StarterServer {
    private static final String FILESYSTEM_PACKAGE = "@modelcontextprotocol/server-filesystem@2026.8.31";

    private static final String CONTRACTS = """
            # Each tool's tier, paths and URLs are inferred. See them with `plangate tools list`, and correct them here:
            # tools:
            #   read_file: {consequence: read, arguments: {path: read_path}}
            #   fetch: {consequence: read, arguments: {url: url}}
            """;

    private static final String GRANT = """
            - to: ["agent:agent"]
              tools: %s
              # prompts: %s
              # resources: %<s
              %s
              # egress: [docs.example.com]
              ask: [act, spend, delete]  # reads run; these wait for a person unless a plan covers them
            """;

    sealed interface Reach {}

    /** @param folders those that are granted; relative path arguments start at the first */
    record Command(String program, List<String> args, Map<String, String> env, String cwd, List<String> folders)
            implements Reach {}

    record Url(String url, Map<String, String> headers, boolean local, boolean sse, List<String> folders)
            implements Reach {}

    /** Names or globs of the server's own tools. */
    record Tools(List<String> granted, List<String> denied) {
        static final Tools ALL = new Tools(List.of("*"), List.of());
    }

    private final String name;
    private final Reach reach;
    private final Tools tools;
    private final @Nullable Duration timeout;

    StarterServer(String name, Reach reach, Tools tools, @Nullable Duration timeout) {
        this.name = name;
        this.reach = reach;
        this.tools = tools;
        this.timeout = timeout;
    }

    /**
     * A server with all its tools granted.
     *
     * @param folder the configuration's
     * @param root the one folder that is granted, if any
     */
    public static StarterServer of(Path folder, String name, Transport transport, @Nullable Path root) {
        if (root != null && readsAsPattern(Yaml.spell(root, folder))) {
            throw new BadInputException(
                    root, "a grant would read *, ?, {agent}, {owner} or {subject} in this name as a pattern");
        }
        List<String> folders = root == null ? List.of() : List.of(Yaml.spell(root, folder));
        if (transport instanceof Transport.Stdio stdio) {
            List<String> args = stdio.args().stream().map(Yaml::spell).toList();
            String cwd = Yaml.spell(stdio.cwd(), folder);
            return new StarterServer(
                    name, new Command(Yaml.spell(stdio.command()), args, Map.of(), cwd, folders), Tools.ALL, null);
        }
        Transport.Http http = (Transport.Http) transport;
        boolean local = ListenAddress.isLoopback(http.url().getHost());
        return new StarterServer(
                name, new Url(http.url().toString(), Map.of(), local, false, folders), Tools.ALL, null);
    }

    /** The reference filesystem server, as started from the configuration's folder. */
    public static Transport filesystem(Path folder, Path root) {
        String served = root.startsWith(folder) ? "./" + folder.relativize(root) : root.toString();
        return new Transport.Stdio(
                "npx", List.of("-y", FILESYSTEM_PACKAGE, root.equals(folder) ? "." : served), Map.of(), folder);
    }

    /** Whether a word of a command names the reference filesystem server, whose arguments are folders. */
    public static boolean namesFilesystemServer(String word) {
        return word.replace('\\', '/').contains("@modelcontextprotocol/server-filesystem")
                || word.endsWith("mcp-server-filesystem");
    }

    static boolean readsAsPattern(String folder) {
        return Stream.of("*", "?", "{agent}", "{owner}", "{subject}").anyMatch(folder::contains);
    }

    public String name() {
        return name;
    }

    String settings() {
        List<String> lines = reach instanceof Command command ? linesOf(command) : linesOf((Url) reach);
        if (!folders().isEmpty()) {
            lines.add("root: " + Yaml.quote(folders().get(0)) + "  # where relative path arguments start");
        }
        if (timeout != null) {
            long millis = timeout.toMillis();
            lines.add("timeout: " + (millis % 1000 == 0 ? millis / 1000 + "s" : millis + "ms"));
        }
        lines.add("attach: first_use  # review: an admin approves each tool first");
        lines.add(CONTRACTS);
        return Yaml.quote(name) + ":\n" + String.join("\n", lines).indent(2);
    }

    String grant() {
        List<String> patterns = folders().stream()
                .map(folder -> folder + (folder.endsWith("/") ? "**" : "/**"))
                .toList();
        return GRANT.formatted(
                Yaml.list(qualified(tools.granted())),
                Yaml.list(qualified(List.of("*"))),
                patterns.isEmpty()
                        ? "# paths: {read: [\"/srv/docs/**\"], write: [\"/srv/docs/out/**\"]}"
                        : "paths: {write: " + Yaml.list(patterns) + "}  # write implies read");
    }

    List<String> deniedTools() {
        return qualified(tools.denied());
    }

    private List<String> qualified(List<String> names) {
        return names.stream().map(tool -> name + "/" + tool).toList();
    }

    private List<String> folders() {
        return reach instanceof Command command ? command.folders() : ((Url) reach).folders();
    }

    private static List<String> linesOf(Command command) {
        List<String> lines = new ArrayList<>();
        lines.add("command: " + Yaml.quote(command.program()));
        lines.add("args: " + Yaml.list(command.args()));
        if (!command.env().isEmpty()) {
            lines.add(Yaml.mapping("env", command.env()));
        }
        if (!command.cwd().equals(".")) {
            lines.add("cwd: " + Yaml.quote(command.cwd()));
        }
        return lines;
    }

    private static List<String> linesOf(Url url) {
        List<String> lines = new ArrayList<>();
        lines.add("url: " + Yaml.quote(url.url()));
        if (url.sse()) {
            lines.add("protocol: sse");
        }
        lines.add(
                url.headers().isEmpty()
                        ? "# headers: {Authorization: \"Bearer ${SERVER_TOKEN}\"}"
                        : Yaml.mapping("headers", url.headers()));
        if (url.local()) {
            lines.add("local: true  # it shares this machine's files, so symlinks are followed");
        }
        return lines;
    }
}
