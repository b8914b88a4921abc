package dev.plangate.cli;

import dev.plangate.app.Gateway;
import dev.plangate.config.Configuration;
import dev.plangate.document.Json;
import java.time.Clock;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "serve", description = "Run the gateway until it gets SIGTERM or Ctrl-C.")
final class ServeCommand implements Callable<Integer> {
    private final Invocation invocation;

    ServeCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() throws InterruptedException {
        Configuration configuration = invocation.configuration();
        StopSignal stop = new StopSignal();
        try (Gateway gateway = Gateway.start(configuration, invocation.environment(), Clock.systemUTC())) {
            announce(gateway);
            stop.await();
        }
        return ExitCode.FINE;
    }

    private void announce(Gateway gateway) {
        if (invocation.wantsJson()) {
            invocation.printJson(Json.object()
                    .put("mcp", gateway.mcpUrl())
                    .put("console", gateway.consoleUrl())
                    .put("ops", gateway.opsUrl()));
            return;
        }
        invocation.out().println("plangate is ready.");
        invocation.out().println("  Hosts:   " + gateway.mcpUrl() + "/mcp");
        invocation.out().println("  Console: " + gateway.consoleLink());
        invocation.out().println("  Health:  " + gateway.opsUrl() + "/readyz");
    }
}
