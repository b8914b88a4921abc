package dev.plangate.cli;

import dev.plangate.config.Configuration;
import dev.plangate.config.ServerSettings;
import dev.plangate.config.Transport;
import dev.plangate.contract.DeclaredContracts;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Durations;
import dev.plangate.document.SafeText;
import dev.plangate.document.Spelling;
import dev.plangate.probe.Probe;
import dev.plangate.probe.box.ConfiguredCommand;
import dev.plangate.probe.box.Subject;
import dev.plangate.probe.report.ProbeReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "probe", description = "Measure what a server's tools do, in a throwaway sandbox.")
final class ProbeCommand implements Callable<Integer> {
    private final Invocation invocation;

    @Parameters(paramLabel = "COMMAND", description = "The stdio server's command line, after --.")
    private List<String> command = new ArrayList<>();

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Where contracts.yaml and report.html go (default: probe).")
    private Path out = Path.of("probe");

    @Option(
            names = "--server",
            paramLabel = "NAME",
            description =
                    "Check this configured server's contracts too. Without COMMAND, run its command, without its env.")
    private @Nullable String server;

    @Option(names = "--tool", paramLabel = "NAME", description = "Call only this tool. May be repeated.")
    private List<String> tools = new ArrayList<>();

    @Option(
            names = "--env",
            paramLabel = "NAME=VALUE",
            description = "A variable for the server, such as a made-up key.")
    private Map<String, String> variables = new LinkedHashMap<>();

    @Option(names = "--read", paramLabel = "PATH", description = "A further file or folder that the server may read.")
    private List<Path> readable = new ArrayList<>();

    @Option(names = "--timeout", paramLabel = "DURATION", description = "The longest wait for one call (default: 10s).")
    private String timeout = Durations.format(Subject.DEFAULT_TIMEOUT);

    ProbeCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() {
        boolean configured = server != null || !invocation.configurationFile().equals(Invocation.DEFAULT_CONFIGURATION);
        Configuration configuration = configured ? invocation.configuration() : null;
        ServerSettings settings = configuration == null ? null : chosen(configuration);
        Subject subject = subject(settings, configuration == null ? List.of() : configuration.ownFiles());
        try {
            Files.createDirectories(out);
        } catch (IOException e) {
            throw BadInputException.cannot("write", out, e);
        }

        DeclaredContracts declared = settings == null ? DeclaredContracts.NONE : settings.contracts();
        ProbeReport report = Probe.run(subject, declared, invocation.environment(), invocation.err()::println);
        report.writeInto(out);
        String contracts = out.resolve(ProbeReport.CONTRACTS).toString();
        String html = out.resolve(ProbeReport.HTML).toString();
        if (invocation.wantsJson()) {
            invocation.printJson(report.json().put("contracts", contracts).put("report", html));
        } else {
            report.lines().forEach(invocation.out()::println);
            invocation.out().println();
            invocation.print("Wrote " + html + ", and " + contracts + " for a server's `contracts`.");
        }
        return report.findings().contradicted().isEmpty() ? ExitCode.FINE : ExitCode.REFUSED;
    }

    private Subject subject(@Nullable ServerSettings settings, List<Path> hidden) {
        List<String> words = command;
        Path cwd = Path.of("").toAbsolutePath();
        if (words.isEmpty() && settings != null && settings.transport() instanceof Transport.Stdio stdio) {
            words = ConfiguredCommand.of(
                    invocation.configurationFile(), settings.name(), stdio, invocation.err()::println);
            cwd = stdio.cwd();
        }
        if (words.isEmpty() || words.get(0).isBlank()) {
            throw new BadInputException(
                    "give a stdio server's command after --, as in `plangate probe -- node server.js`");
        }
        Duration wait = Durations.parse(timeout)
                .filter(given -> !given.isZero() && given.toHours() < 1)
                .orElseThrow(() -> new BadInputException("--timeout: expected a duration under an hour, such as 30s"));
        if (variables.keySet().stream().anyMatch(name -> name.isEmpty() || name.startsWith("-"))) {
            throw new BadInputException("--env: expected NAME=VALUE");
        }
        List<Path> files =
                readable.stream().map(path -> path.toAbsolutePath().normalize()).toList();
        return new Subject(words, cwd, variables, files, hidden, tools, wait);
    }

    /** The server that is named, or else the only one, or else the one that has this command. */
    private ServerSettings chosen(Configuration configuration) {
        Map<String, ServerSettings> servers = configuration.servers();
        List<ServerSettings> fitting = servers.values().stream()
                .filter(one -> server != null
                        ? one.name().equals(server)
                        : servers.size() == 1
                                || (one.transport() instanceof Transport.Stdio stdio
                                        && wordsOf(stdio).equals(command)))
                .toList();
        if (fitting.size() != 1) {
            throw new BadInputException(
                    invocation.configurationFile(),
                    server == null
                            ? "say with --server NAME whose contracts to check"
                            : "there is no server " + SafeText.quote(server)
                                    + Spelling.suggestion(server, servers.keySet()));
        }
        return fitting.get(0);
    }

    private static List<String> wordsOf(Transport.Stdio stdio) {
        return Stream.concat(Stream.of(stdio.command()), stdio.args().stream()).toList();
    }
}
