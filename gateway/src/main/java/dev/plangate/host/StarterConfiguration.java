package dev.plangate.host;

import dev.plangate.config.ListenAddress;
import dev.plangate.config.Listeners;
import dev.plangate.config.Yaml;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The text that {@code init} and {@code import} write.
 *
 * @param port the {@code mcp} listener's; the other two follow it
 */
public record StarterConfiguration(List<StarterServer> servers, int port) {
    public static final int DEFAULT_PORT = Listeners.DEFAULT.mcp().port();
    static final int LISTENERS = 3;

    private static final String TEMPLATE = """
            # `plangate check` checks this file, and `plangate serve` runs it.
            version: 1
            listen: {mcp: "%s", console: "%s", ops: "%s"}
            store: {dir: ./state}  # the audit log, pinned tools and the signing key

            agents:  # hosts call with an agent's key
              agent: {key: "${file:%s}", owner: admin}
            people:  # people answer on the console; keep this key away from agents
              admin: {key: "${file:%s}", roles: [admin, approver, auditor]}

            servers:
            %s
            policy:
              plans: optional  # required: every call needs a signed plan
              grants:  # what no grant covers is refused
            %s\
              deny:  # wins over every grant
                paths: ["**/.env", "**/.env.*", "**/.ssh/**", "**/.aws/**", "**/.gnupg/**", "**/.netrc", "**/.npmrc",
                        "**/.git/config", "**/.git/hooks/**", "**/*.pem"]
            %s""";

    public ListenAddress mcp() {
        return listener(0);
    }

    public ListenAddress console() {
        return listener(1);
    }

    String text() {
        List<String> denied = servers.stream()
                .flatMap(server -> server.deniedTools().stream())
                .toList();
        return TEMPLATE.formatted(
                mcp(),
                console(),
                listener(2),
                StarterFiles.AGENT_KEY,
                StarterFiles.ADMIN_KEY,
                servers.stream().map(server -> server.settings().indent(2)).collect(Collectors.joining()),
                servers.stream().map(server -> server.grant().indent(4)).collect(Collectors.joining()),
                denied.isEmpty() ? "" : "    tools: " + Yaml.list(denied) + "\n");
    }

    private ListenAddress listener(int index) {
        return new ListenAddress(Listeners.DEFAULT.mcp().host(), port + index);
    }
}
