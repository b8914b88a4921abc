package dev.plangate.cli;

import dev.plangate.config.ListenAddress;
import dev.plangate.config.Transport;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The text that {@code init} writes.
 *
 * @param folder the configuration's; a path inside it is written relative, so that the folder can be moved
 * @param root the one folder that is granted, if any
 */
record StarterConfiguration(
        Path folder,
        String name,
        Transport transport,
        @Nullable Path root) {
    static final String AGENT_KEY = "plangate.keys/agent.key";
    static final String ADMIN_KEY = "plangate.keys/admin.key";

    private static final String FILESYSTEM_PACKAGE = "@modelcontextprotocol/server-filesystem@2026.8.31";
    private static final String SERVER_INDENT = "    ";

    private static final String TEMPLATE = """
            # `plangate check` checks this file, and `plangate serve` runs it.
            version: 1
            listen: {mcp: "127.0.0.1:8080", console: "127.0.0.1:8081", ops: "127.0.0.1:8082"}
            store: {dir: ./state}  # the audit log, pinned tools and the signing key

            agents:  # hosts call with an agent's key
              agent: {key: "${file:%s}", owner: admin}
            people:  # people answer on the console; keep this key away from agents
              admin: {key: "${file:%s}", roles: [admin, approver, auditor]}

            servers:
              %s:
            %s
            policy:
              plans: optional  # required: every call needs a signed plan
              grants:  # what no grant covers is refused
                - to: ["agent:agent"]
                  tools: [%s]
                  %s
                  # egress: [docs.example.com]
                  ask: [act, spend, delete]  # reads run; these wait for a person unless a plan covers them
              deny:  # wins over every grant
                paths: ["**/.env", "**/.env.*", "**/.ssh/**", "**/.aws/**", "**/.gnupg/**", "**/.netrc", "**/.npmrc",
                        "**/.git/config", "**/.git/hooks/**", "**/*.pem"]
            """;

    private static final String NO_CONTRACTS = """
            # Every call asks, and no path or URL is checked, until you declare what each tool is:
            # tools:
            #   read_file: {consequence: read, arguments: {path: read_path}}
            #   fetch: {consequence: read, arguments: {url: url}}
            """;

    static StarterConfiguration forFilesystem(Path folder, String name, Path root) {
        List<String> args = List.of("-y", FILESYSTEM_PACKAGE, spell(root, folder));
        return new StarterConfiguration(folder, name, new Transport.Stdio("npx", args, Map.of(), folder), root);
    }

    /** Whether a word of a command names the reference filesystem server, whose contracts are known. */
    static boolean namesFilesystemServer(String word) {
        return word.contains("@modelcontextprotocol/server-filesystem") || word.endsWith("mcp-server-filesystem");
    }

    String text() {
        return TEMPLATE.formatted(
                AGENT_KEY,
                ADMIN_KEY,
                quote(name),
                server().indent(SERVER_INDENT.length()),
                quote(name + "/*"),
                paths());
    }

    private String server() {
        List<String> lines = new ArrayList<>();
        boolean isFilesystem = false;
        if (transport instanceof Transport.Stdio stdio) {
            isFilesystem = namesFilesystemServer(stdio.command())
                    || stdio.args().stream().anyMatch(StarterConfiguration::namesFilesystemServer);
            lines.add("command: " + quote(stdio.command()));
            lines.add(stdio.args().stream()
                    .map(StarterConfiguration::quote)
                    .collect(Collectors.joining(", ", "args: [", "]")));
            if (!stdio.cwd().equals(folder)) {
                lines.add("cwd: " + quote(spell(stdio.cwd(), folder)));
            }
        } else if (transport instanceof Transport.Http http) {
            lines.add("url: " + quote(http.url().toString()));
            lines.add("# headers: {Authorization: \"Bearer ${SERVER_TOKEN}\"}");
            if (ListenAddress.isLoopback(http.url().getHost())) {
                lines.add("local: true  # it shares this machine's files, so symlinks are followed");
            }
        }
        if (root != null) {
            lines.add("root: " + quote(spell(root, folder)) + "  # where relative path arguments start");
        }
        lines.add("attach: first_use  # review: an admin approves each tool first");
        lines.add(isFilesystem ? "tools:\n" + filesystemContracts().indent(2) : NO_CONTRACTS);
        return String.join("\n", lines);
    }

    private String paths() {
        if (root == null) {
            return "# paths: {read: [\"/srv/docs/**\"], write: [\"/srv/docs/out/**\"]}";
        }
        String spelled = spell(root, folder);
        if (Stream.of("*", "?", "{agent}", "{owner}").anyMatch(spelled::contains)) {
            throw new BadInputException(root, "a grant would read *, ?, {agent} or {owner} in this name as a pattern");
        }
        return "paths: {write: [" + quote(spelled + (spelled.endsWith("/") ? "**" : "/**"))
                + "]}  # write implies read";
    }

    private static String spell(Path path, Path folder) {
        if (path.equals(folder)) {
            return ".";
        }
        return path.startsWith(folder) ? "./" + folder.relativize(path) : path.toString();
    }

    /** A JSON string is a YAML string too. */
    private static String quote(String text) {
        return SafeText.visible(Json.text(Json.object().stringNode(text.replace("${", "$${"))));
    }

    private static String filesystemContracts() {
        try (InputStream in = StarterConfiguration.class.getResourceAsStream("filesystem-tools.yaml")) {
            return new String(Objects.requireNonNull(in).readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
