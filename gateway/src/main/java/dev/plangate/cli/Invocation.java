package dev.plangate.cli;

import dev.plangate.app.Stores;
import dev.plangate.config.Configuration;
import dev.plangate.config.ConfigurationReader;
import dev.plangate.config.ConfigurationSource;
import dev.plangate.config.ConsoleLocation;
import dev.plangate.config.OfflineSettings;
import dev.plangate.document.BadInputException;
import dev.plangate.document.Json;
import dev.plangate.document.SafeText;
import dev.plangate.store.StateReader;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What every command shares: the options that may stand before or after its name, the environment and the output. A
 * command gets it by having a constructor that takes it alone; the options are set by the time the command runs.
 */
final class Invocation {
    static final Path DEFAULT_CONFIGURATION = Path.of("plangate.yaml");

    private final Map<String, String> environment;
    private final PrintWriter out;
    private final PrintWriter err;

    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            description = "The configuration (default: plangate.yaml).")
    private Path configurationFile = DEFAULT_CONFIGURATION;

    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print JSON, for scripts.")
    private boolean json;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean helpRequested;

    Invocation(Map<String, String> environment, OutputStream out, OutputStream err) {
        this.environment = Map.copyOf(environment);
        this.out = new PrintWriter(out, true, StandardCharsets.UTF_8);
        this.err = new PrintWriter(err, true, StandardCharsets.UTF_8);
    }

    Map<String, String> environment() {
        return environment;
    }

    PrintWriter out() {
        return out;
    }

    PrintWriter err() {
        return err;
    }

    boolean wantsJson() {
        return json;
    }

    /** One line, with whatever could steer a terminal spelled out. */
    void print(String line) {
        out.println(SafeText.visible(line));
    }

    /** The same on standard error, under the program's name. */
    void warn(String line) {
        err.println("plangate: " + SafeText.visible(line));
    }

    /** Prints the value on one line. */
    void printJson(JsonNode value) {
        print(Json.text(value));
    }

    /** A command line that does not parse may stop before {@code --json} is read. */
    void lookForJson(String[] args) {
        json |= Arrays.stream(args).takeWhile(word -> !word.equals("--")).anyMatch("--json"::equals);
    }

    /** Says why the command cannot go on, under {@code --json} in its output too, and gives {@code status} back. */
    int fail(int status, String why) {
        if (json) {
            ObjectNode failure = Json.object();
            failure.putObject("error")
                    .put("code", status == ExitCode.BAD_INPUT ? "bad_input" : "refused")
                    .put("message", why);
            printJson(failure);
        }
        warn(why);
        return status;
    }

    Path configurationFile() {
        return configurationFile;
    }

    Configuration configuration() {
        return reader().read(existingConfigurationFile());
    }

    static StateReader stateOf(Configuration configuration) {
        return Stores.state(configuration.store());
    }

    ConfigurationSource configurationSource() {
        return new ConfigurationSource(existingConfigurationFile(), environment);
    }

    OfflineSettings offlineSettings() {
        return reader().readOffline(existingConfigurationFile());
    }

    ConsoleLocation consoleLocation() {
        return reader().readConsoleLocation(existingConfigurationFile());
    }

    boolean hasModels() {
        return reader().hasModels(existingConfigurationFile());
    }

    private ConfigurationReader reader() {
        return new ConfigurationReader(environment);
    }

    private Path existingConfigurationFile() {
        if (Files.notExists(configurationFile)) {
            throw new BadInputException(
                    configurationFile, "no such file; name the configuration with -c FILE, or run `plangate init`");
        }
        return configurationFile;
    }
}
