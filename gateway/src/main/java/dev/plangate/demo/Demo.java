package dev.plangate.demo;

import dev.plangate.app.Gateway;
import dev.plangate.config.Configuration;
import dev.plangate.config.ConfigurationReader;
import dev.plangate.console.ConsoleClient;
import dev.plangate.console.ConsoleException;
import dev.plangate.store.StoreException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** A gateway and its server, running from a temporary folder. Closing ends both and removes the folder. */
public final class Demo implements AutoCloseable {
    private final DemoFolder folder;
    private final Clock clock;
    private final Configuration configuration;
    private final Gateway gateway;

    /** Makes its folder in {@code parent}. */
    public static Demo start(Path parent, Map<String, String> environment, Clock clock) {
        DemoFolder folder = DemoFolder.create(parent);
        try {
            return new Demo(folder, environment, clock);
        } catch (RuntimeException e) {
            folder.close();
            throw e;
        }
    }

    Demo(DemoFolder folder, Map<String, String> environment, Clock clock) {
        this.folder = folder;
        this.clock = clock;
        this.configuration = new ConfigurationReader(environment).read(folder.configuration());
        this.gateway = Gateway.start(configuration, environment, clock);
    }

    /** Hands over each scene as it happens. Fails at the first that is not as it should be, or once {@code stopped}. */
    public void play(Consumer<Scene> audience, BooleanSupplier stopped) throws DemoFailure, InterruptedException {
        Operator operator = new Operator(configuration, folder.plan(), clock);
        ConsoleClient console = new ConsoleClient(URI.create(gateway.consoleUrl()), personKey());
        try (Host host = new Host(endpoint(), agentKey())) {
            new Story(operator, host, console, audience, stopped).tell(endpoint(), folder.serverLog());
        } catch (ConsoleException | StoreException e) {
            throw new DemoFailure(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            throw new DemoFailure("the server's log cannot be read: " + e);
        }
    }

    public String serverName() {
        return DemoFolder.SERVER;
    }

    /** Where a host connects. */
    public URI endpoint() {
        return URI.create(gateway.mcpUrl() + "/mcp/" + serverName());
    }

    public String consoleLink() {
        return gateway.consoleLink();
    }

    public String agentKey() {
        return folder.agentKey();
    }

    public String personKey() {
        return folder.personKey();
    }

    public Path folder() {
        return folder.path();
    }

    public Path configurationFile() {
        return folder.configuration();
    }

    @Override
    public void close() {
        try (folder) {
            gateway.close();
        }
    }
}
