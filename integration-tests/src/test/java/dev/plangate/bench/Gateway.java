package dev.plangate.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plangate.document.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The built jar, with plans, policy and audit at their defaults. */
final class Gateway {
    static final String AGENT_KEY = UUID.randomUUID().toString();

    private static final String CONFIGURATION = """
            version: 1
            listen: {mcp: "127.0.0.1:0", console: "127.0.0.1:0", ops: "127.0.0.1:0"}
            %s
            agents:
              builder: {key: "%s", groups: [dev]}
            servers:
              files:
                url: "%s"
                root: /srv/docs
                attach: first_use
                tools:
                  write_file: {consequence: act, arguments: {path: write_path, content: payload}}
            policy:
              grants:
                - to: ["group:dev"]
                  tools: ["files/*"]
                  paths: {read: ["/srv/docs/**"], write: ["/srv/docs/out/**"]}
              deny: {paths: ["**/.env", "**/.ssh/**"]}
            """;

    private static final String PLAN = """
            {"goal": "Write the notes", "expires_in": "24h", "steps": [
              {"id": "write", "title": "Save each note", "server": "files", "tool": "write_file",
               "arguments": {"path": {"under": "/srv/docs/out"}}, "max_calls": 1000000000}]}
            """;

    private final Workspace workspace;
    private final Machine machine;
    private final Path jar;
    private final List<String> javaOptions = javaOptions("-Xmx256m");
    private final Child serving;
    private final Duration startUp;
    private final Target target;
    private final URI ops;

    Gateway(Workspace workspace, Machine machine, Path jar, URI upstream) throws IOException {
        this(workspace, machine, jar, configuration("store: {dir: ./state}", upstream));
    }

    Gateway(Workspace workspace, Machine machine, Path jar, String configuration) throws IOException {
        this.workspace = workspace;
        this.machine = machine;
        this.jar = jar.toAbsolutePath();
        workspace.write("plangate.yaml", configuration);
        long start = System.nanoTime();
        serving = workspace.start("plangate serve", machine.onProxyCore(command(javaOptions, "serve", "--json")));
        JsonNode listeners = listenersOf(serving);
        startUp = Duration.ofNanos(System.nanoTime() - start);
        ops = URI.create(listeners.required("ops").stringValue());
        target = new Target(
                Target.PLANGATE, URI.create(listeners.required("mcp").stringValue() + "/mcp/files"), serving);
    }

    /** Waits for {@code serve --json} to print them. Some Java options make the JVM print first. */
    static JsonNode listenersOf(Child serving) throws IOException {
        String listeners = serving.process()
                .inputReader(UTF_8)
                .lines()
                .filter(line -> line.startsWith("{"))
                .findFirst()
                .orElse(null);
        if (listeners == null) {
            throw serving.failure("did not start");
        }
        return Json.parse(listeners);
    }

    static List<String> javaOptions(String heap) {
        return List.of((heap + " " + System.getenv().getOrDefault("PLANGATE_JAVA_OPTS", ""))
                .strip()
                .split("\\s+"));
    }

    /** A command to add to. */
    static List<String> java(Workspace workspace, List<String> options) {
        // A killed JVM leaves its unpacked native libraries behind.
        List<String> command = new ArrayList<>(List.of(Child.JAVA, "-Djava.io.tmpdir=" + workspace.folder()));
        command.addAll(options);
        return command;
    }

    static String configuration(String store, URI upstream) {
        return CONFIGURATION.formatted(store, AGENT_KEY, upstream);
    }

    URI metrics() {
        return ops.resolve("/metrics");
    }

    Target target() {
        return target;
    }

    Child process() {
        return serving;
    }

    String signPlan() throws IOException, InterruptedException {
        Path plan = workspace.write("plan.json", PLAN);
        return run("plan", "sign", plan.toString(), "--agent", "builder").output();
    }

    void stopAndCheckAudit() throws IOException, InterruptedException {
        serving.process().toHandle().destroy();
        serving.process().waitFor();
        Child verify = run("audit", "verify", "--json");
        Child export = run("audit", "export");
        AuditTally tally = new AuditTally();
        tally.addAll(export.process().getInputStream());
        export.output();
        tally.requireExactly(target.callsMade());
        JsonNode verification = Json.parse(verify.output());
        if (!verification.required("verified").booleanValue()
                || !verification.required("unclosed").isEmpty()) {
            throw new BenchFailure("the audit log is not signed to its end: " + verification);
        }
    }

    ObjectNode describe() {
        return Json.object()
                .put("java_options", String.join(" ", javaOptions))
                .put("ready_ms", startUp.toMillis())
                .put("audited_calls", target.callsMade());
    }

    private Child run(String... arguments) throws IOException {
        return workspace.start(
                "plangate " + arguments[0] + " " + arguments[1],
                machine.onAnyCore(command(List.of("-XX:+UseSerialGC"), arguments)));
    }

    private List<String> command(List<String> options, String... arguments) {
        List<String> command = java(workspace, options);
        command.addAll(List.of("-jar", jar.toString()));
        command.addAll(List.of(arguments));
        return command;
    }
}
