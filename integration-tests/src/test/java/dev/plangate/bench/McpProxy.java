package dev.plangate.bench;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * npm's {@code mcp-proxy}, with no checks, and without its store of events, which it would otherwise pay for. It fronts
 * only stdio servers. Its server runs on the load's core, and is not counted as its own.
 */
final class McpProxy {
    private static final String SCRIPT = "integration-tests/bench/node_modules/mcp-proxy/dist/bin/mcp-proxy.mjs";

    private McpProxy() {}

    static Target start(Workspace workspace, Machine machine, Upstream upstream)
            throws IOException, InterruptedException {
        Path script = Bench.CHECKOUT.resolve(SCRIPT);
        if (!Files.exists(script)) {
            throw new BenchFailure(script + " is missing; run ./plangate bench, or give --no-mcp-proxy");
        }
        URI url = Child.freeAddress("/mcp");
        List<String> command = new ArrayList<>(List.of(
                System.getenv().getOrDefault("PLANGATE_TEST_NODE", "node"),
                script.toString(),
                "--host=" + url.getHost(),
                "--port=" + url.getPort(),
                "--server=stream",
                "--no-eventStore",
                "--"));
        command.addAll(machine.onLoadCore(List.of(
                Child.JAVA,
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                StdioUpstream.class.getName(),
                upstream.mark())));
        Child proxy =
                workspace.start(Target.MCP_PROXY, machine.onProxyCore(command)).withoutDescendants();
        proxy.awaitListening(url);
        return new Target(Target.MCP_PROXY, url, proxy);
    }
}
