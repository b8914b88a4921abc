package dev.plangate.config;

import dev.plangate.contract.DeclaredContracts;
import dev.plangate.document.Document;
import dev.plangate.document.Field;
import dev.plangate.facts.PathContext;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads the {@code servers} section. */
final class ServerReader {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(15);
    private static final Duration DEFAULT_IDLE = Duration.ofMinutes(10);

    private final ConfigurationFile file;
    private final Field egressProxy;

    ServerReader(ConfigurationFile file, Field egressProxy) {
        this.file = file;
        this.egressProxy = egressProxy;
    }

    Map<String, ServerSettings> read(Field servers) {
        Map<String, ServerSettings> byName = new LinkedHashMap<>();
        servers.entries().forEach((name, server) -> byName.put(name, server(name, server)));
        return byName;
    }

    private ServerSettings server(String name, Field server) {
        ServerSettings.checkName(name, server);
        // The prefix comes first, so that a gateway without discovery does not load that class.
        if (name.startsWith(FoundTool.PREFIX) && FoundTool.isServer(name)) {
            throw server.error("names of this form are kept for discovered servers; choose another");
        }
        Section.SERVER.check(server);
        Transport transport = transport(name, server);
        boolean local = server.get("local").or(transport instanceof Transport.Stdio, Field::bool);
        return new ServerSettings(
                name,
                transport,
                protocol(server.get("protocol"), transport),
                MethodNames.read(server.get("methods")),
                paths(server.get("root"), local, transport),
                server.get("attach").or(AttachMode.REVIEW, attach -> attach.choice(AttachMode.class)),
                server.get("timeout").or(DEFAULT_TIMEOUT, Quantities::positiveDuration),
                server.get("shared").or(false, Field::bool),
                server.get("idle").or(DEFAULT_IDLE, Quantities::positiveDuration),
                contracts(server),
                server.get("local").isPresent(),
                server.get("tools").entries().values().stream()
                        .anyMatch(tool -> !tool.get("arguments").entries().isEmpty()));
    }

    private DeclaredContracts contracts(Field server) {
        DeclaredContracts declared = DeclaredContracts.read(server.get("tools"));
        return server.get("contracts")
                .or(declared, measured -> Document.load(file.ownPath(measured)).read(declared::withMeasured));
    }

    private static ServerProtocol protocol(Field field, Transport transport) {
        ServerProtocol protocol = field.or(ServerProtocol.AUTO, given -> given.choice(ServerProtocol.class));
        if (protocol == ServerProtocol.SSE && transport instanceof Transport.Stdio) {
            throw field.error("sse applies only to a server with a url");
        }
        return protocol;
    }

    private PathContext paths(Field root, boolean local, Transport transport) {
        String home = transport instanceof Transport.Stdio stdio && local
                ? stdio.env().getOrDefault("HOME", file.home())
                : null;
        return new PathContext(root.orNull(folder -> file.path(folder).toString()), local, home);
    }

    private Transport transport(String name, Field server) {
        boolean isStdio = server.get("command").isPresent();
        if (isStdio == server.get("url").isPresent()) {
            throw server.error("give either command (stdio) or url (HTTP)" + (isStdio ? ", not both" : ""));
        }
        for (String key :
                isStdio ? List.of("headers", "auth", "tls", "proxy") : List.of("args", "env", "cwd", "sandbox")) {
            if (server.get(key).isPresent()) {
                throw server.get(key).error("applies only to a server with a " + (isStdio ? "url" : "command"));
            }
        }
        if (!isStdio) {
            URI url = HttpFields.url(server.get("url"));
            return new Transport.Http(
                    url,
                    HttpFields.headers(server.get("headers"), file),
                    Route.read(server, url, file),
                    server.get("auth").orNull(auth -> AuthSettings.read(server, file)));
        }
        return new Transport.Stdio(
                command(server.get("command")),
                server.get("args").list(this::processText),
                environment(server.get("env")),
                server.get("cwd").or(file.folder(), file::path),
                SandboxSettings.read(server, file),
                EgressSettings.serves(egressProxy, name, server));
    }

    private String command(Field field) {
        if (field.node().isArray()) {
            throw field.error("expected the program alone; its arguments go under args");
        }
        String command = processText(field);
        if (command.isBlank()) {
            throw field.error("the command is empty");
        }
        return command.contains("/") ? file.path(field).toString() : command;
    }

    Map<String, String> environment(Field env) {
        Map<String, String> variables = new HashMap<>();
        env.entries().forEach((name, value) -> {
            if (name.isEmpty() || name.contains("=") || name.contains("\0")) {
                // What follows the = would be a value, so the name stays out of the message.
                throw env.error("a variable's name must not be empty or hold =; write NAME: value");
            }
            variables.put(name, processText(value));
        });
        return variables;
    }

    String processText(Field field) {
        String text = file.asText(field);
        if (text.contains("\0")) {
            throw field.error("a process cannot be given a NUL character");
        }
        return text;
    }
}
